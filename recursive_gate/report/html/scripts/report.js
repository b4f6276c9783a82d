// Reads the embedded report, which `data.py` writes. Tables become lists of objects, and the index
// of a commit or a run becomes that commit or run.

// The fields that hold the index of a commit.
const COMMIT_FIELDS = ["commit", "sealedIn", "resolvedIn", "rewrittenIn"];

const report = JSON.parse(document.getElementById("data").textContent);
const rules = new Map(report.rules.map((rule) => [rule.id, rule]));
const commits = readTable(report.commits);
const runs = report.runs.map(readRun);
const boardRuns = runs.filter((run) => run.story);
const reviewedRuns = runs.filter((run) => run.review);
const findings = readFindings();
const findingsById = new Map(findings.map((finding) => [finding.id, finding]));
const review = readReview();

// Returns an object for each row. Example: [["a", "b"], [1, 2]] becomes [{ a: 1, b: 2 }].
function readTable([fields, ...rows]) {
  const objects = [];
  for (const row of rows) {
    objects.push(Object.fromEntries(fields.map((field, index) => [field, row[index]])));
  }
  return objects;
}

// Returns the objects of a table that refers to commits or runs.
function readLinkedTable(table) {
  const objects = readTable(table);
  for (const object of objects) {
    for (const field of COMMIT_FIELDS) {
      if (field in object) object[field] = commits[object[field]];
    }
    if ("run" in object) object.run = runs[object.run];
  }
  return objects;
}

function readRun(fields) {
  const run = { ...fields, findings: [], requirements: readTable(fields.requirements) };
  for (const requirement of run.requirements) {
    requirement.run = run;
  }
  if (fields.story) run.story = readStory(fields.story);
  return run;
}

function readStory(story) {
  return {
    ...story,
    commits: story.commits.map((index) => commits[index]),
    members: readTable(story.members),
    files: readLinkedTable(story.files),
    events: readLinkedTable(story.events),
    deliveries: readLinkedTable(story.deliveries),
  };
}

// Returns all findings, and adds each to those of its run.
function readFindings() {
  const all = readLinkedTable(report.findings);
  for (const finding of all) {
    finding.run?.findings.push(finding);
  }
  return all;
}

function readReview() {
  if (!report.review) return null;
  return {
    ...report.review,
    attention: readLinkedTable(report.review.attention),
    files: readLinkedTable(report.review.files),
    runless: readLinkedTable(report.review.runless),
  };
}

// Returns each value that is not falsy, once.
function distinct(values) {
  return [...new Set(values)].filter(Boolean);
}
