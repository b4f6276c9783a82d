// The frame around the views, and the keys, theme and printing that they share.

const VIEWS = new Map([
  ["", { draw: overviewView, tab: "Overview" }],
  ["review", { draw: review ? reviewView : overviewView, tab: review && "Review", size: review?.attention.length }],
  ["findings", { draw: findingsView, tab: "Findings", size: findings.length }],
  ["changes", { draw: changesView, tab: boardRuns.length && AFTER_THE_LOCK, size: changesAfterLock.length }],
  ["run", { draw: runView }],
]);
const main = document.getElementById("view");
const tabs = el("nav", { "aria-label": "Views" });

function showView({ isNavigation }) {
  const isLinked = beginPlace();
  const current = VIEWS.get(address().get("view")) ?? VIEWS.get("");
  const tabLink = ([name, view]) =>
    el(
      "a",
      { href: addressOf({ view: name }), "aria-current": view === current ? "page" : null },
      view.tab,
      "size" in view && [" ", el("span.size", figure(view.size))],
    );
  fill(tabs, [...VIEWS].filter(([, { tab }]) => tab).map(tabLink));
  fill(main, current.draw());

  const heading = main.querySelector("h1");
  const opened = main.querySelector("details[data-linked] > summary");
  document.title = [heading.textContent, report.project].filter(Boolean).join(DOT);
  heading.tabIndex = -1;
  if (isNavigation || opened) (opened ?? heading).focus({ preventScroll: true });
  scrollTo(0, readersPlace().scroll);
  if (isLinked) opened?.scrollIntoView({ block: "start" });
}

function switchTheme() {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
}

function focusSearch(event) {
  const search = main.querySelector("input[type=search]");
  const isPlainSlash = event.key === "/" && !event.ctrlKey && !event.metaKey && !event.altKey;
  if (!isPlainSlash || !search || event.target.matches("input, select")) return;
  event.preventDefault();
  search.focus();
}

// Paper cannot be clicked, so errors and waivers are printed open.
function openForPrinting() {
  const closed = main.querySelectorAll("details:not([open]):is([data-level=error], [data-level=waived])");
  closed.forEach(openFinding);
  addEventListener("afterprint", () => closed.forEach((row) => (row.open = false)), { once: true });
}

fill(
  document.getElementById("top"),
  el("p.brand", icon("lock"), el("strong", report.project || "recursive-gate"), el("span.quiet", report.kind)),
  tabs,
  el("button.theme", { click: switchTheme, "aria-label": "Switch between light and dark" }, icon("theme")),
);
fill(
  document.getElementById("bottom"),
  joined([`Made by recursive-gate ${report.version}`, report.subject, commits[report.head]?.id]),
);
watchPlace();
addEventListener("hashchange", () => showView({ isNavigation: true }));
addEventListener("keydown", focusSearch);
addEventListener("beforeprint", openForPrinting);
showView({ isNavigation: false });
