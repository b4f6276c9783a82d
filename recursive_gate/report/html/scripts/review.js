// The review: what was not done and where the work left the plan; then the range's runs and files.
//
// Each entry of `review.attention` has the index of its cause in `review.causes`. The entries of
// one cause are shown and counted as one thing to look at.

function kindName(kind) {
  return review.kindNames[kind];
}

function countThings(items) {
  return new Set(items.map((item) => item.cause)).size;
}

// A file has a row for each of its runs.
function countFiles(files) {
  return new Set(files.map((file) => file.path)).size;
}

// Returns the review in short, for the overview.
function reviewDigest() {
  const { attention, files } = review;
  const hasContent = attention.length || reviewedRuns.length || files.length;
  if (!hasContent && !unfinishedRequirements.length) return null;

  const content = [];
  const isCheck = report.kind === "check";
  if (attention.length && isCheck) {
    content.push(thingList(attention));
  } else if (attention.length) {
    content.push(causeLinks());
  }
  if (unfinishedRequirements.length) content.push(unfinishedDigest());
  if (isCheck && reviewedRuns.length) content.push(reviewedRunList(reviewedRuns));

  const link = el("a", { href: addressOf({ view: "review" }) }, "The whole review");
  return el("div.digest", section(capitalized(review.headline), link, content));
}

// Returns a link for each thing to look at, such as "Not in the plan: 30 files in 2 runs".
function causeLinks() {
  const links = [];
  for (const { kind, extent, size } of review.causes) {
    // "What matters most" already spells out an audit's warnings.
    const text = kind === "warning" ? count(size, "finding") : extent;
    const label = el("span", el("b", kindName(kind)), ": ", prose(text));
    links.push(el("li", el("a", { href: addressOf({ view: "review", kind }) }, label)));
  }
  return el("ul.kinds", links);
}

function reviewView() {
  const { attention, files, runless } = review;
  // Every filter reads `item.run`, so a run is wrapped in an item too.
  const runItems = reviewedRuns.map((run) => ({ run }));
  const lists = [
    {
      items: attention,
      noun: "thing to look at",
      plural: "things to look at",
      wordsOf: attentionWords,
      sizeOf: countThings,
    },
    {
      items: runItems,
      noun: report.runNoun.singular,
      plural: report.runNoun.plural,
      wordsOf: ({ run }) => reviewedRunWords(run),
    },
    {
      items: runless,
      noun: "commit with no run",
      plural: "commits with no run",
      wordsOf: (item) => [commitWords(item.commit), item.paths],
    },
    { items: files, noun: "file", wordsOf: reviewedFileWords, sizeOf: countFiles },
  ];
  const filters = [runFilter([...attention, ...runItems]), kindFilter()];
  const hasItems = lists.some((list) => list.items.length);
  return [
    el("h1", "Review"),
    el(
      "p.quiet",
      "What was not done, and where the work left the plan. Only findings decide the verdict.",
    ),
    hasItems && filteredLists(lists, filters, reviewSections),
    review.ignored.length && ignoredSection(),
  ];
}

// Returns a filter that keeps the things of one kind, and their runs, commits and files.
function kindFilter() {
  const runsByKind = new Map();
  const pathsByKind = new Map();
  for (const [kind, items] of Map.groupBy(review.attention, (item) => item.kind)) {
    runsByKind.set(kind, new Set(items.map((item) => item.run)));
    pathsByKind.set(kind, new Set(items.map((item) => item.path)));
  }

  function keeps(item, kind) {
    if (item.kind) return item.kind === kind;
    if (item.commit) return kind === "no-run";
    if (!runsByKind.get(kind)?.has(item.run)) return false;
    return !item.path || pathsByKind.get(kind).has(item.path);
  }

  const choices = [...runsByKind.keys()].map((kind) => [kind, kindName(kind)]);
  return { key: "kind", label: "Kind", choices, keeps };
}

function attentionWords({ kind, cause, path, message, reason, diff, run }) {
  return [kindName(kind), review.causes[cause].extent, path, message, reason, diff, run?.name];
}

function reviewedRunWords(run) {
  return [run.name, run.review.summary, run.requirements.map(requirementWords)];
}

function reviewedFileWords({ path, oldPath, change, run, listedIn }) {
  return [path, oldPath, change, run?.name ?? "No run", listedIn];
}

function reviewSections(attention, runItems, runless, files) {
  const someRuns = runItems.map((item) => item.run);
  const sections = [attention.length && thingList(attention)];
  if (someRuns.length) {
    sections.push(section(runsTitle(), countRuns(someRuns.length), reviewedRunList(someRuns)));
  }
  if (runless.length) {
    const table = runlessTable(runless);
    sections.push(section("Commits with no run", count(runless.length, "commit"), table));
  }
  if (files.length) {
    sections.push(section("Files", count(countFiles(files), "file"), reviewedFileTable(files)));
  }
  return sections;
}

function thingList(attention) {
  const things = [...Map.groupBy(attention, (item) => item.cause).values()];
  return el("div.panel", pagedList("ul.attention", things, 25, thing));
}

// Returns one thing to look at, from the items that have one cause.
function thing(items) {
  const cause = review.causes[items[0].cause];
  const content = cause.size === 1 ? attentionItem(items[0]) : causeItems(cause, items);
  return [
    badge("warning", kindName(cause.kind)),
    el("div.text", content),
    el("p.origin", describeRuns(items)),
  ];
}

// Returns the title of a cause with several items, and those of them that the filters keep.
function causeItems(cause, items) {
  const matches = count(items.length, "match", "matches");
  const title = el(
    "p.cause",
    items.length < cause.size && `${matches} among `,
    prose(cause.extent),
  );

  const spansRuns = distinct(items.map((item) => item.run)).length > 1;
  function drawItem(item) {
    const run = spansRuns && item.run;
    return item.hasDetails ? attentionItem(item, run) : attentionPlace(item, run);
  }
  const firstCount = items.some((item) => item.diff.length) ? 1 : 3;
  return [title, pagedList("ul.items", items, firstCount, drawItem, cause.extent)];
}

// Returns the item's file and line, followed by `run` if one is given.
function attentionPlace({ name, line }, run) {
  const path = el("span.mono.path", pathAndLine(name, line));
  return el("p", path, run && el("span.within", " in ", runLink(run)));
}

function attentionItem(item, run) {
  const { message, source, reason, diff } = item;
  // The message of an amendment only sums up its reason and its comparison.
  let description = el("p", prose(message));
  if (source) {
    const why = reason ? `: ${reason}` : ", which gives no reason";
    description = el("p.quiet", "In ", el("span.mono", source), why);
  }

  // An amendment quotes parts of a document, so its lines cannot be given the file's numbers.
  const versions = [
    { title: "Before", isNumbered: false },
    { title: "After", isNumbered: false },
  ];
  return [
    attentionPlace(item, run),
    description,
    diff.length && comparisonTable(item, versions),
    item.isCut && el("p.cut", "This is too long to show in full."),
  ];
}

function reviewedRunList(someRuns) {
  // An audit has a view of each run. In a check, this is the only place for the requirements.
  const drawRun = (run) => [
    el("h3", runLink(run)),
    runSummary(run),
    !run.story && run.requirements.length && requirementTable(run, 4),
  ];
  return el("div.panel", pagedList("ul.reviewed", someRuns, 10, drawRun));
}

function runSummary(run) {
  const { summary, isSigned } = run.review;
  return el("p.summary", summary, !isSigned && " No document of this run has a valid signature.");
}

function runlessTable(runless) {
  const cellsOf = ({ commit, paths }) => [
    commitLine(commit),
    commit.subject,
    count(paths.length, "file"),
  ];
  return pagedTable(["Commit", "Subject", "Changed"], runless.toReversed(), 10, cellsOf);
}

function reviewedFileTable(files) {
  return pagedTable(["File", "Change", "Run", "Listed in", "Plan"], files, 20, reviewedFileCells);
}

function reviewedFileCells({ path, oldPath, change, lines, run, listedIn, planned }) {
  let plan = null;
  if (planned === true) plan = "Planned";
  if (planned === false) plan = badge("warning", "Unplanned");
  return [
    [el("span.mono", path), oldPath && el("p.within", "was ", el("span.mono", oldPath))],
    [capitalized(change), lines && el("p.within", lines)],
    run ? runLink(run) : "No run",
    // The file may well be in some list, for another change of it.
    listedIn ? el("span.mono", listedIn) : el("span.quiet", "No list covers this change"),
    plan,
  ];
}

function ignoredSection() {
  const list = pagedList("ul.mono", review.ignored, 10, (path) => path);
  const aside = [`${count(review.ignored.length, "file")} under `, el("code", "ignore-paths")];
  return section("Not checked", aside, list);
}
