// Who changed what after it was locked, across all runs: by the book with an addendum, or otherwise.

const AFTER_THE_LOCK = report.hasLocks ? "After the lock" : "After the seal";
const changesAfterLock = boardRuns
  .flatMap(eventsOf)
  .filter(({ action }) => ACTIONS[action].afterLock)
  .reverse()
  .sort((one, other) => isAddendum(one) - isAddendum(other) || timeOf(other.commit) - timeOf(one.commit));

function isAddendum({ action }) {
  return action === "addendum sealed" || action === "amended";
}

function changesView() {
  const items = changesAfterLock;
  const heading = [
    el("h1", AFTER_THE_LOCK),
    el("p.quiet", "Each rewrite, deletion, move and repair of a sealed document, newest first; then the addenda."),
  ];
  if (!items.length) return [heading, nothing("No sealed document of a run was changed or added to.")];
  const action = {
    key: "action",
    label: "Change",
    choices: distinct(items.map((event) => event.action)).sort().map((name) => [name, capitalized(name)]),
    keeps: (event, name) => event.action === name,
  };
  const cells = (event) => [
    actionBadge(event.action),
    [el("p", eventName(event)), el("p.within", "in ", runLink(event.run))],
    [el("p", signature(event.commit)), el("p.within", event.commit.subject)],
  ];
  return [
    heading,
    filtered({
      items,
      noun: "change",
      filters: [runFilter(items), action, authorFilter(items)],
      wordsOf: (event) => [event.name, event.action, event.run.name, [event.commit, event.sealedIn].map(commitWords)],
      draw: (some) => pagedTable(["Change", "Document", "Commit"], some, 50, cells),
    }),
  ];
}
