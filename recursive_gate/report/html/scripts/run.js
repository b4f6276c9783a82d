// The view of one run: its requirements, timeline, findings and documents, and its files.

const LISTINGS = {
  named: "By name",
  pattern: "By folder, pattern or mention",
  renamed: "By its other name",
  unasked: "No list is asked for",
  "": "In no list",
};
const UNSEALED_STATES = ["draft", "editable", "faulty"];
// In the order in which a reader wants them.
const RESULT_TONES = [...LEVELS.keys(), "ok"];

function runView() {
  const run = boardRuns.find(({ name }) => name === address().get("run"));
  const back = el(
    "p.back",
    el("a", { href: addressOf({}) }, `\u2190 All ${report.runNoun.plural}`),
  );
  if (!run) {
    const notice = emptyNotice("The link names a run that is not in this report.");
    return [back, el("h1", "No such run"), notice];
  }

  return [
    back,
    el("div.title", el("h1", run.name), markBadge(run)),
    el(
      "p.quiet",
      joined([describeProgress(run.story), el("span.mono", run.folder), run.story.layout]),
    ),
    run.review && el("div.about", runSummary(run)),
    run.findings.length && findingSection(run),
    run.requirements.length && requirementSection(run),
    section("Timeline", "Oldest first", timeline(run)),
    documentSection(run),
    fileSection(run),
  ];
}

function describeProgress({ stage, next, phase, byGit }) {
  if (!next) return stage;
  if (byGit) return ["Under way; waiting for ", el("span.mono", next)];
  return ["At ", el("span.mono", phase), "; next to lock is ", el("span.mono", next)];
}

function findingSection(run) {
  return section("Findings", tally(run.findings), findingGroups(run.findings, { inRun: true }));
}

function requirementSection(run) {
  return section("Requirements", "As the record states them", requirementTable(run, 10));
}

function documentSection(run) {
  const seals = sealingCommits(run);

  function cellsOf({ name, kind, state }) {
    let sealedIn = el("span.quiet", "Before this range");
    if (seals.has(name)) {
      sealedIn = commitLine(seals.get(name));
    } else if (UNSEALED_STATES.includes(state)) {
      sealedIn = el("span.quiet", "Not sealed");
    }
    const { tone, text, shape } = MEMBER_STATES[state];
    const label = el(kind === "addendum" ? "span.mono.addendum" : "span.mono", name);
    return [label, badge(tone, text, shape), sealedIn];
  }

  const table = pagedTable(["Document", "State", "Sealed in"], run.story.members, 20, cellsOf);
  return section("Documents", !run.story.byGit && "In phase order, each with its addenda", table);
}

function fileSection(run) {
  const title = "Listed against changed files";
  if (!run.story.files.length) return section(title, null, noCodeNotice());

  const rows = run.story.files.map((file) => ({ file, ...fileResult(file, run) }));
  rows.sort((one, other) => RESULT_TONES.indexOf(one.tone) - RESULT_TONES.indexOf(other.tone));
  const totals = [];
  for (const [text, sameRows] of Map.groupBy(rows, (row) => row.text)) {
    totals.push(`${text}: ${figure(sameRows.length)}`);
  }
  const headings = ["File", "In the diff", "In the lists", "Result"];
  return section(title, joined(totals), pagedTable(headings, rows, 20, fileCells));
}

// The run may have had code that history does not tie to it, so this does not say that it had none.
function noCodeNotice() {
  const link = el(
    "a",
    { href: addressOf({ view: "review", kind: "no-run" }) },
    "commits with no run",
  );
  return emptyNotice(
    "No code in this range is tied to this run.",
    review?.runless.length && [" If its code was committed apart, it is among the ", link, "."],
  );
}

function fileCells({ file, tone, text, finding }) {
  let result = badge(tone, text);
  if (finding) result = el("a", { href: findingAddress(finding) }, result);
  return [el("span.mono", file.path), describeChange(file), describeListing(file), result];
}

function describeChange({ changed, isOutsideRun, commit }) {
  if (isOutsideRun) {
    return [`${capitalized(changed)} in `, commitLink(commit), ", which is tied to no run"];
  }
  return capitalized(changed) || "Not in the run's commits";
}

function describeListing({ listed, commit }) {
  if (listed === "partly") return ["Listed, but not for its change in ", commitLink(commit)];
  return LISTINGS[listed];
}

// Returns the words and the colour of a file's result, and the finding behind it if there is one.
// Only the gate can call a file an error, so a row takes its colour from its finding.
function fileResult(file, run) {
  const finding = findingsById.get(file.finding);
  const text = describeResult(file, finding);
  if (finding) {
    let outcome = "";
    if (finding.resolvedIn) outcome = ", resolved";
    if (finding.level === "waived") outcome = ", waived";
    return { tone: finding.level, text: text + outcome, finding };
  }

  const isCovered = file.listed && file.listed !== "partly";
  if (!isCovered && run.story.next) return { tone: "past", text: "Not listed yet" };
  if (file.isOutsideRun) return { tone: "past", text };
  if (isCovered && !file.finding) return { tone: "ok", text };
  return { tone: "past", text: `${text}, no finding` };
}

function describeResult(file, finding) {
  if (!file.listed) return "Not listed";
  if (file.listed === "partly") return "A change is not listed";
  if (file.listed === "unasked") return "Changed";
  if (file.isOutsideRun) return "Listed, but changed outside the run";
  if (!file.changed && finding?.rule === "diff-invented") return "Listed, but absent";
  if (!file.changed) return "Listed, but unchanged";
  if (file.finding) return "Listed wrongly";
  return "Listed and changed";
}
