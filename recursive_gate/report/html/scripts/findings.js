// The view of all findings, grouped by rule. A finding's details are drawn when it is opened.

const OLD = "Before this change";
const EM_SPACE = "\u2003";

function findingsView() {
  const heading = el("h1", "Findings");
  if (!findings.length) return [heading, emptyNotice("No rule found anything.")];

  const list = { items: findings, noun: "finding", wordsOf: findingWords };
  const filters = [
    runFilter(findings),
    ruleFilter(),
    authorFilter(findings),
    severityFilter(),
    ageFilter(),
  ];
  return [heading, filteredLists([list], filters, findingGroups)];
}

function ruleFilter() {
  const ruleIds = new Set(findings.map((finding) => finding.rule));
  const present = report.rules.filter((rule) => ruleIds.has(rule.id));

  const choices = [];
  for (const [group, groupRules] of Map.groupBy(present, (rule) => rule.group)) {
    choices.push([group, `${capitalized(group)}: every rule`]);
    for (const rule of groupRules) {
      choices.push([rule.id, EM_SPACE + rule.id]);
    }
  }
  return {
    key: "rule",
    label: "Rule",
    choices,
    keeps: (finding, name) => finding.rule === name || groupOf(finding) === name,
  };
}

function groupOf(finding) {
  return rules.get(finding.rule).group;
}

function severityFilter() {
  const present = new Set(findings.map((finding) => finding.level));
  const levels = [...LEVELS.keys()].filter((level) => present.has(level));
  return {
    key: "severity",
    label: "Severity",
    choices: levels.map((level) => [level, levelName(level)]),
    keeps: (finding, level) => finding.level === level,
  };
}

function ageFilter() {
  const choices = [];
  if (findings.some((finding) => finding.isOld)) choices.push(["new", "This change"], ["old", OLD]);
  return {
    key: "age",
    label: "Origin",
    choices,
    keeps: (finding, age) => finding.isOld === (age === "old"),
  };
}

function findingWords(finding) {
  return [
    finding.rule,
    rules.get(finding.rule).summary,
    levelName(finding.level),
    finding.resolvedIn && "resolved",
    finding.path,
    finding.message,
    finding.hint,
    finding.note,
    finding.reason,
    finding.files,
    finding.diff,
    finding.run?.name,
    [finding.commit, finding.sealedIn, finding.resolvedIn].map(commitWords),
  ];
}

// Returns a panel for each rule and level, the most serious first.
// In the view of one run, the panels stand under a heading and need not name the run.
function findingGroups(someFindings, { inRun = false } = {}) {
  const keyOf = ({ level, rule, isOld }) => `${level} ${rule} ${isOld}`;
  const groups = [...Map.groupBy(someFindings, keyOf).values()];
  groups.sort((one, other) => compareSeriousness(one[0], other[0]));

  const panels = [];
  for (const group of groups) {
    let firstCount = 3;
    if (group[0].level === "error") firstCount = 5;
    if (groups.length === 1) firstCount = 50;
    panels.push(findingPanel(group, firstCount, inRun));
  }
  return panels;
}

// Sorts findings by level, then the change's own before old ones, then by their rules' gravity.
function compareSeriousness(one, other) {
  const levels = [...LEVELS.keys()];
  return (
    levels.indexOf(one.level) - levels.indexOf(other.level) ||
    one.isOld - other.isOld ||
    rules.get(one.rule).gravity - rules.get(other.rule).gravity
  );
}

function findingPanel(group, firstCount, inRun) {
  // A link to a finding must show it, however far down it is.
  const linkedIndex = group.findIndex((finding) => finding.id === readersPlace().linked);
  if (linkedIndex >= firstCount) group.unshift(...group.splice(linkedIndex, 1));

  const { level, rule, isOld } = group[0];
  const head = el(
    "div.group-head",
    badge(level, levelName(level)),
    el(inRun ? "h3" : "h2", rules.get(rule).summary),
    isOld && badge("past", OLD),
    el("span.quiet", el("span.mono", rule), DOT, figure(group.length)),
  );
  const drawRow = (finding) => findingRow(finding, inRun);
  return el("div.panel.group", head, pagedList("ul.findings", group, firstCount, drawRow, rule));
}

function findingRow(finding, inRun) {
  const { id, line, run, commit } = finding;
  const details = el("div.details");

  function draw() {
    if (!details.hasChildNodes()) fill(details, findingDetails(finding));
  }

  // A click comes before the row opens or closes.
  function saveOpenRows() {
    const others = readersPlace().open.filter((other) => other !== id);
    if (row.open) {
      savePlace({ open: others });
      updateAddress({ open: "" });
    } else {
      savePlace({ open: [...others, id] });
      updateAddress({ open: id });
    }
  }

  const what = el(
    "span.what",
    el("span.mono.path", finding.name, line && el("span.quiet", `:${line}`)),
    finding.resolvedIn && badge("ok", "Resolved", "repair"),
    el("span.message", prose(finding.message)),
  );
  const origin = el(
    "span.origin",
    !inRun && run && el("span", run.name),
    commit && el("span", joined([commitDay(commit), commit.author])),
  );
  const row = el(
    "details.finding",
    { "data-level": finding.level, toggle: draw, draw },
    el("summary", { click: saveOpenRows }, what, origin),
    details,
  );
  row.toggleAttribute("data-linked", id === address().get("open"));
  if (readersPlace().open.includes(id)) openFinding(row);
  return row;
}

// The toggle event comes later, which is too late for printing and for scrolling to the row.
function openFinding(row) {
  row.open = true;
  row.dispatchEvent(new Event("draw"));
}

function findingDetails(finding) {
  return [
    findingFacts(finding),
    finding.diff.length && rewriteTable(finding),
    finding.isWithheld && withheldNotice(finding),
    finding.isCut && cutNotice(finding),
  ];
}

function findingFacts(finding) {
  const { run, commit, sealedIn, resolvedIn, files } = finding;
  const isEdit = sealedIn && sealedIn !== commit;
  const isWaived = finding.level === "waived";
  const fix = [advice(finding.hint), finding.note && el("p.quiet", prose(finding.note))];
  return el(
    "dl.facts",
    fact("File", el("span.mono", finding.path)),
    run?.story && fact("Run", runLink(run)),
    isEdit && commitFact("Sealed", sealedIn),
    commit && commitFact(isEdit ? "Changed" : "Brought", commit),
    resolvedIn && commitFact("Resolved", resolvedIn),
    isWaived && fact("Waived", finding.reason),
    files.length &&
      fact(
        "Files",
        pagedList("ul.mono", files, 8, (file) => file, finding.id),
      ),
    finding.hint && !isWaived && !resolvedIn && fact("Fix", fix),
  );
}

function commitFact(term, commit) {
  return fact(term, commitLine(commit), el("span.quiet", DOT, commit.subject));
}

function withheldNotice(finding) {
  const whose = finding.level === "waived" ? "this rewrite" : "another rewrite of this document";
  return el(
    "p.cut",
    `The comparison is withheld: ${whose} is waived, `,
    "and may have removed a secret that the old text would show.",
  );
}

function cutNotice({ diff, blobs }) {
  let cause = "The page has no room for this comparison. ";
  if (diff.length) cause = "This was compared whole, and is too long to show in full. ";
  const command = el("code.command", `git diff ${blobs.join(" ")}`);
  return el("p.cut", cause, blobs.length && ["To see it whole: ", command]);
}
