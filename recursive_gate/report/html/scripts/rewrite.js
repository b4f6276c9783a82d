// A comparison: the old text beside the new text, with the changed words marked.

const SIDES = [
  { key: "before", tone: "removed", sign: "\u2212", tag: "del", label: "Was" },
  { key: "after", tone: "added", sign: "+", tag: "ins", label: "Now" },
];
// How many unchanged characters an excerpt keeps before the first change.
const EXCERPT_LEAD = 40;
const ANY_LETTER = /\p{L}/u;

// Returns the stretches of a line, with the changed ones inside `tag`.
function markedWords(parts, tag) {
  const nodes = [];
  for (const { text, changed } of parts) {
    nodes.push(changed ? el(tag, text) : withCutMarkers(text));
  }
  return nodes;
}

function withCutMarkers(text) {
  return wrapMatches(text, CUT_MARKER, (marker) => el("span.snip", marker));
}

// Returns the comparison of a sealed text with its rewrite.
function rewriteTable(finding) {
  // Where only parts of a document are sealed, the old side has those parts put back into the
  // new text. No file has that text, so its line numbers would be wrong.
  const before = { title: "As sealed", commit: finding.sealedIn, isNumbered: finding.sealsWhole };
  if (finding.rewrittenIn) {
    before.title = "As changed";
    before.commit = finding.rewrittenIn;
  }
  const after = { title: "As changed", commit: finding.commit, isNumbered: true };
  return comparisonTable(finding, [before, after]);
}

// `versions` describes each side: its title, perhaps its commit, and whether it has line numbers.
function comparisonTable({ path, diff }, versions) {
  const headings = [];
  for (const [side, { title, commit }] of versions.entries()) {
    const text = [`${SIDES[side].sign} ${title}`, commit && [" in ", commitLink(commit)]];
    headings.push(el("th", { colspan: 2, scope: "colgroup" }, text));
  }
  const rows = comparedRows(diff).map((row) => comparisonRow(row, versions));
  return el(
    "table.rewrite",
    { "aria-label": `Old and new text of ${path}` },
    SIDES.map(() => el("colgroup", el("col.number"), el("col"))),
    el("thead", el("tr", headings)),
    el("tbody", rows),
  );
}

function comparisonRow(row, versions) {
  if (!row.before && !row.after) {
    return el("tr.gap", el("td", { colspan: 4 }, describeGap(row, versions)));
  }

  const words = comparedWords(row);
  const cells = [];
  for (const [side, { key, tone, sign, tag }] of SIDES.entries()) {
    const line = row[key];
    if (!line) {
      cells.push(el("td.number.absent"), el("td.absent"));
      continue;
    }
    const number = versions[side].isNumbered ? line.number : "";
    const style = row.same ? key : tone;
    cells.push(el(`td.number.${style}`, `${number} ${row.same ? " " : sign}`));
    cells.push(el(`td.${style}`, markedWords(words[side], tag)));
  }
  return el(row.same ? "tr.same" : "tr", cells);
}

function describeGap(row, versions) {
  if ("remark" in row) return row.remark;
  if (versions.some((version) => version.isNumbered)) return count(row.skipped, "unchanged line");
  return "unchanged lines";
}

// Returns one changed line in both versions, for the overview.
function rewriteExcerpt(finding) {
  const row = excerptRow(finding);
  if (!row) return null;

  // Both versions start at the same place, just before the first change on either side.
  const words = comparedWords(row);
  const sharedLength = Math.min(...words.map(unchangedLeadLength));
  const lines = [];
  for (const [side, { key, tone, tag, label }] of SIDES.entries()) {
    if (!row[key]) continue;
    const parts = words[side];
    if (sharedLength > EXCERPT_LEAD) {
      parts[0].text = `\u2026${parts[0].text.slice(sharedLength - EXCERPT_LEAD)}`;
    }
    lines.push(el(`p.${tone}`, el("b", label), " ", markedWords(parts, tag)));
  }
  return el("div.excerpt", lines);
}

// Returns the changed row that says most. The rows before the finding's line only have a new hash
// or time.
function excerptRow(finding) {
  const changedRows = [];
  let lastNumber = 0;
  for (const row of comparedRows(finding.diff)) {
    const number = row.after?.number ?? lastNumber + 1;
    if (row.after) lastNumber = number;
    const isChange = !row.same && (row.before || row.after);
    if (isChange && number >= finding.line) changedRows.push(row);
  }

  const hasWords = (line) => line && ANY_LETTER.test(line.text);
  return changedRows.find((row) => hasWords(row.before) && hasWords(row.after)) ?? changedRows[0];
}

function unchangedLeadLength([first]) {
  if (!first || first.changed) return 0;
  return first.text.length;
}
