// One run: its timeline, findings and documents, and its listed against its changed files.

const LISTINGS = { named: "By name", pattern: "By folder or pattern", renamed: "By its other name", "": "In no list" };

function runView() {
  const run = boardRuns.find(({ name }) => name === address().get("run"));
  const back = el("p.back", el("a", { href: addressOf({}) }, "\u2190 All runs"));
  if (!run) return [back, el("h1", "No such run"), nothing("The link names a run that is not in this report.")];
  const { layout, next, phase } = run.story;
  const standing = next ? ["At ", el("span.mono", phase), "; next to lock is ", el("span.mono", next)] : "Finished";
  return [
    back,
    el("div.title", el("h1", run.name), markBadge(run)),
    el("p.quiet", joined([standing, el("span.mono", run.folder), layout])),
    section("Timeline", "Oldest first", timeline(run)),
    run.findings.length && section("Findings", tally(run.findings), findingGroups(run.findings, { inRun: true })),
    paperSection(run),
    fileSection(run),
  ];
}

function paperSection({ story: { papers, events } }) {
  const seals = grouped(events.filter(({ action }) => action === "sealed"), (event) => event.name);
  const cells = ({ name, kind, state }) => {
    const { tone, text, shape } = PAPER_STATES[state];
    const seal = seals.get(name)?.[0].commit;
    const unsealed = state === "draft" || state === "faulty" ? "Not sealed" : "Before this range";
    return [
      el(kind === "addendum" ? "span.mono.addendum" : "span.mono", name),
      badge(tone, text, shape),
      seal ? signature(seal) : el("span.quiet", unsealed),
    ];
  };
  const table = pagedTable(["Document", "State", "Sealed in"], papers, 20, cells);
  return section("Documents", "In phase order, each with its addenda", table);
}

function fileSection({ story: { files, next }, findings: own }) {
  const title = "Listed against changed files";
  if (!files.length) return section(title, null, nothing("This run has changed no code, and lists none."));
  const unlisted = own.filter(({ rule }) => rule === "diff-unlisted" || rule === "diff-no-summary");
  const faulted = new Set(unlisted.flatMap((finding) => [finding.path, ...finding.files]));
  // In the order in which a reader wants them. Only the gate can call a file an error.
  const outcomes = [
    { tone: "error", text: "Not listed", holds: ({ listed, path }) => !listed && faulted.has(path) },
    { tone: "warning", text: "Listed, but unchanged", holds: ({ changed }) => !changed },
    { tone: "past", text: next ? "Not listed yet" : "Not listed, no finding", holds: ({ listed }) => !listed },
    { tone: "ok", text: "Listed and changed", holds: () => true },
  ];
  const byOutcome = grouped(files, (file) => outcomes.find(({ holds }) => holds(file)));
  const present = outcomes.filter((outcome) => byOutcome.has(outcome));
  const rows = present.flatMap((outcome) => byOutcome.get(outcome).map((file) => ({ ...file, ...outcome })));
  const totals = present.map((outcome) => `${outcome.text}: ${figure(byOutcome.get(outcome).length)}`);
  const cells = ({ path, changed, listed, tone, text }) => [
    el("span.mono", path),
    capitalized(changed) || "Unchanged",
    LISTINGS[listed],
    badge(tone, text),
  ];
  return section(title, joined(totals), pagedTable(["File", "In the diff", "In the lists", "Result"], rows, 20, cells));
}
