// The embedded report, with its tables unpacked and its references followed. `data.py` is the other end.

function records([fields, ...rows]) {
  return rows.map((row) => Object.fromEntries(fields.map((field, place) => [field, row[place]])));
}

function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

function distinct(values) {
  return [...new Set(values)].filter(Boolean);
}

const report = JSON.parse(document.getElementById("data").textContent);
const rules = new Map(report.rules.map((rule) => [rule.id, rule]));
const commits = records(report.commits);
const runs = report.runs.map((run) => ({ ...run, findings: [], story: run.story && unpackedStory(run.story) }));
const boardRuns = runs.filter((run) => run.story);
const findings = records(report.findings).map((finding) => ({
  ...finding,
  run: runs[finding.run],
  commit: commits[finding.commit],
  sealedIn: commits[finding.sealedIn],
  resolvedIn: commits[finding.resolvedIn],
  rewrittenIn: commits[finding.rewrittenIn],
}));
for (const finding of findings) finding.run?.findings.push(finding);
const findingsById = new Map(findings.map((finding) => [finding.id, finding]));
const reviewedRuns = runs.filter((run) => run.review);
const review = report.review && {
  attention: withRuns(report.review.attention),
  files: withRuns(report.review.files),
  runless: withCommits(report.review.runless),
};

function withRuns(table) {
  return records(table).map((row) => ({ ...row, run: runs[row.run] }));
}

function withCommits(table) {
  return records(table).map((row) => ({ ...row, commit: commits[row.commit] }));
}

function unpackedStory(story) {
  return {
    ...story,
    commits: story.commits.map((place) => commits[place]),
    members: records(story.members),
    files: records(story.files),
    events: withCommits(story.events),
    deliveries: withCommits(story.deliveries),
  };
}

function timeOf(commit) {
  return Date.parse(commit.date);
}
