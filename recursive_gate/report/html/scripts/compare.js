// Turns unified diff lines into rows of old beside new, and finds the words that differ.

// Matching is quadratic. Beyond this many pairs, the differing stretch is marked whole.
const PAIRS_MATCHED = 4_000_000;
// Lines that share less than this part of their words are not versions of each other.
const ALIKE = 0.3;
// What `shortening.py` puts in place of the text that it takes out of a long line.
const CUT = /(\[[\d,]+ characters cut\])/u;
// A quoted path is one word, or a new one would be pieced together from its neighbours.
const WORD = new RegExp(`${CUT.source}|${/`[^`\s]*\/[^`\s]*`|[\p{L}\p{N}_]+|\s+|./u.source}`, "gu");

// The pairs of places, in order, whose scores add up to the most. A score of 0 is no match.
function bestPairs(left, right, score) {
  const width = right.length + 1;
  const best = new Float64Array((left.length + 1) * width);
  for (let i = left.length - 1; i >= 0; i--) {
    for (let j = right.length - 1; j >= 0; j--) {
      const at = i * width + j;
      best[at] = Math.max(best[at + 1], best[at + width], best[at + width + 1] + score(left[i], right[j]));
    }
  }
  const pairs = [];
  for (let i = 0, j = 0; i < left.length && j < right.length; ) {
    const at = i * width + j;
    const gain = score(left[i], right[j]);
    if (gain && best[at] === best[at + width + 1] + gain) pairs.push([i++, j++]);
    else if (best[at] === best[at + width]) i++;
    else j++;
  }
  return pairs;
}

// A row is { gap }, or has a `before` and an `after`, each { number, text } or missing, and perhaps `same`.
function comparedRows(diff) {
  const rows = [];
  let [oldNumber, newNumber, removed, added] = [1, 1, [], []];
  const flush = () => {
    rows.push(...pairedLines(removed, added));
    [removed, added] = [[], []];
  };
  for (const line of diff) {
    const text = line.slice(1);
    if (line[0] === "-") removed.push({ number: oldNumber++, text });
    else if (line[0] === "+") added.push({ number: newNumber++, text });
    else if (line[0] === "\\") {
      flush();
      rows.push({ gap: text.trim() });
    } else {
      flush();
      const hunk = /^@@ -(\d+),\d+ \+(\d+),/.exec(line);
      if (hunk && rows.length) rows.push({ gap: count(hunk[1] - oldNumber, "unchanged line") });
      if (hunk) [oldNumber, newNumber] = [Number(hunk[1]), Number(hunk[2])];
      else rows.push({ same: true, before: { number: oldNumber++, text }, after: { number: newNumber++, text } });
    }
  }
  flush();
  return rows;
}

// Lines that are alike face each other, and the rest fill the rows between them.
function pairedLines(removed, added) {
  const vocabulary = ({ text }) => new Set(text.match(/[\p{L}\p{N}]+/gu));
  const likeness = (one, other) => {
    let shared = 0;
    for (const word of one) shared += other.has(word);
    const part = (2 * shared) / (one.size + other.size);
    return part >= ALIKE ? part : 0;
  };
  const anchors = bestPairs(removed.map(vocabulary), added.map(vocabulary), likeness);
  const rows = [];
  let [i, j] = [0, 0];
  for (const [oldEnd, newEnd] of [...anchors, [removed.length, added.length]]) {
    while (i < oldEnd || j < newEnd) {
      rows.push({ before: i < oldEnd && removed[i++], after: j < newEnd && added[j++] });
    }
    if (i < removed.length) rows.push({ before: removed[i++], after: added[j++] });
  }
  return rows;
}

// For each side, its text as stretches of { text, changed }.
function comparedWords(oldText, newText) {
  const sides = [oldText, newText].map((text) => text.match(WORD) ?? []);
  const [left, right] = sides;
  const shortest = Math.min(left.length, right.length);
  let [start, end] = [0, 0];
  while (start < shortest && left[start] === right[start]) start++;
  while (end < shortest - start && left.at(-1 - end) === right.at(-1 - end)) end++;
  const middles = sides.map((words) => words.slice(start, words.length - end));
  const isSmall = middles[0].length * middles[1].length <= PAIRS_MATCHED;
  const pairs = isSmall ? bestPairs(...middles, (one, other) => (one === other ? one.length : 0)) : [];
  return sides.map((words, side) => {
    const kept = new Set(pairs.map((pair) => start + pair[side]));
    const differs = (place) => place >= start && place < words.length - end && !kept.has(place);
    return stretches(words, (place) => differs(place) && !CUT.test(words[place]));
  });
}

function stretches(words, isChanged) {
  const parts = [];
  words.forEach((text, place) => {
    const changed = isChanged(place);
    // A space or a comma between two changed words would only chop the mark up.
    const isAfterGap = changed && parts.length > 1 && !parts.at(-1).changed;
    const isBridge = isAfterGap && /^[\s\p{P}]{1,2}$/u.test(parts.at(-1).text);
    const bridge = isBridge ? parts.pop().text : "";
    if (parts.at(-1)?.changed === changed) parts.at(-1).text += bridge + text;
    else parts.push({ text, changed });
  });
  return parts;
}
