// A rewrite: the sealed text beside the changed text, with the changed words marked.

const SIDES = [
  { key: "before", tone: "removed", sign: "\u2212", tag: "del", label: "Was" },
  { key: "after", tone: "added", sign: "+", tag: "ins", label: "Now" },
];
const EXCERPT_LEAD = 40;

function marked(parts, tag) {
  return parts.map(({ text, changed }) => (changed ? el(tag, text) : withCuts(text)));
}

function withCuts(text) {
  return text.split(CUT).map((part, place) => (place % 2 ? el("span.snip", part) : part));
}

function rewriteTable(finding) {
  const { sealedIn, rewrittenIn, commit } = finding;
  const before = rewrittenIn ? { text: "As changed", commit: rewrittenIn } : { text: "As sealed", commit: sealedIn };
  return comparisonTable(finding, [before, { text: "As changed", commit }]);
}

// `titles` has the words and perhaps the commit for each side.
function comparisonTable({ path, diff }, titles) {
  const heading = ({ text, commit }, side) =>
    el("th", { colspan: 2, scope: "colgroup" }, `${SIDES[side].sign} ${text}`, commit && [" in ", commitLink(commit)]);
  return el(
    "table.rewrite",
    { "aria-label": `Old and new text of ${path}` },
    SIDES.map(() => el("colgroup", el("col.number"), el("col"))),
    el("thead", el("tr", titles.map(heading))),
    el("tbody", comparedRows(diff).map(rewriteRow)),
  );
}

function rewriteRow(row) {
  if ("gap" in row) return el("tr.gap", el("td", { colspan: 4 }, row.gap));
  const words = !row.same && comparedWords(row.before.text ?? "", row.after.text ?? "");
  const cells = SIDES.map(({ key, tone, sign, tag }, side) => {
    const line = row[key];
    if (!line) return [el("td.number.absent"), el("td.absent")];
    if (row.same) return [el(`td.number.${key}`, `${line.number}  `), el(`td.${key}`, withCuts(line.text))];
    return [el(`td.number.${tone}`, `${line.number} ${sign}`), el(`td.${tone}`, marked(words[side], tag))];
  });
  return el(row.same ? "tr.same" : "tr", cells);
}

// One changed line, for the overview. The finding's line is the first that is more than a new hash or time.
function rewriteExcerpt(finding) {
  let reached = 0;
  const edits = comparedRows(finding.diff).filter((row) => {
    const place = row.after ? (reached = row.after.number) : reached + 1;
    return !row.same && !("gap" in row) && place >= finding.line;
  });
  const isWordy = (line) => line && /\p{L}/u.test(line.text);
  const row = edits.find(({ before, after }) => isWordy(before) && isWordy(after)) ?? edits[0];
  if (!row) return null;
  const sides = comparedWords(row.before.text ?? "", row.after.text ?? "");
  // Both start at the same place, just before the first change on either side.
  const shared = Math.min(...sides.map(([lead]) => (lead && !lead.changed ? lead.text.length : 0)));
  const lines = sides.map((parts, side) => {
    const { key, tone, tag, label } = SIDES[side];
    if (shared > EXCERPT_LEAD) parts[0].text = `\u2026${parts[0].text.slice(shared - EXCERPT_LEAD)}`;
    return row[key] && el(`p.${tone}`, el("b", label), " ", marked(parts, tag));
  });
  return el("div.excerpt", lines);
}
