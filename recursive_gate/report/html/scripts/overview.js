// The first screen: the verdict, the checks and what matters most; then the board.

const QUESTIONS = {
  hashes: report.hasLocks ? "Is each lock true?" : "Can each document be read?",
  order: "Did phases come in order?",
  addenda: "Was sealed text left alone?",
  diff: "Do the lists match the code?",
  record: report.hasLocks ? "Do QA and ledgers hold up?" : "Is each run's record whole?",
};
const NAMED = 2;

function overviewView() {
  return [
    verdictBanner(),
    review && reviewDigest(),
    el("ul.checks", { "aria-label": "Checks" }, report.checks.map(checkTile)),
    notes(),
    highlightList(),
    report.kind === "audit" && board(),
  ];
}

function verdictBanner() {
  const tone = report.ok ? "ok" : "error";
  const head = commits[report.head];
  return el(
    `div.verdict.${tone}`,
    icon(tone),
    el(
      "div",
      el("h1", `${capitalized(report.kind)} ${report.ok ? "passed" : "failed"}`),
      el("p", joined(verdictSentences(), " ")),
    ),
    el(
      "p.scope",
      report.project && el("strong", report.project),
      el("span", report.subject),
      head && el("span", joined([commitLink(head), day(head)])),
    ),
  );
}

function verdictSentences() {
  const broken = boardRuns.filter((run) => run.mark === "broken").length;
  const errors = findings.filter(({ level }) => level === "error");
  const [old, own] = [true, false].map((isOld) => findings.filter((finding) => finding.isOld === isOld));
  const allRuns = count(boardRuns.length, "run");
  return [
    broken && `${figure(broken)} of ${allRuns} ${broken === 1 ? "is" : "are"} broken.`,
    !broken && boardRuns.length && `${allRuns}, none broken.`,
    old.length ? `This change: ${verdictTally(own).toLowerCase()}. Before it: ${tally(old)}.` : `${verdictTally(own)}.`,
    resolvedPart(errors) === "resolved" && "A resolved error still fails an audit.",
    report.strict && "Warnings count as failures.",
  ];
}

function verdictTally(some) {
  if (!some.length) return "No findings";
  return some.some(({ level }) => level === "error") ? tally(some) : `No errors, ${tally(some)}`;
}

function checkTile({ group, verdict, scope, ok }) {
  const tone = verdict === "skipped" ? "skipped" : !ok ? "error" : verdict === "ok" ? "ok" : "warning";
  const name = capitalized(group);
  const hasFindings = findings.some(({ rule }) => rules.get(rule).group === group);
  return el(
    `li.check.${tone}`,
    el("p", hasFindings ? el("a", { href: addressOf({ view: "findings", rule: group }) }, name) : el("b", name)),
    el("p.quiet", QUESTIONS[group]),
    el("p.outcome", icon(tone), capitalized(verdict.replace(/^ok/, "OK"))),
    scope && el("p.quiet", scope),
  );
}

function highlightList() {
  if (!report.highlights.length) return null;
  const all = el("a", { href: addressOf({ view: "findings" }) }, `All findings (${figure(findings.length)})`);
  return section("What matters most", all, el("ol.panel.highlights", report.highlights.map(highlight)));
}

function highlight({ title, rule, level, is_old: isOld, example }) {
  const some = findings.filter((found) => found.rule === rule && found.level === level && found.isOld === isOld);
  const age = findings.some((finding) => finding.isOld) && (isOld ? "old" : "new");
  const sample = findings[example];
  const resolved = resolvedPart(some);
  const open = (some.length === 1 || sample.diff.length) && sample.id;
  const within = distinct(some.map((finding) => finding.run));
  return el(
    "li",
    badge(level, levelName(level)),
    el(
      "div.told",
      el(
        "h3",
        el("a", { href: addressOf({ view: "findings", rule, severity: level, age, open }) }, title),
        isOld && badge("past", OLD),
        resolved && badge("ok", capitalized(resolved), "repair"),
      ),
      el("p.quiet", some.length > 1 && "Such as ", el("span.mono", sample.name), ": ", prose(sample.message)),
      sample.diff.length && rewriteExcerpt(sample),
    ),
    el(
      "p.whence",
      within.length > NAMED ? el("span", count(within.length, "run")) : within.map(runLink),
      el("span", provenance(distinct(some.map((finding) => finding.commit)))),
    ),
  );
}

function provenance(some) {
  if (some.length < 2) return some.map(signature);
  const authors = distinct(some.map((commit) => commit.author));
  const who = authors.length > NAMED ? count(authors.length, "author") : authors.join(", ");
  return joined([count(some.length, "commit"), who]);
}

function notes() {
  const unchecked = report.rules.filter((rule) => !rule.checked).map((rule) => rule.id);
  const all = [...report.notes, ...(unchecked.length ? [`these rules were not checked: ${unchecked.join(", ")}`] : [])];
  const draw = (note) => [el("b", "Note: "), advice(note)];
  return all.length && el("aside.notes", { "aria-label": "Notes" }, pagedList("ul", all, 3, draw));
}
