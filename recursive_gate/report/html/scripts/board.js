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
    return section("Runs", null, nothing("No runs yet. One starts with ", start, "."));
  }
  const byMark = grouped(boardRuns, (run) => run.mark);
  const marks = Object.keys(MARK_TONES).filter((mark) => byMark.has(mark));
  const filter = {
    key: "mark",
    label: "State",
    choices: marks.map((mark) => [mark, capitalized(mark)]),
    keeps: (run, mark) => run.mark === mark,
  };
  const wordsOf = (run) => [
    runCard(run).textContent,
    run.story.stage,
    run.folder,
    run.findings.map((finding) => finding.rule),
    run.story.commits.map(({ id }) => id),
  ];
  const [bar, lanes] = filtered({ items: boardRuns, noun: "run", filters: [filter], wordsOf, draw: boardLanes });
  const totals = marks.map((mark) => `${figure(byMark.get(mark).length)} ${mark}`).join(", ");
  const legend = Object.entries(
    report.hasLocks
      ? { sealed: "sealed", draft: "draft", faulty: "bad lock, rewritten or deleted" }
      : { sealed: "sealed", draft: "not sealed", faulty: "rewritten or deleted" },
  );
  return el(
    "section.board",
    el("div.heading", el("h2", "Runs"), el("p", totals), bar),
    lanes,
    el("p.legend", "A mark for each phase:", legend.map(([state, text]) => el("span", el(`span.pip.${state}`), text))),
  );
}

function boardLanes(some) {
  const order = Object.keys(MARK_TONES);
  // Ids count up, so the newest come first among equals.
  const pressing = [...some].reverse().sort((one, other) => order.indexOf(one.mark) - order.indexOf(other.mark));
  const byStage = grouped(pressing, (run) => run.story.stage);
  const lane = (stage, first) => {
    const cards = byStage.get(stage) ?? [];
    return el(
      cards.length ? "div.lane" : "div.lane.vacant",
      { role: "group", "aria-label": stage },
      el("h3", stage, " ", el("span.quiet", figure(cards.length))),
      cards.length && pagedList("ul.cards", cards, first, runCard),
    );
  };
  return [el("div.lanes", report.stages.slice(0, -1).map((stage) => lane(stage, report.hasLocks ? 5 : 12))), lane(report.stages.at(-1), 24)];
}

function runCard(run) {
  const { members, next, phase, byGit } = run.story;
  const addenda = members.filter((member) => member.kind === "addendum").length;
  const facts = [tally(run.findings), addenda && `${figure(addenda)} ${addenda === 1 ? "addendum" : "addenda"}`];
  return el(
    `a.card.${run.mark}`,
    { href: runAddress(run) },
    el("strong", run.name),
    el("span.standing", markBadge(run), pips(members.filter((member) => member.kind === "phase"))),
    run.reasons.length && el("span.reason", run.reasons[0], run.reasons.length > 1 && ", and more"),
    next && !byGit && el("span.quiet", `At ${phase.replace(/\.md$/, "")}`),
    facts.some(Boolean) && el("span.quiet", joined(facts)),
  );
}

function pips(phases) {
  const states = [...grouped(phases, ({ state }) => MEMBER_STATES[state].text.toLowerCase())];
  return el(
    "span.pips",
    { role: "img", "aria-label": `Phases: ${states.map(([state, some]) => `${some.length} ${state}`).join(", ")}` },
    phases.map(({ name, state }) => el(`span.pip.${state}`, { title: `${name}: ${MEMBER_STATES[state].text}` })),
  );
}
