// Small pieces that several views share.

// The levels of findings, the most serious first, each with its noun.
const LEVELS = new Map([
  ["error", "error"],
  ["warning", "warning"],
  ["past", "past warning"],
  ["waived", "waiver"],
]);
// The marks of runs, the most serious first, each with its colour.
const MARK_TONES = { broken: "error", waived: "waived", clean: "ok" };

// Text in backticks. The group is that text.
const QUOTED_VALUE = /`([^`]+)`/;
// The start of a command, at the start of a text or after a colon.
const COMMAND_START = /(?<=^|: )(recursive-gate|git) /;

// A state is always a shape and a word. Its colour only repeats them.
function badge(tone, text, shape = tone) {
  return el(`span.badge.${tone}`, icon(shape), text);
}

function levelName(level) {
  if (level === "waived") return "Waived";
  return capitalized(LEVELS.get(level));
}

function markBadge(run) {
  return badge(MARK_TONES[run.mark], capitalized(run.mark));
}

// Returns "resolved" if all the findings are, a phrase such as "2 resolved", or "" if none is.
function describeResolved(someFindings) {
  const resolved = someFindings.filter((finding) => finding.resolvedIn).length;
  if (!resolved) return "";
  if (resolved === someFindings.length) return "resolved";
  return `${figure(resolved)} resolved`;
}

// Returns a phrase such as "2 errors (1 resolved), 5 warnings".
function tally(someFindings) {
  const byLevel = Map.groupBy(someFindings, (finding) => finding.level);
  const phrases = [];
  for (const [level, noun] of LEVELS) {
    const ofLevel = byLevel.get(level);
    if (!ofLevel) continue;

    const resolved = describeResolved(ofLevel);
    if (level === "waived") {
      phrases.push(`${figure(ofLevel.length)} waived`);
    } else if (level === "error" && resolved) {
      phrases.push(`${count(ofLevel.length, noun)} (${resolved})`);
    } else {
      phrases.push(count(ofLevel.length, noun));
    }
  }
  return phrases.join(", ");
}

// Returns the commit's short id. It is a link if the repository's host is known.
function commitLink({ id, subject }) {
  const shortId = id.slice(0, 7);
  if (!report.commitAddress) return el("span.commit", { title: `${id} ${subject}` }, shortId);
  const attributes = { href: report.commitAddress + id, title: subject, rel: "noreferrer" };
  return el("a.commit", attributes, shortId);
}

function commitDay({ date }) {
  return el("time", { datetime: date, title: date }, date.slice(0, 10));
}

// Returns the commit's id, day and author.
function commitLine(commit) {
  return joined([commitLink(commit), commitDay(commit), commit.author]);
}

// Returns one entry of a definition list.
function fact(term, ...value) {
  return [el("dt", term), el("dd", value)];
}

// Returns a phrase such as "3 runs", or in the workflow's own word "3 stories".
function countRuns(number) {
  return count(number, report.runNoun.singular, report.runNoun.plural);
}

function runsTitle() {
  return capitalized(report.runNoun.plural);
}

function runLink(run) {
  return el("a", { href: runAddress(run) }, run.name);
}

// Returns "path:line", or only the path if there is no line.
function pathAndLine(path, line) {
  if (!line) return path;
  return `${path}:${line}`;
}

// Returns the text in pieces, with `wrap` applied to each match. The pattern must have one group.
function wrapMatches(text, pattern, wrap) {
  const pieces = text.split(pattern);
  for (let index = 1; index < pieces.length; index += 2) {
    pieces[index] = wrap(pieces[index]);
  }
  return pieces;
}

// Returns one of the gate's messages, with the values that it quotes in backticks set as code.
function prose(text) {
  return wrapMatches(text, QUOTED_VALUE, (value) => el("code", value));
}

// Returns a hint or a note. These end with their command, if they have one.
function advice(text) {
  const start = text.search(COMMAND_START);
  if (start < 0) return prose(text);
  return [prose(text.slice(0, start)), el("code.command", text.slice(start))];
}

// `aside` is a few words to show beside the title.
function section(title, aside, ...content) {
  return el("section", el("div.heading", el("h2", title), aside && el("p", aside)), content);
}

// Returns the box that stands in for an empty list.
function emptyNotice(...text) {
  return el("p.nothing", text);
}
