// The view of who changed what after it was locked, across all runs, with an addendum or without.

const AFTER_THE_LOCK = report.hasLocks ? "After the lock" : "After the seal";
const eventsAfterLock = findEventsAfterLock();

// Returns the events newest first, with the addenda after all the others.
function findEventsAfterLock() {
  const events = boardRuns.flatMap(eventsOf).filter((event) => ACTIONS[event.action].afterLock);
  const timeOf = (event) => Date.parse(event.commit.date);
  // Reversing keeps the newest first among the events of one second.
  events.reverse();
  events.sort((one, other) => isAddendum(one) - isAddendum(other) || timeOf(other) - timeOf(one));
  return events;
}

function isAddendum(event) {
  return event.action === "addendum sealed" || event.action === "amended";
}

function changesView() {
  const events = eventsAfterLock;
  const explanation =
    "Each rewrite, deletion, move and repair of a sealed document, newest first; then the addenda.";
  const heading = [el("h1", AFTER_THE_LOCK), el("p.quiet", explanation)];
  if (!events.length) {
    return [heading, emptyNotice("No sealed document of a run was changed or added to.")];
  }

  const actions = distinct(events.map((event) => event.action)).sort();
  const actionFilter = {
    key: "action",
    label: "Change",
    choices: actions.map((action) => [action, capitalized(action)]),
    keeps: (event, action) => event.action === action,
  };
  const list = { items: events, noun: "change", wordsOf: eventWords };
  const filters = [runFilter(events), actionFilter, authorFilter(events)];
  return [heading, filteredLists([list], filters, eventTable)];
}

function eventWords(event) {
  const { name, action, run, commit, sealedIn } = event;
  return [name, action, run.name, commitWords(commit), commitWords(sealedIn)];
}

function eventTable(events) {
  return pagedTable(["Change", "Document", "Commit"], events, 50, eventCells);
}

function eventCells(event) {
  return [
    actionBadge(event.action),
    [el("p", eventName(event)), el("p.within", "in ", runLink(event.run))],
    [el("p", commitLine(event.commit)), el("p.within", event.commit.subject)],
  ];
}
