// A rewrite: the sealed text beside the changed text, with the changed words marked.

const SIDES = [
  { key: "before", tone: "removed", sign: "\u2212", tag: "del", label: "Was" },
  { key: "after", tone: "added", sign: "+", tag: "ins", label: "Now" },
];
const EXCERPT_LEAD = 40;

function marked(parts, tag) {
  return parts.map(({ text, changed }) => (changed ? el(tag, text) : text));
}

function rewriteTable(finding) {
  const heading = (text, commit) =>
    el("th", { colspan: 2, scope: "colgroup" }, text, commit && [" in ", commitLink(commit)]);
  return el(
    "table.rewrite",
    { "aria-label": `Sealed and changed text of ${finding.path}` },
    SIDES.map(() => el("colgroup", el("col.number"), el("col"))),
    el("thead", el("tr", heading("\u2212 As sealed", finding.sealedIn), heading("+ As changed", finding.commit))),
    el("tbody", comparedRows(finding.diff).map(rewriteRow)),
  );
}

function rewriteRow(row) {
  if ("gap" in row) return el("tr.gap", el("td", { colspan: 4 }, count(row.gap, "unchanged line")));
  const words = !row.same && comparedWords(row.before.text ?? "", row.after.text ?? "");
  const cells = SIDES.map(({ key, tone, sign, tag }, side) => {
    const line = row[key];
    if (!line) return [el("td.number.absent"), el("td.absent")];
    if (row.same) return [el(`td.number.${key}`, `${line.number}  `), el(`td.${key}`, line.text)];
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
  const lines = comparedWords(row.before.text ?? "", row.after.text ?? "").map((parts, side) => {
    const { key, tone, tag, label } = SIDES[side];
    const [lead] = parts;
    if (lead && !lead.changed && lead.text.length > EXCERPT_LEAD) lead.text = `\u2026${lead.text.slice(-EXCERPT_LEAD)}`;
    return row[key] && el(`p.${tone}`, el("b", label), " ", marked(parts, tag));
  });
  return el("div.excerpt", lines);
}
