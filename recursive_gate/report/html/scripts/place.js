// The reader's place in a view. It is kept with the entry in the browser's history, so that Back
// and a reload find it again. Its fields are:
//
//   linked   the id of the finding that the link to the view named
//   open     the ids of the findings that are open
//   shown    for each long list, how many of its items are shown
//   scroll   the scroll position
//   focus    the index in `controls()` of the control that has the keyboard's focus, or -1

const CONTROL = "a, button, input, select, summary";
// Browsers limit how often a page may write its history.
const SAVE_DELAY_MILLISECONDS = 150;

function readersPlace() {
  return history.state ?? {};
}

function savePlace(changes) {
  history.replaceState({ ...readersPlace(), ...changes }, "");
}

// Starts the place of a view that the reader has not been in before.
function startPlace() {
  const linked = address().get("open");
  const open = linked ? [linked] : [];
  savePlace({ linked, open, shown: {}, scroll: 0, focus: -1 });
}

// Returns the page's controls in order. Those inside a closed finding do not count, because they
// are not drawn again on the way back.
function controls() {
  const all = [...document.querySelectorAll(CONTROL)];
  return all.filter((control) => !control.closest("details:not([open]) > .details"));
}

// Returns the control that had the focus when the reader left the view, if one did.
function lastFocusedControl() {
  return controls()[readersPlace().focus];
}

function saveScrollAndFocus(focused = document.activeElement) {
  // Between a click on a link and the drawing of its view, there is no place to save.
  if (!history.state) return;
  savePlace({ scroll: scrollY, focus: controls().indexOf(focused) });
}

function watchPlace() {
  // A view is drawn anew on the way back, after the browser would have restored its place.
  history.scrollRestoration = "manual";

  let timer;
  function saveSoon() {
    clearTimeout(timer);
    timer = setTimeout(() => saveScrollAndFocus(), SAVE_DELAY_MILLISECONDS);
  }
  function saveClicked(event) {
    // Not every browser gives a link the focus when it is clicked.
    saveScrollAndFocus(event.target.closest(CONTROL));
  }

  addEventListener("scroll", saveSoon);
  addEventListener("focusin", saveSoon);
  addEventListener("click", saveClicked, { capture: true });
  addEventListener("beforeunload", () => saveScrollAndFocus());
  addEventListener("popstate", () => clearTimeout(timer));
}
