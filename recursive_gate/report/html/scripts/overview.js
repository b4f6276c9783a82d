// The first screen: the verdict, the checks and what matters most; then the board.

const QUESTIONS = {
  hashes: report.hasLocks ? "Is each lock true?" : "Can each document be read?",
  order: "Did phases come in order?",
  addenda: "Was sealed text left alone?",
  diff: "Do the lists match the code?",
  record: report.hasLocks ? "Do QA and ledgers hold up?" : "Is each run's record whole?",
};
// More runs or authors than this are only counted.
const MAX_NAMED = 2;

function overviewView() {
  const tiles = el("ul.checks", { "aria-label": "Checks" }, report.checks.map(checkTile));
  const checks = [tiles, notes(), highlightList()];
  const digest = review && reviewDigest();
  return [
    verdictBanner(),
    // Errors come before everything else. With none, the review is what is left to read.
    report.ok ? [digest, checks] : [checks, digest],
    report.kind === "audit" && board(),
  ];
}

function verdictBanner() {
  const tone = report.ok ? "ok" : "error";
  const verdict = `${capitalized(report.kind)} ${report.ok ? "passed" : "failed"}`;
  const head = commits[report.head];
  const scope = el(
    "p.scope",
    report.project && el("strong", report.project),
    el("span", report.subject),
    head && el("span", joined([commitLink(head), commitDay(head)])),
  );
  const words = el("div", el("h1", verdict), el("p", verdictSentences().join(" ")));
  return el(`div.verdict.${tone}`, icon(tone), words, scope);
}

function verdictSentences() {
  const sentences = [];
  const allRuns = countRuns(boardRuns.length);
  const broken = boardRuns.filter((run) => run.mark === "broken").length;
  if (broken) {
    sentences.push(`${figure(broken)} of ${allRuns} ${broken === 1 ? "is" : "are"} broken.`);
  } else if (boardRuns.length) {
    sentences.push(`${allRuns}, none broken.`);
  }

  const old = findings.filter((finding) => finding.isOld);
  const own = findings.filter((finding) => !finding.isOld);
  if (old.length) {
    sentences.push(`This change: ${verdictTally(own)}. Before it: ${tally(old)}.`);
  } else {
    sentences.push(`${capitalized(verdictTally(own))}.`);
  }

  const errors = findings.filter((finding) => finding.level === "error");
  if (describeResolved(errors) === "resolved") {
    sentences.push("A resolved error still fails an audit.");
  }
  if (report.strict) sentences.push("Warnings count as failures.");
  return sentences;
}

// Like `tally`, but it also says that there are no errors.
function verdictTally(someFindings) {
  if (!someFindings.length) return "no findings";
  if (someFindings.some((finding) => finding.level === "error")) return tally(someFindings);
  return `no errors, ${tally(someFindings)}`;
}

function checkTile(check) {
  const { group, verdict, scope } = check;
  const groupFindings = findings.filter((finding) => groupOf(finding) === group);
  let name = el("b", capitalized(group));
  if (groupFindings.length) {
    name = el("a", { href: addressOf({ view: "findings", rule: group }) }, capitalized(group));
  }

  const tone = checkTone(check);
  const outcome = capitalized(verdict.replace(/^ok/, "OK")) + describeOldShare(groupFindings);
  return el(
    `li.check.${tone}`,
    el("p", name),
    el("p.quiet", QUESTIONS[group]),
    el("p.outcome", icon(tone), outcome),
    scope && el("p.quiet", scope),
  );
}

function checkTone({ verdict, ok }) {
  if (verdict === "skipped") return "skipped";
  if (!ok) return "error";
  if (verdict === "ok") return "ok";
  return "warning";
}

// Returns how many of the findings that a tile counts are older than the change, or "" if none is.
function describeOldShare(groupFindings) {
  const counted = groupFindings.filter(({ level }) => level === "error" || level === "warning");
  const old = counted.filter((finding) => finding.isOld);
  if (!old.length) return "";
  if (old.length === counted.length) return " from before this change";
  return ` (${tally(old)} from before this change)`;
}

function highlightList() {
  if (!report.highlights.length) return null;
  const label = `All findings (${figure(findings.length)})`;
  const link = el("a", { href: addressOf({ view: "findings" }) }, label);
  // Every error is shown at once, and none is behind "Show all".
  const errors = report.highlights.filter((cause) => findings[cause.findings[0]].level === "error");
  const firstCount = Math.max(errors.length, 4);
  const list = pagedList("ol.highlights", report.highlights, firstCount, highlight);
  return section("What matters most", link, el("div.panel", list));
}

// Returns one cause: its title, an example, and the runs and commits that it comes from.
function highlight(cause) {
  const causeFindings = cause.findings.map((index) => findings[index]);
  const example = causeFindings.find((finding) => !finding.resolvedIn) ?? causeFindings[0];
  const resolved = describeResolved(causeFindings);
  const heading = el(
    "h3",
    el(
      "a",
      { href: highlightAddress(causeFindings, example) },
      capitalizedTitle(cause.title, example),
    ),
    example.isOld && badge("past", OLD),
    resolved && badge("ok", capitalized(resolved), "repair"),
  );
  const exampleLine = el(
    "p.quiet",
    causeFindings.length > 1 && "Such as ",
    el("span.mono", example.name),
    ": ",
    prose(example.message),
  );
  return [
    badge(example.level, levelName(example.level)),
    el("div.text", heading, exampleLine, example.diff.length && rewriteExcerpt(example)),
    el("p.origin", describeRuns(causeFindings), el("span", describeCommits(causeFindings))),
  ];
}

// A title may begin with a run's id, whose letters must stay as they are.
function capitalizedTitle(title, example) {
  if (example.run && title.startsWith(example.run.name)) return title;
  return capitalized(title);
}

function highlightAddress(causeFindings, example) {
  const fields = { view: "findings", rule: example.rule, severity: example.level };
  if (findings.some((finding) => finding.isOld)) fields.age = example.isOld ? "old" : "new";
  if (causeFindings.every((finding) => finding.run === example.run)) fields.run = example.run?.name;
  if (causeFindings.length === 1 || example.diff.length) fields.open = example.id;
  return addressOf(fields);
}

// Returns links to the runs that the items are about, or their number if they are many.
function describeRuns(items) {
  const itemRuns = distinct(items.map((item) => item.run));
  if (itemRuns.length > MAX_NAMED) return el("span", countRuns(itemRuns.length));
  return itemRuns.map(runLink);
}

// Returns the commit that brought the findings, or how many did and whose they are.
function describeCommits(someFindings) {
  const someCommits = distinct(someFindings.map((finding) => finding.commit));
  if (someCommits.length < 2) return someCommits.map(commitLine);

  const authors = distinct(someCommits.map((commit) => commit.author));
  let who = authors.join(", ");
  if (authors.length > MAX_NAMED) who = count(authors.length, "author");
  return joined([count(someCommits.length, "commit"), who]);
}

function notes() {
  const all = [...report.notes];
  const unchecked = report.rules.filter((rule) => !rule.checked).map((rule) => rule.id);
  if (unchecked.length) all.push(`these rules were not checked: ${unchecked.join(", ")}`);
  if (!all.length) return null;

  const drawNote = (note) => [el("b", "Note: "), advice(note)];
  return el("aside.notes", { "aria-label": "Notes" }, pagedList("ul", all, 3, drawNote));
}
