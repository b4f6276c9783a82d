// The reader's place in a view: how far each list is shown, what is open, and the scroll.
// It is kept with the step in the browser's history, so that Back and a reload find it again.

function readersPlace() {
  return history.state ?? {};
}

function keepPlace(changes) {
  history.replaceState({ ...readersPlace(), ...changes }, "");
}

// For a view that is reached by a link. Returns whether it was.
function beginPlace() {
  if (history.state) return false;
  const linked = address().get("open");
  keepPlace({ linked, open: linked ? [linked] : [], shown: {}, scroll: 0 });
  return true;
}

function watchPlace() {
  const keepScroll = () => history.state && keepPlace({ scroll: scrollY });
  let timer;
  // A view is drawn anew on the way back, after the browser would have restored its place.
  history.scrollRestoration = "manual";
  addEventListener("click", keepScroll, { capture: true });
  addEventListener("beforeunload", keepScroll);
  addEventListener("popstate", () => clearTimeout(timer));
  // Browsers limit how often a page may write its history.
  addEventListener("scroll", () => {
    clearTimeout(timer);
    timer = setTimeout(keepScroll, 150);
  });
}
