// One run: its timeline, findings and documents, and its listed against its changed files.

const LISTINGS = {
  named: "By name",
  pattern: "By folder, pattern or mention",
  renamed: "By its other name",
  unasked: "No list is asked for",
  "": "In no list",
};
// In the order in which a reader wants them.
const RESULT_TONES = [...LEVELS.keys(), "ok"];

function runView() {
  const run = boardRuns.find(({ name }) => name === address().get("run"));
  const back = el("p.back", el("a", { href: addressOf({}) }, "\u2190 All runs"));
  if (!run) return [back, el("h1", "No such run"), nothing("The link names a run that is not in this report.")];
  return [
    back,
    el("div.title", el("h1", run.name), markBadge(run)),
    el("p.quiet", joined([standingOf(run.story), el("span.mono", run.folder), run.story.layout])),
    run.review && el("div.about", runFacts(run)),
    section("Timeline", "Oldest first", timeline(run)),
    run.findings.length && section("Findings", tally(run.findings), findingGroups(run.findings, { inRun: true })),
    memberSection(run),
    fileSection(run),
  ];
}

function standingOf({ next, phase, byGit }) {
  if (!next) return "Finished";
  if (byGit) return ["Under way; waiting for ", el("span.mono", next)];
  return ["At ", el("span.mono", phase), "; next to lock is ", el("span.mono", next)];
}

function memberSection(run) {
  const seals = sealsOf(run);
  const cells = ({ name, kind, state }) => {
    const { tone, text, shape } = MEMBER_STATES[state];
    const seal = seals.get(name);
    const unsealed = ["draft", "editable", "faulty"].includes(state) ? "Not sealed" : "Before this range";
    return [
      el(kind === "addendum" ? "span.mono.addendum" : "span.mono", name),
      badge(tone, text, shape),
      seal ? signature(seal) : el("span.quiet", unsealed),
    ];
  };
  const table = pagedTable(["Document", "State", "Sealed in"], run.story.members, 20, cells);
  return section("Documents", !run.story.byGit && "In phase order, each with its addenda", table);
}

function fileSection({ story: { files, next } }) {
  const title = "Listed against changed files";
  if (!files.length) return section(title, null, nothing("In this range the run changed no code, and lists none."));
  const rows = files.map((file) => ({ ...file, ...resultOf(file, next) }));
  rows.sort((one, other) => RESULT_TONES.indexOf(one.tone) - RESULT_TONES.indexOf(other.tone));
  const totals = [...grouped(rows, ({ text }) => text)].map(([text, some]) => `${text}: ${figure(some.length)}`);
  const cells = ({ path, changed, listed, tone, text, cause }) => [
    el("span.mono", path),
    capitalized(changed) || "Unchanged",
    LISTINGS[listed],
    cause ? el("a", { href: findingAddress(cause) }, badge(tone, text)) : badge(tone, text),
  ];
  return section(title, joined(totals), pagedTable(["File", "In the diff", "In the lists", "Result"], rows, 20, cells));
}

// Only the gate can call a file an error, so a row takes its colour from its finding.
function resultOf({ changed, listed, finding }, isUnderWay) {
  const cause = findingsById.get(finding);
  let text = "Not listed";
  if (listed === "unasked") text = "Changed";
  else if (listed && !changed) text = cause?.rule === "diff-invented" ? "Listed, but absent" : "Listed, but unchanged";
  else if (listed) text = finding ? "Listed wrongly" : "Listed and changed";
  if (cause) {
    const outcome = cause.level === "waived" ? ", waived" : cause.resolvedIn && ", resolved";
    return { tone: cause.level, text: text + (outcome ?? ""), cause };
  }
  if (listed && !finding) return { tone: "ok", text };
  return { tone: "past", text: !listed && isUnderWay ? "Not listed yet" : `${text}, no finding` };
}
