// A run's timeline: for each commit, what it did to the documents and the code.

const ACTIONS = {
  drafted: { tone: "past", shape: "draft" },
  revised: { tone: "past", shape: "draft" },
  removed: { tone: "past", shape: "skipped" },
  sealed: { tone: "ok", shape: "lock" },
  "addendum sealed": { tone: "ok", shape: "addendum", afterLock: true },
  "locked badly": { tone: "error", shape: "error" },
  rewritten: { tone: "error", shape: "error", afterLock: true },
  deleted: { tone: "error", shape: "error", afterLock: true },
  restored: { tone: "ok", shape: "repair", afterLock: true },
  "moved in": { tone: "warning", shape: "move", afterLock: true },
  "moved away": { tone: "warning", shape: "move", afterLock: true },
};

// The run's events, each with its run and with the finding that it caused, if any.
function eventsOf(run) {
  const addenda = new Set(run.story.papers.filter(({ kind }) => kind === "addendum").map(({ name }) => name));
  const faults = grouped(run.findings.filter(({ rule }) => rule.startsWith("lock")), pathInRun);
  return run.story.events.map((event) => ({
    ...event,
    run,
    action: event.action === "sealed" && addenda.has(event.name) ? "addendum sealed" : event.action,
    finding: faults.get(event.name)?.find(({ commit }) => commit === event.commit),
  }));
}

function actionBadge(action) {
  return badge(ACTIONS[action].tone, capitalized(action), ACTIONS[action].shape);
}

function eventName({ name, detail, finding }) {
  return [
    finding ? el("a.mono", { href: findingAddress(finding) }, name) : el("span.mono", name),
    detail && [" to ", el("span.mono", detail)],
    finding?.level === "waived" && [" ", badge("waived", "Waived")],
  ];
}

function timeline(run) {
  const events = grouped(eventsOf(run), (event) => event.commit);
  const code = new Map(run.story.deliveries.map(({ commit, files }) => [commit, files]));
  const errors = run.findings.filter(({ level }) => level === "error");
  const repairs = grouped(errors.filter(({ resolvedIn }) => resolvedIn), (finding) => finding.resolvedIn);
  // Events are in history's order, which dates can contradict. Only the other commits are placed by date.
  const order = [...events.keys()];
  for (const commit of distinct([...code.keys(), ...repairs.keys()]).filter((other) => !events.has(other))) {
    order.splice(order.findLastIndex((earlier) => timeOf(earlier) <= timeOf(commit)) + 1, 0, commit);
  }
  if (!order.length) return nothing("No commit in this range touches the run.");

  const deed = (label, ...content) => el("div.deed", label, el("div", content));
  const repair = (finding) => [
    el("a", { href: findingAddress(finding) }, finding.rule),
    " in ",
    el("span.mono", pathInRun(finding)),
  ];
  const entry = (commit) => [
    el("p.when", day(commit), " ", el("span.quiet", commit.date.slice(11, 16))),
    el(
      "div.entry",
      el("h3", commit.subject || "(no subject)"),
      el("p.quiet", joined([commitLink(commit), commit.author])),
      [...grouped(events.get(commit) ?? [], (event) => event.action)].map(([action, some]) =>
        deed(actionBadge(action), pagedList("ul.names", some, some.length > 12 ? 4 : 12, eventName)),
      ),
      code.has(commit) && deed(badge("past", "Code", "code"), `${count(code.get(commit), "file")} changed`),
      repairs.has(commit) &&
        deed(badge("ok", "Resolved", "repair"), pagedList("ul.names", repairs.get(commit), 12, repair)),
    ),
  ];
  return el("div.panel", pagedList("ol.timeline", order, 50, entry));
}
