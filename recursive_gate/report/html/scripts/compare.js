// Turns unified diff lines into rows of old beside new, and finds the words that differ.

// Matching is quadratic. Beyond this many pairs, the differing stretch is marked whole.
const MAX_WORD_PAIRS = 4_000_000;
// Lines that share less than this part of their words are not versions of each other.
const MIN_LIKENESS = 0.3;

// "@@ -3,5 +3,6 @@". The groups are the first old line and the first new line.
const HUNK_HEADER = /^@@ -(\d+)(?:,\d+)? \+(\d+)/;
// What `shortening.py` puts in place of the text that it takes out of a long line.
const CUT_MARKER = /(\[[\d,]+ characters cut\])/u;
// A path in backticks. It is one word, or a new one would be pieced together from its neighbours.
const QUOTED_PATH = /`[^`\s]*\/[^`\s]*`/u;
// A word, a stretch of white space, or any other character.
const PLAIN_WORD = /[\p{L}\p{N}_]+|\s+|./u;
const WORD = new RegExp(`${CUT_MARKER.source}|${QUOTED_PATH.source}|${PLAIN_WORD.source}`, "gu");
const LETTERS_OR_DIGITS = /[\p{L}\p{N}]+/gu;
// A space or a punctuation mark, or two.
const SHORT_GAP = /^[\s\p{P}]{1,2}$/u;

// Returns the [left index, right index] pairs, in order, whose scores add up to the most.
// A score of 0 is no match. This is the usual table for a longest common subsequence.
function bestPairs(left, right, score) {
  const width = right.length + 1;
  const best = new Float64Array((left.length + 1) * width);
  for (let i = left.length - 1; i >= 0; i--) {
    for (let j = right.length - 1; j >= 0; j--) {
      const cell = i * width + j;
      const ifPaired = best[cell + width + 1] + score(left[i], right[j]);
      best[cell] = Math.max(best[cell + 1], best[cell + width], ifPaired);
    }
  }

  const pairs = [];
  let i = 0;
  let j = 0;
  while (i < left.length && j < right.length) {
    const cell = i * width + j;
    const gain = score(left[i], right[j]);
    if (gain && best[cell] === best[cell + width + 1] + gain) {
      pairs.push([i++, j++]);
    } else if (best[cell] === best[cell + width]) {
      i++;
    } else {
      j++;
    }
  }
  return pairs;
}

// Returns the rows of a comparison. A row is one of these:
//
//   { before, after, same }   two lines, each { number, text }. One may be missing.
//   { skipped }               how many unchanged lines lie between two hunks
//   { remark }                such as what was left out of a long diff
function comparedRows(diff) {
  const rows = [];
  let oldNumber = 1;
  let newNumber = 1;
  let removed = [];
  let added = [];

  function addChangedRows() {
    rows.push(...pairedLines(removed, added));
    removed = [];
    added = [];
  }

  for (const line of withoutBlankEnd(diff)) {
    const text = line.slice(1);
    if (line.startsWith("-")) {
      removed.push({ number: oldNumber++, text });
      continue;
    }
    if (line.startsWith("+")) {
      added.push({ number: newNumber++, text });
      continue;
    }

    addChangedRows();
    const hunk = HUNK_HEADER.exec(line);
    if (hunk) {
      if (rows.length) rows.push({ skipped: Number(hunk[2]) - newNumber });
      oldNumber = Number(hunk[1]);
      newNumber = Number(hunk[2]);
    } else if (line.startsWith("\\")) {
      rows.push({ remark: text.trim() });
    } else {
      const before = { number: oldNumber++, text };
      const after = { number: newNumber++, text };
      rows.push({ before, after, same: true });
    }
  }
  addChangedRows();
  return rows;
}

// A diff that reaches the end of a file closes with the empty text after the last line break.
// That is not a line, so it must not be given a number.
function withoutBlankEnd(diff) {
  if (diff.at(-1) === " ") return diff.slice(0, -1);
  return diff;
}

// Returns rows in which lines that are alike face each other. The rest fill the rows between.
function pairedLines(removed, added) {
  const rows = [];
  let i = 0;
  let j = 0;

  function addRowsUpTo(oldEnd, newEnd) {
    while (i < oldEnd || j < newEnd) {
      const row = {};
      if (i < oldEnd) row.before = removed[i++];
      if (j < newEnd) row.after = added[j++];
      rows.push(row);
    }
  }

  const pairs = bestPairs(removed.map(vocabulary), added.map(vocabulary), likeness);
  for (const [oldIndex, newIndex] of pairs) {
    addRowsUpTo(oldIndex, newIndex);
    rows.push({ before: removed[i++], after: added[j++] });
  }
  addRowsUpTo(removed.length, added.length);
  return rows;
}

function vocabulary(line) {
  return new Set(line.text.match(LETTERS_OR_DIGITS));
}

// Returns the share of their words that two lines have in common, or 0 if that is too little.
function likeness(oldWords, newWords) {
  let shared = 0;
  for (const word of oldWords) {
    if (newWords.has(word)) shared++;
  }
  const share = (2 * shared) / (oldWords.size + newWords.size);
  return share >= MIN_LIKENESS ? share : 0;
}

// Returns the old and the new line of a row, each as a list of { text, changed }.
function comparedWords(row) {
  const oldWords = row.before?.text.match(WORD) ?? [];
  const newWords = row.after?.text.match(WORD) ?? [];

  // Take off the common start and end first, which leaves much less to match.
  const shortest = Math.min(oldWords.length, newWords.length);
  let start = 0;
  while (start < shortest && oldWords[start] === newWords[start]) start++;
  let end = 0;
  while (end < shortest - start && oldWords.at(-1 - end) === newWords.at(-1 - end)) end++;

  const oldMiddle = oldWords.slice(start, oldWords.length - end);
  const newMiddle = newWords.slice(start, newWords.length - end);
  const oldChanged = new Set(oldMiddle.map((_, index) => start + index));
  const newChanged = new Set(newMiddle.map((_, index) => start + index));
  if (oldMiddle.length * newMiddle.length <= MAX_WORD_PAIRS) {
    for (const [oldIndex, newIndex] of bestPairs(oldMiddle, newMiddle, wordScore)) {
      oldChanged.delete(start + oldIndex);
      newChanged.delete(start + newIndex);
    }
  }
  return [stretches(oldWords, oldChanged), stretches(newWords, newChanged)];
}

function wordScore(oldWord, newWord) {
  return oldWord === newWord ? oldWord.length : 0;
}

// Returns the words joined into alternating unchanged and changed stretches.
function stretches(words, changedIndexes) {
  const parts = [];
  for (const [index, word] of words.entries()) {
    const changed = changedIndexes.has(index) && !CUT_MARKER.test(word);
    let text = word;

    // A space or a comma between two changed words would only chop the mark up.
    const previous = parts.at(-1);
    if (changed && parts.length > 1 && !previous.changed && SHORT_GAP.test(previous.text)) {
      text = parts.pop().text + word;
    }

    if (parts.at(-1)?.changed === changed) {
      parts.at(-1).text += text;
    } else {
      parts.push({ text, changed });
    }
  }
  return parts;
}
