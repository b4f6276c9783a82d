// A run's timeline: for each commit, what it did to the documents and the code.

const ACTIONS = {
  drafted: { tone: "past", shape: "draft" },
  revised: { tone: "past", shape: "draft" },
  removed: { tone: "past", shape: "skipped" },
  sealed: { tone: "ok", shape: "lock" },
  "addendum sealed": { tone: "ok", shape: "addendum", afterLock: true },
  amended: { tone: "ok", shape: "addendum", afterLock: true },
  "locked badly": { tone: "error", shape: "error" },
  rewritten: { tone: "error", shape: "error", afterLock: true },
  deleted: { tone: "error", shape: "error", afterLock: true },
  restored: { tone: "ok", shape: "repair", afterLock: true },
  "moved in": { tone: "warning", shape: "move", afterLock: true },
  "moved away": { tone: "warning", shape: "move", afterLock: true },
};

// The run's events, each with its run and with the finding that it caused, if any.
function eventsOf(run) {
  const addenda = new Set(run.story.members.filter(({ kind }) => kind === "addendum").map(({ name }) => name));
  const faults = grouped(run.findings.filter(({ rule }) => rule.startsWith("lock")), ({ name }) => name);
  const seals = sealsOf(run);
  return run.story.events.map((event) => ({
    ...event,
    run,
    sealedIn: seals.get(event.name),
    action: event.action === "sealed" && addenda.has(event.name) ? "addendum sealed" : event.action,
    finding: faults.get(event.name)?.find(({ commit }) => commit === event.commit),
  }));
}

// The commit that sealed each document.
function sealsOf({ story: { events } }) {
  const sealings = events.filter(({ action }) => action === "sealed").reverse();
  return new Map(sealings.map(({ name, commit }) => [name, commit]));
}

function actionBadge(action) {
  return badge(ACTIONS[action].tone, capitalized(action), ACTIONS[action].shape);
}

function eventName({ name, action, detail, finding }) {
  return [
    finding ? el("a.mono", { href: findingAddress(finding) }, name) : el("span.mono", name),
    detail && [action === "moved in" ? " from " : " to ", el("span.mono", detail)],
    finding?.level === "waived" && [" ", badge("waived", "Waived")],
  ];
}

function timeline(run) {
  const events = grouped(eventsOf(run), (event) => event.commit);
  const code = new Map(run.story.deliveries.map(({ commit, files }) => [commit, files]));
  const repairs = grouped(run.findings.filter(({ resolvedIn }) => resolvedIn), (finding) => finding.resolvedIn);
  // A filter on the report can take away the only thing that a commit did.
  const order = run.story.commits.filter((commit) => events.has(commit) || code.has(commit) || repairs.has(commit));
  if (!order.length) return nothing("No commit in this range touches the run.");

  const deed = (label, ...content) => el("div.deed", label, el("div", content));
  const repair = (finding) => [
    el("a", { href: findingAddress(finding) }, finding.rule),
    " in ",
    el("span.mono", finding.name),
  ];
  const entry = (commit) => [
    el("p.when", day(commit), " ", el("span.quiet", commit.date.slice(11, 16))),
    el(
      "div.entry",
      el("h3", commit.subject || "(no subject)"),
      el("p.quiet", joined([commitLink(commit), commit.author])),
      [...grouped(events.get(commit) ?? [], (event) => event.action)].map(([action, some]) =>
        deed(actionBadge(action), pagedList("ul.names", some, some.length > 12 ? 4 : 12, eventName, commit.id)),
      ),
      code.has(commit) && deed(badge("past", "Code", "code"), `${count(code.get(commit), "file")} changed`),
      repairs.has(commit) &&
        deed(badge("ok", "Resolved", "repair"), pagedList("ul.names", repairs.get(commit), 12, repair)),
    ),
  ];
  return el("div.panel", pagedList("ol.timeline", order, 50, entry));
}
