// The review: where the work left the plan, then the runs and the files that the range brings.

const KINDS = new Map([
  ["amended", "Amended"],
  ["tests-removed", "Tests removed"],
  ["policy", "Policy"],
  ["untested", "Untested"],
  ["unplanned", "Unplanned"],
  ["no-run", "No run"],
]);
// With more than this, the overview only counts them.
const TOLD_IN_FULL = 5;

function kindName(kind) {
  return KINDS.get(kind) ?? capitalized(kind);
}

function thingsToLookAt() {
  if (review.attention.length) return `${count(review.attention.length, "thing")} to look at`;
  return report.ok ? "Nothing to look at" : "Nothing to look at but the findings";
}

function reviewDigest() {
  const { attention, files } = review;
  if (!attention.length && !reviewedRuns.length && !files.length) return null;
  const sizes = `${count(reviewedRuns.length, "run")} and ${count(fileCount(files), "file")}`;
  const whole = el("a", { href: addressOf({ view: "review" }) }, `The review: ${sizes}`);
  const isShort = report.kind === "check" && attention.length <= TOLD_IN_FULL;
  return el(
    "div.digest",
    section(
      thingsToLookAt(),
      whole,
      attention.length && (isShort ? attentionList(attention) : kindLinks(attention)),
      report.kind === "check" && reviewedRuns.length && reviewedRunList(),
    ),
  );
}

// A file has a row for each of its runs.
function fileCount(files) {
  return distinct(files.map(({ path }) => path)).length;
}

function kindLinks(attention) {
  const link = ([kind, some]) =>
    el("li", el("a", { href: addressOf({ view: "review", kind }) }, kindName(kind), " ", el("b", figure(some.length))));
  return el("ul.kinds", [...grouped(attention, ({ kind }) => kind)].map(link));
}

function reviewView() {
  const { attention, files, runless } = review;
  const kind = {
    key: "kind",
    label: "Kind",
    choices: distinct(attention.map((item) => item.kind)).map((name) => [name, kindName(name)]),
    keeps: (item, name) => item.kind === name,
  };
  const wordsOf = (item) => [kindName(item.kind), item.path, item.message, item.reason, item.diff, item.run?.name];
  const filters = [runFilter(attention), kind];
  return [
    el("h1", "Review"),
    el("p.quiet", `${thingsToLookAt()}. These are the places where the work left the plan; they fail nothing.`),
    attention.length && filtered({ items: attention, noun: "thing", filters, wordsOf, draw: attentionList }),
    reviewedRuns.length && section("Runs", count(reviewedRuns.length, "run"), reviewedRunList()),
    runless.length && section("Commits with no run", count(runless.length, "commit"), runlessTable(runless)),
    files.length && section("Files", count(fileCount(files), "file"), reviewedFileTable(files)),
  ];
}

function attentionList(items) {
  return el("div.panel", pagedList("ul.attention", items, 25, attentionItem));
}

function attentionItem(item) {
  const { kind, path, message, run, source, reason, diff, isCut } = item;
  const sides = [{ text: "Before" }, { text: "After" }];
  return [
    badge("warning", kindName(kind)),
    el(
      "div.told",
      el("p.mono.path", path),
      // The message of an amendment only sums up its reason and its comparison.
      !source && el("p", prose(message)),
      source && el("p.quiet", "In ", el("span.mono", source), reason ? `: ${reason}` : ", which gives no reason"),
      diff.length && comparisonTable(item, sides),
      isCut && el("p.cut", "This is too long to show in full."),
    ),
    el("p.whence", run && runLink(run)),
  ];
}

function reviewedRunList() {
  const item = (run) => [el("h3", runLink(run)), runFacts(run)];
  return el("div.panel", pagedList("ul.reviewed", reviewedRuns, 10, item));
}

function runFacts({ name, review: { requirements, qaMode, signedOffBy, approvals } }) {
  const requirement = ([id, title]) => [el("b", id), " ", prose(title)];
  const approval = ([path, by]) => [el("span.mono", path), " by ", by];
  const signOff = signedOffBy ? `signed off by ${signedOffBy}, in the document's own words` : "no sign-off";
  return el(
    "dl.facts",
    requirements.length && fact("Asked", pagedList("ul", requirements, 4, requirement, name)),
    (qaMode || signedOffBy) && fact("QA", capitalized([qaMode, signOff].filter(Boolean).join("; "))),
    approvals.length && fact("Signed", pagedList("ul", approvals, 4, approval, name)),
  );
}

function runlessTable(runless) {
  const cells = ({ commit, files }) => [signature(commit), commit.subject, count(files, "file")];
  return pagedTable(["Commit", "Subject", "Changed"], [...runless].reverse(), 10, cells);
}

function reviewedFileTable(files) {
  const cells = ({ path, oldPath, change, run, listedIn, planned }) => [
    [el("span.mono", path), oldPath && el("p.within", "was ", el("span.mono", oldPath))],
    capitalized(change),
    run ? runLink(run) : "No run",
    listedIn ? el("span.mono", listedIn) : el("span.quiet", "In no list"),
    planned !== null && (planned ? "Planned" : badge("warning", "Unplanned")),
  ];
  return pagedTable(["File", "Change", "Run", "Listed in", "Plan"], files, 20, cells);
}
