// Small pieces that several views share.

const LEVELS = new Map([
  ["error", "error"],
  ["warning", "warning"],
  ["past", "past warning"],
  ["waived", "waiver"],
]);
const MARK_TONES = { broken: "error", waived: "waived", clean: "ok" };
const PAGE = 100;

// A state is always a shape and a word. Its colour only repeats them.
function badge(tone, text, shape = tone) {
  return el(`span.badge.${tone}`, icon(shape), text);
}

function levelName(level) {
  return level === "waived" ? "Waived" : capitalized(LEVELS.get(level));
}

function markBadge({ mark }) {
  return badge(MARK_TONES[mark], capitalized(mark));
}

function resolvedPart(some) {
  const resolved = some.filter((finding) => finding.resolvedIn).length;
  return resolved && (resolved === some.length ? "resolved" : `${figure(resolved)} resolved`);
}

// Such as "2 errors (1 resolved), 5 warnings".
function tally(some) {
  const byLevel = grouped(some, (finding) => finding.level);
  const phrase = ([level, noun]) => {
    const all = byLevel.get(level);
    const resolved = level === "error" && resolvedPart(all);
    if (level === "waived") return `${figure(all.length)} waived`;
    return count(all.length, noun) + (resolved ? ` (${resolved})` : "");
  };
  return [...LEVELS].filter(([level]) => byLevel.has(level)).map(phrase).join(", ");
}

function commitLink({ id, subject }) {
  const short = id.slice(0, 7);
  if (!report.commitAddress) return el("span.commit", { title: `${id} ${subject}` }, short);
  return el("a.commit", { href: report.commitAddress + id, title: subject, rel: "noreferrer" }, short);
}

function day({ date }) {
  return el("time", { datetime: date, title: date }, date.slice(0, 10));
}

function signature(commit) {
  return joined([commitLink(commit), day(commit), commit.author]);
}

function fact(term, ...value) {
  return [el("dt", term), el("dd", value)];
}

function runLink(run) {
  if (!run.story && !run.findings.length) return el("span", run.name);
  return el("a", { href: runAddress(run) }, run.name);
}

// The gate's messages quote values in backticks.
function prose(text) {
  return text.split(/`([^`]+)`/).map((part, place) => (place % 2 ? el("code", part) : part));
}

// Hints and notes end with their command, if they have one.
function advice(text) {
  const start = text.search(/(?<=^|: )(recursive-gate|git) /);
  return start < 0 ? prose(text) : [prose(text.slice(0, start)), el("code.command", text.slice(start))];
}

function section(title, aside, ...content) {
  return el("section", el("div.heading", el("h2", title), aside && el("p", aside)), content);
}

function nothing(...text) {
  return el("p.nothing", text);
}

// Draws the first items into `list`, and returns the controls that draw the rest.
// A list is known again by its length and its first item, and by `owner` where those may repeat.
function pager(list, items, first, draw, owner = "") {
  const controls = el("p.pager");
  let shown = 0;
  const show = (more) => {
    const nodes = items.slice(shown, shown + more).map(draw);
    for (const node of nodes) list.append(node);
    shown += nodes.length;
    const left = items.length - shown;
    if (!left) fill(controls);
    else {
      fill(
        controls,
        `${figure(shown)} of ${figure(items.length)} shown`,
        left > PAGE && el("button", { click: () => reveal(PAGE) }, `Show ${PAGE} more`),
        el("button", { click: () => reveal(left) }, "Show all"),
      );
    }
    return nodes;
  };
  // The button that had the focus is gone, so the keyboard carries on from the first new item.
  const reveal = (more) => {
    const [node] = show(more);
    keepPlace({ shown: { ...readersPlace().shown, [key]: shown } });
    node.tabIndex = -1;
    node.focus({ preventScroll: true });
  };
  show(items.length <= first + 2 ? items.length : first);
  const key = [owner, items.length, list.firstChild?.textContent.slice(0, 120)].join(" ");
  if (readersPlace().shown?.[key] > shown) show(readersPlace().shown[key] - shown);
  return controls;
}

function pagedList(name, items, first, draw, owner) {
  const list = el(name);
  return [list, pager(list, items, first, (item) => el("li", draw(item)), owner)];
}

// `cells` gives an item's cells, one for each heading.
function pagedTable(headings, items, first, cells) {
  const body = el("tbody");
  const row = (item) => el("tr", cells(item).map((cell) => el("td", cell)));
  const head = el("thead", el("tr", headings.map((heading) => el("th", { scope: "col" }, heading))));
  return el("div.panel", el("table.rows", head, body), pager(body, items, first, row));
}
