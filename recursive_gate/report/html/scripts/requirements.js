// Requirements: the table of one run's, and the view of all that are unfinished.

// The statuses, the most serious first.
const STATUSES = {
  failed: { tone: "error", shape: "error" },
  blocked: { tone: "error", shape: "error" },
  unreadable: { tone: "warning", shape: "warning" },
  deferred: { tone: "warning", shape: "past" },
  dropped: { tone: "warning", shape: "skipped" },
  untraced: { tone: "warning", shape: "warning" },
  open: { tone: "warning", shape: "draft" },
  mentioned: { tone: "past", shape: "draft" },
  implemented: { tone: "ok", shape: "code" },
  verified: { tone: "ok", shape: "ok" },
};
const allRequirements = runs.flatMap((run) => run.requirements);
const unfinishedRequirements = allRequirements.filter((requirement) => requirement.isUnfinished);

// Returns a table of the run's requirements. The unfinished ones come first.
function requirementTable(run, firstCount) {
  const sorted = run.requirements.toSorted((one, other) => other.isUnfinished - one.isUnfinished);
  const headings = ["Requirement", "Status", "Code and evidence"];
  const cellsOf = (one) => [requirementName(one), requirementStatus(one), requirementFiles(one)];
  return el("div.requirements", pagedTable(headings, sorted, firstCount, cellsOf));
}

function requirementName({ id, title }) {
  if (title === id) return el("p", prose(title));
  return el("p", el("b", id), " ", prose(title));
}

// Returns the status, its reason, and the line of the record that decides it.
function requirementStatus(requirement) {
  const { status, reason, name, line } = requirement;
  let label = badge(STATUSES[status].tone, capitalized(status), STATUSES[status].shape);
  // Some workflows seldom cite ids, and there a missing citation says nothing about the work.
  if (!requirement.isNoteworthy) label = badge("past", "No status recorded", "skipped");

  return [
    label,
    reason && el("p", prose(requirement.isQuoted ? `"${reason}"` : capitalized(reason))),
    el("p.within.mono", pathAndLine(name, line)),
  ];
}

function requirementFiles({ id, run, files, evidence }) {
  const paths = [
    ...files.map((path) => el("span.mono", path)),
    ...evidence.map((path) => [el("span.quiet", "Evidence: "), el("span.mono", path)]),
  ];
  if (!paths.length) return el("span.quiet", "None named");
  return pagedList("ul.paths", paths, 3, (path) => path, `${run.name} ${id}`);
}

function requirementWords({ id, title, status, reason, files, evidence }) {
  return [id, title, status, reason, files, evidence];
}

// Returns one line for the overview. It says why the things to look at may count fewer.
function unfinishedDigest() {
  const total = count(unfinishedRequirements.length, "unfinished requirement");
  const link = el("a", { href: addressOf({ view: "unfinished" }) }, total);
  const pending = unfinishedRequirements.filter(({ run }) => !run.isFinished).length;
  const share = `, ${figure(pending)} of them in work that is not finished`;
  return el("p.unfinished", link, " in all", pending && share, ".");
}

function unfinishedView() {
  const heading = [el("h1", "Unfinished requirements"), el("p.quiet", describeUnfinished())];
  if (!unfinishedRequirements.length) {
    return [heading, emptyNotice("The record shows no requirement as unfinished.")];
  }

  // What a finished run left undone matters more than what a run under way has still to do.
  const statuses = Object.keys(STATUSES);
  const urgency = ({ status }) => statuses.indexOf(status);
  const items = unfinishedRequirements.toSorted(
    (one, other) => other.run.isFinished - one.run.isFinished || urgency(one) - urgency(other),
  );
  const present = statuses.filter((status) => items.some((item) => item.status === status));
  const statusFilter = {
    key: "status",
    label: "Status",
    choices: present.map((status) => [status, capitalized(status)]),
    keeps: (requirement, status) => requirement.status === status,
  };
  const wordsOf = (requirement) => [requirementWords(requirement), requirement.run.name];
  const list = { items, noun: "requirement", wordsOf };
  return [heading, filteredLists([list], [runFilter(items), statusFilter], unfinishedSections)];
}

// Returns sentences that account for every requirement, also those that the view leaves out.
function describeUnfinished() {
  const done = allRequirements.filter(({ status }) => STATUSES[status].tone === "ok").length;
  const unfinished = unfinishedRequirements.length;
  const unknown = allRequirements.length - done - unfinished;

  const total = count(allRequirements.length, "requirement");
  const scope =
    report.kind === "audit" ? "this report's runs" : "the runs that this change works on";
  const parts = [`${figure(unfinished)} unfinished`, `${figure(done)} done`];
  if (unknown) parts.push(`${figure(unknown)} with no status recorded`);
  const source = "This is what the record says. The gate does not run the tests.";
  return `${total} in ${scope}: ${parts.join(", ")}. ${source}`;
}

function unfinishedSections(requirements) {
  const titleOf = ({ run }) =>
    run.isFinished ? "In finished runs" : "In runs that are not finished";
  const cellsOf = (one) => [requirementName(one), requirementStatus(one), runLink(one.run)];

  const sections = [];
  for (const [title, rows] of Map.groupBy(requirements, titleOf)) {
    const table = pagedTable(["Requirement", "Status", "Run"], rows, 25, cellsOf);
    sections.push(section(title, count(rows.length, "requirement"), el("div.requirements", table)));
  }
  return sections;
}
