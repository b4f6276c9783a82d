// Findings, grouped by rule. A finding's details are drawn when it is opened.

const OLD = "Before this change";

function findingsView() {
  const heading = el("h1", "Findings");
  if (!findings.length) return [heading, nothing("No rule found anything.")];
  const levels = new Set(findings.map((finding) => finding.level));
  const severity = {
    key: "severity",
    label: "Severity",
    choices: [...LEVELS.keys()].filter((level) => levels.has(level)).map((level) => [level, levelName(level)]),
    keeps: (finding, level) => finding.level === level,
  };
  const age = {
    key: "age",
    label: "Origin",
    choices: findings.some(({ isOld }) => isOld) ? [["new", "This change"], ["old", OLD]] : [],
    keeps: ({ isOld }, name) => isOld === (name === "old"),
  };
  const filters = [runFilter(findings), ruleFilter(), authorFilter(findings), severity, age];
  return [heading, filtered({ items: findings, noun: "finding", filters, wordsOf: findingWords, draw: findingGroups })];
}

function ruleFilter() {
  const present = new Set(findings.map((finding) => finding.rule));
  const groups = grouped(report.rules.filter(({ id }) => present.has(id)), (rule) => rule.group);
  return {
    key: "rule",
    label: "Rule",
    choices: [...groups].flatMap(([group, some]) => [
      [group, `${capitalized(group)}: every rule`],
      ...some.map(({ id }) => [id, `\u2003${id}`]),
    ]),
    keeps: ({ rule }, name) => rule === name || rules.get(rule).group === name,
  };
}

function findingWords(finding) {
  const { rule, level, path, message, hint, note, reason, files, diff, run, commit, sealedIn, resolvedIn } = finding;
  const labels = [rules.get(rule).summary, levelName(level), resolvedIn && "resolved"];
  const history = [commit, sealedIn, resolvedIn].map(commitWords);
  return [rule, labels, path, message, hint, note, reason, files, diff, run?.name, history];
}

// Within a run's own page, the groups stand under a heading and need not name the run.
function findingGroups(some, { inRun = false } = {}) {
  const order = [...LEVELS.keys()];
  const groups = [...grouped(some, ({ level, rule, isOld }) => `${level} ${rule} ${isOld}`).values()];
  const rank = ([{ level, rule }]) => order.indexOf(level) * rules.size + rules.get(rule).gravity;
  groups.sort((one, other) => one[0].isOld - other[0].isOld || rank(one) - rank(other));
  const { linked } = readersPlace();
  return groups.map((group) => {
    const [{ level, rule, isOld }] = group;
    const first = groups.length === 1 ? 50 : level === "error" ? 5 : 3;
    // A link to a finding must show it, however far down it is.
    const place = group.findIndex(({ id }) => id === linked);
    if (place >= first) group.unshift(...group.splice(place, 1));
    return el(
      "div.panel.group",
      el(
        "div.group-head",
        badge(level, levelName(level)),
        el(inRun ? "h3" : "h2", rules.get(rule).summary),
        isOld && badge("past", OLD),
        el("span.quiet", el("span.mono", rule), DOT, figure(group.length)),
      ),
      pagedList("ul.findings", group, first, (finding) => findingRow(finding, inRun), rule),
    );
  });
}

function findingRow(finding, inRun) {
  const { id, level, line, run, commit } = finding;
  const body = el("div.details");
  const draw = () => body.hasChildNodes() || fill(body, findingDetails(finding));
  const track = () => {
    const others = readersPlace().open.filter((other) => other !== id);
    keepPlace({ open: row.open ? others : [...others, id] });
    remember({ open: row.open ? "" : id });
  };
  const row = el(
    "details.finding",
    { "data-level": level, "data-linked": id === address().get("open") ? "" : null, toggle: draw, draw },
    el(
      "summary",
      { click: track },
      el(
        "span.what",
        el("span.mono.path", finding.name, line && el("span.quiet", `:${line}`)),
        finding.resolvedIn && badge("ok", "Resolved", "repair"),
        el("span.message", prose(finding.message)),
      ),
      el(
        "span.whence",
        !inRun && run && el("span", run.name),
        commit && el("span", joined([day(commit), commit.author])),
      ),
    ),
    body,
  );
  if (readersPlace().open.includes(id)) openFinding(row);
  return row;
}

// The toggle event comes later, which is too late for printing and for scrolling to it.
function openFinding(row) {
  row.open = true;
  row.dispatchEvent(new Event("draw"));
}

function findingDetails(finding) {
  const { run, commit, sealedIn, resolvedIn, level, files } = finding;
  const step = (term, at) => at && fact(term, signature(at), el("span.quiet", DOT, at.subject));
  const isEdit = sealedIn && sealedIn !== commit;
  const needsFix = level !== "waived" && !resolvedIn;
  return [
    el(
      "dl.facts",
      fact("File", el("span.mono", finding.path)),
      run?.story && fact("Run", runLink(run)),
      isEdit && step("Sealed", sealedIn),
      step(isEdit ? "Changed" : "Brought", commit),
      step("Resolved", resolvedIn),
      level === "waived" && fact("Waived", finding.reason),
      files.length && fact("Files", pagedList("ul.mono", files, 8, (file) => file, finding.id)),
      needsFix && fact("Fix", advice(finding.hint), finding.note && el("p.quiet", prose(finding.note))),
    ),
    finding.diff.length && rewriteTable(finding),
    finding.isWithheld && el("p.cut", withheld(finding)),
    finding.isCut &&
      el(
        "p.cut",
        finding.diff.length ? "This was compared whole, and is too long to show in full. " : "The page has no room for this comparison. ",
        finding.blobs.length && ["To see it whole: ", el("code.command", `git diff ${finding.blobs.join(" ")}`)],
      ),
  ];
}

function withheld({ level }) {
  const whose = level === "waived" ? "this rewrite" : "another rewrite of this document";
  return `The comparison is withheld: ${whose} is waived, and may have removed a secret that the old text would show.`;
}
