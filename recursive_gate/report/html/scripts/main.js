// The frame around the views, and the keys, theme and printing that they share.

const VIEWS = listViews();
const main = document.getElementById("view");
const tabs = el("nav", { "aria-label": "Views" });

// Returns the views that this report has, by their name in the address. Most have a tab.
function listViews() {
  const views = new Map();
  views.set("", { draw: overviewView, tab: "Overview" });
  if (review) {
    views.set("review", { draw: reviewView, tab: "Review", size: review.causes.length });
  }
  if (allRequirements.length) {
    const size = unfinishedRequirements.length;
    views.set("unfinished", { draw: unfinishedView, tab: "Unfinished", size });
  }
  views.set("findings", { draw: findingsView, tab: "Findings", size: findings.length });
  if (boardRuns.length) {
    views.set("changes", { draw: changesView, tab: AFTER_THE_LOCK, size: eventsAfterLock.length });
  }
  views.set("run", { draw: runView });
  return views;
}

function tabLinks(currentView) {
  const links = [];
  for (const [name, view] of VIEWS) {
    if (!view.tab) continue;
    const link = el("a", { href: addressOf({ view: name }) }, view.tab);
    if ("size" in view) link.append(" ", el("span.size", figure(view.size)));
    if (view === currentView) link.setAttribute("aria-current", "page");
    links.push(link);
  }
  return links;
}

// Draws the view that the address names, at the reader's place if they have been there before.
function showView({ isNavigation }) {
  const isFirstVisit = !history.state;
  if (isFirstVisit) startPlace();

  const view = VIEWS.get(address().get("view")) ?? VIEWS.get("");
  fill(tabs, tabLinks(view));
  fill(main, view.draw());

  const heading = main.querySelector("h1");
  heading.tabIndex = -1;
  document.title = [heading.textContent, report.project].filter(Boolean).join(DOT);

  const linkedFinding = main.querySelector("details[data-linked] > summary");
  let focused = lastFocusedControl() ?? linkedFinding;
  if (isNavigation) focused ??= heading;
  focused?.focus({ preventScroll: true });

  scrollTo(0, readersPlace().scroll);
  if (isFirstVisit) linkedFinding?.scrollIntoView({ block: "start" });
}

function switchTheme() {
  const settings = document.documentElement.dataset;
  let isDark = matchMedia("(prefers-color-scheme: dark)").matches;
  if (settings.theme) isDark = settings.theme === "dark";
  settings.theme = isDark ? "light" : "dark";
}

function focusSearchOnSlash(event) {
  const isPlainSlash = event.key === "/" && !event.ctrlKey && !event.metaKey && !event.altKey;
  const search = main.querySelector("input[type=search]");
  if (!isPlainSlash || !search || event.target.matches("input, select")) return;
  event.preventDefault();
  search.focus();
}

// Paper cannot be clicked, so errors and waivers are printed open.
function openForPrinting() {
  const rows = main.querySelectorAll(
    "details:not([open]):is([data-level=error], [data-level=waived])",
  );
  rows.forEach(openFinding);

  function closeAgain() {
    for (const row of rows) {
      row.open = false;
    }
  }
  addEventListener("afterprint", closeAgain, { once: true });
}

function drawFrame() {
  const name = el("strong", report.project || "recursive-gate");
  const brand = el("p.brand", icon("lock"), name, el("span.quiet", report.kind));
  const themeAttributes = { click: switchTheme, "aria-label": "Switch between light and dark" };
  const themeButton = el("button.theme", themeAttributes, icon("theme"));
  fill(document.getElementById("top"), brand, tabs, themeButton);

  const maker = `Made by recursive-gate ${report.version}`;
  fill(
    document.getElementById("bottom"),
    joined([maker, report.subject, commits[report.head]?.id]),
  );
}

drawFrame();
watchPlace();
addEventListener("hashchange", () => showView({ isNavigation: true }));
addEventListener("keydown", focusSearchOnSlash);
addEventListener("beforeprint", openForPrinting);
showView({ isNavigation: false });
