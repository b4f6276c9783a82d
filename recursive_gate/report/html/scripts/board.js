// The board: a card for each run, under the stage that it has reached.

const MEMBER_STATES = {
  sealed: { tone: "ok", shape: "lock", text: "Sealed" },
  draft: { tone: "past", shape: "draft", text: "Draft" },
  editable: { tone: "past", shape: "draft", text: "Never sealed" },
  faulty: { tone: "error", shape: "error", text: "Bad lock" },
  altered: { tone: "error", shape: "error", text: "Rewritten" },
  deleted: { tone: "error", shape: "error", text: "Deleted" },
};

function board() {
  if (!boardRuns.length) {
    const start = el("code", ".recursive/run/<id>/00-requirements.md");
    const howToStart = report.hasLocks && [" One starts with ", start, "."];
    return section("Runs", null, emptyNotice("No runs yet.", howToStart));
  }

  const byMark = Map.groupBy(boardRuns, (run) => run.mark);
  const marks = Object.keys(MARK_TONES).filter((mark) => byMark.has(mark));
  const totals = marks.map((mark) => `${figure(byMark.get(mark).length)} ${mark}`).join(", ");
  const markFilter = {
    key: "mark",
    label: "State",
    choices: marks.map((mark) => [mark, capitalized(mark)]),
    keeps: (run, mark) => run.mark === mark,
  };
  const list = {
    items: boardRuns,
    noun: report.runNoun.singular,
    plural: report.runNoun.plural,
    wordsOf: cardWords,
  };
  const [bar, lanes] = filteredLists([list], [markFilter], boardLanes);

  const heading = el("div.heading", el("h2", runsTitle()), el("p", totals), bar);
  return el("section.board", heading, lanes, boardLegend());
}

function cardWords(run) {
  return [
    runCard(run).textContent,
    run.story.stage,
    run.folder,
    run.findings.map((finding) => finding.rule),
    run.story.commits.map((commit) => commit.id),
  ];
}

function boardLegend() {
  let meanings = { sealed: "sealed", draft: "not sealed", faulty: "rewritten or deleted" };
  if (report.hasLocks) {
    meanings = { sealed: "sealed", draft: "draft", faulty: "bad lock, rewritten or deleted" };
  }

  const entries = [];
  for (const [state, meaning] of Object.entries(meanings)) {
    entries.push(el("span", el(`span.pip.${state}`), meaning));
  }
  return el("p.legend", "A mark for each phase:", entries);
}

// Returns the stages of unfinished runs side by side, and below them those of runs that have ended.
function boardLanes(someRuns) {
  // Broken runs come first. Ids count up, so reversing puts the newest first among equals.
  const marks = Object.keys(MARK_TONES);
  const sorted = someRuns.toReversed();
  sorted.sort((one, other) => marks.indexOf(one.mark) - marks.indexOf(other.mark));
  const byStage = Map.groupBy(sorted, (run) => run.story.stage);

  const firstCount = report.hasLocks ? 5 : 12;
  const underWay = report.stages.map((stage) => lane(stage, byStage.get(stage), firstCount));
  const ended = report.endStages.map((stage) => lane(stage, byStage.get(stage), 24));
  return [el("div.lanes", underWay), ended];
}

function lane(stage, stageRuns = [], firstCount) {
  return el(
    stageRuns.length ? "div.lane" : "div.lane.vacant",
    { role: "group", "aria-label": stage },
    el("h3", stage, " ", el("span.quiet", figure(stageRuns.length))),
    stageRuns.length && pagedList("ul.cards", stageRuns, firstCount, runCard),
  );
}

function runCard(run) {
  const { members, next, phase, byGit } = run.story;
  const phases = members.filter((member) => member.kind === "phase");
  const addenda = members.filter((member) => member.kind === "addendum");
  const unfinished = run.requirements.filter((requirement) => requirement.isUnfinished);
  const facts = joined([
    tally(run.findings),
    addenda.length && count(addenda.length, "addendum", "addenda"),
    !next && unfinished.length && count(unfinished.length, "unfinished requirement"),
  ]);
  const [reason, ...otherReasons] = run.reasons;
  return el(
    `a.card.${run.mark}`,
    { href: runAddress(run) },
    el("strong", run.name),
    el("span.standing", markBadge(run), phaseMarks(phases)),
    reason && el("span.reason", reason, otherReasons.length && ", and more"),
    next && !byGit && el("span.quiet", `At ${phase.replace(/\.md$/, "")}`),
    facts.length && el("span.quiet", facts),
  );
}

// Returns a small square for each phase, which shows its state.
function phaseMarks(phases) {
  const stateName = (phase) => MEMBER_STATES[phase.state].text;
  const totals = [];
  for (const [name, inState] of Map.groupBy(phases, stateName)) {
    totals.push(`${inState.length} ${name.toLowerCase()}`);
  }

  const squares = [];
  for (const phase of phases) {
    squares.push(el(`span.pip.${phase.state}`, { title: `${phase.name}: ${stateName(phase)}` }));
  }
  return el("span.pips", { role: "img", "aria-label": `Phases: ${totals.join(", ")}` }, squares);
}
