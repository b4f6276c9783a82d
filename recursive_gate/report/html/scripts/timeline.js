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
// One commit's documents are named up to this number. Of more, only a few are shown at first.
const MAX_DOCUMENTS_NAMED = 12;

// Returns the run's events, each with its run and with the finding that it caused, if any.
function eventsOf(run) {
  const addenda = run.story.members.filter((member) => member.kind === "addendum");
  const addendumNames = new Set(addenda.map((member) => member.name));
  const lockFindings = run.findings.filter((finding) => finding.rule.startsWith("lock"));
  const findingsByName = Map.groupBy(lockFindings, (finding) => finding.name);
  const seals = sealingCommits(run);

  const events = [];
  for (const event of run.story.events) {
    let action = event.action;
    if (action === "sealed" && addendumNames.has(event.name)) action = "addendum sealed";
    const finding = findingsByName.get(event.name)?.find(({ commit }) => commit === event.commit);
    events.push({ ...event, run, action, finding, sealedIn: seals.get(event.name) });
  }
  return events;
}

// Returns the commit that first sealed each document, by the document's name.
function sealingCommits(run) {
  const byName = new Map();
  for (const { name, action, commit } of run.story.events) {
    if (action === "sealed" && !byName.has(name)) byName.set(name, commit);
  }
  return byName;
}

function actionBadge(action) {
  return badge(ACTIONS[action].tone, capitalized(action), ACTIONS[action].shape);
}

// Returns the name of the event's document. It links to the finding that the event caused.
function eventName({ name, action, detail, finding }) {
  return [
    finding ? el("a.mono", { href: findingAddress(finding) }, name) : el("span.mono", name),
    detail && [action === "moved in" ? " from " : " to ", el("span.mono", detail)],
    finding?.level === "waived" && [" ", badge("waived", "Waived")],
  ];
}

function timeline(run) {
  const events = Map.groupBy(eventsOf(run), (event) => event.commit);
  const fileCounts = new Map(run.story.deliveries.map(({ commit, files }) => [commit, files]));
  const resolved = Map.groupBy(run.findings, (finding) => finding.resolvedIn);

  const entries = [];
  for (const commit of run.story.commits) {
    const entry = {
      commit,
      events: events.get(commit) ?? [],
      fileCount: fileCounts.get(commit) ?? 0,
      resolved: resolved.get(commit) ?? [],
    };
    // A filter on the report can take away the only thing that a commit did.
    if (entry.events.length || entry.fileCount || entry.resolved.length) entries.push(entry);
  }
  if (!entries.length) return emptyNotice("No commit in this range touches the run.");
  return el("div.panel", pagedList("ol.timeline", entries, 50, timelineEntry));
}

function timelineEntry({ commit, events, fileCount, resolved }) {
  const lines = [];
  for (const [action, actionEvents] of Map.groupBy(events, (event) => event.action)) {
    const firstCount = actionEvents.length > MAX_DOCUMENTS_NAMED ? 4 : MAX_DOCUMENTS_NAMED;
    const names = pagedList("ul.names", actionEvents, firstCount, eventName, commit.id);
    lines.push(actionLine(actionBadge(action), names));
  }
  if (fileCount) {
    lines.push(actionLine(badge("past", "Code", "code"), `${count(fileCount, "file")} changed`));
  }
  if (resolved.length) {
    const names = pagedList("ul.names", resolved, MAX_DOCUMENTS_NAMED, resolvedFindingName);
    lines.push(actionLine(badge("ok", "Resolved", "repair"), names));
  }

  const time = el("p.when", commitDay(commit), " ", el("span.quiet", commit.date.slice(11, 16)));
  const subject = el("h3", commit.subject || "(no subject)");
  const author = el("p.quiet", joined([commitLink(commit), commit.author]));
  return [time, el("div.entry", subject, author, lines)];
}

function actionLine(label, content) {
  return el("div.action", label, el("div", content));
}

function resolvedFindingName(finding) {
  const link = el("a", { href: findingAddress(finding) }, finding.rule);
  return [link, " in ", el("span.mono", finding.name)];
}
