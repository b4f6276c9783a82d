// A search box and a menu for each filter, above the lists that they narrow. A filter has:
//
//   key       its field in the address
//   label     the name of its menu
//   choices   the [value, text] of each option
//   keeps     a function of an item and the chosen value
//
// A list has:
//
//   items     all of its items
//   noun      what one item is called
//   plural    optional: what several are called
//   wordsOf   a function that returns the texts by which the search finds an item
//   sizeOf    optional: a function that counts items, where several may make up one

// The choice of author for the items that have no commit. Git allows no angle bracket in a name.
const NO_AUTHOR = "<none>";

function runFilter(items) {
  const present = new Set(items.map((item) => item.run));
  const names = runs.filter((run) => present.has(run)).map((run) => run.name);
  return {
    key: "run",
    label: "Run",
    choices: names.map((name) => [name, name]),
    keeps: (item, name) => item.run?.name === name,
  };
}

function authorFilter(items) {
  const authors = distinct(items.map((item) => item.commit?.author)).sort();
  const choices = authors.map((author) => [author, author]);
  if (authors.length && items.some((item) => !item.commit)) {
    choices.push([NO_AUTHOR, "Tied to no commit"]);
  }
  return {
    key: "author",
    label: "Author",
    choices,
    keeps: (item, author) => (item.commit?.author ?? NO_AUTHOR) === author,
  };
}

// Returns the texts by which the search finds a commit.
function commitWords(commit) {
  if (!commit) return [];
  return [commit.id, commit.author, commit.date.slice(0, 10), commit.subject];
}

// Returns the bar of controls, and the results. `draw` gets the items that are kept, list by list.
function filteredLists(lists, filters, draw) {
  const search = searchBox();
  const offered = filters.filter(({ key, choices }) => choices.length || address().get(key));
  const menus = new Map(offered.map((filter) => [filter, filterMenu(filter)]));
  const inputs = [search, ...menus.values()];
  const status = el("span", { role: "status" });
  const clearButton = el("button", { click: clear }, "Clear filters");
  const results = el("div.results");
  const searchTexts = new Map();

  function hasWords(list, item, words) {
    if (!words.length) return true;
    if (!searchTexts.has(item)) {
      const texts = list.wordsOf(item).flat(Infinity).filter(Boolean);
      searchTexts.set(item, texts.join("\n").toLowerCase());
    }
    return words.every((word) => searchTexts.get(item).includes(word));
  }

  function keptItems(list, words) {
    let kept = list.items;
    for (const [filter, menu] of menus) {
      if (menu.value) kept = kept.filter((item) => filter.keeps(item, menu.value));
    }
    return kept.filter((item) => hasWords(list, item, words));
  }

  function showResults() {
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const kept = lists.map((list) => keptItems(list, words));
    const isFiltered = inputs.some((input) => input.value.trim());
    clearButton.hidden = !isFiltered;
    status.textContent = describeMatches(lists, kept, isFiltered);

    if (kept.some((items) => items.length)) {
      fill(results, draw(...kept));
    } else if (lists.length === 1) {
      fill(results, emptyNotice(`No ${lists[0].noun} matches these filters.`));
    } else {
      fill(results, emptyNotice("Nothing matches these filters."));
    }
  }

  function update() {
    const fields = Object.fromEntries(inputs.map((input) => [input.name, input.value]));
    updateAddress({ ...fields, open: "" });
    savePlace({ open: [], linked: null });
    showResults();
  }

  function clear() {
    for (const input of inputs) {
      input.value = "";
    }
    update();
    search.focus();
  }

  const bar = el(
    "div.filters",
    { role: "search", input: update },
    labelled("Search", search),
    offered.map((filter) => labelled(filter.label, menus.get(filter))),
    el("p.matches", status, clearButton),
  );
  showResults();
  return [bar, results];
}

// Returns a phrase such as "5 runs, 20 files", or with a filter "1 of 5 runs, 3 of 20 files".
function describeMatches(lists, kept, isFiltered) {
  const phrases = [];
  for (const [index, list] of lists.entries()) {
    if (!list.items.length) continue;
    const sizeOf = list.sizeOf ?? ((items) => items.length);
    const total = count(sizeOf(list.items), list.noun, list.plural);
    if (isFiltered) {
      phrases.push(`${figure(sizeOf(kept[index]))} of ${total}`);
    } else {
      phrases.push(total);
    }
  }
  return phrases.join(", ");
}

function labelled(label, input) {
  return el("div.field", el("label", { for: input.id }, label), input);
}

function searchBox() {
  const search = el("input", {
    type: "search",
    name: "q",
    id: "q",
    autocomplete: "off",
    "aria-keyshortcuts": "/",
  });
  search.value = address().get("q") ?? "";
  return search;
}

function filterMenu({ key, choices }) {
  const chosen = address().get(key) ?? "";
  const allChoices = [["", "All"], ...choices];
  // A link may name what this report lacks. It must then match nothing, not everything.
  if (!allChoices.some(([value]) => value === chosen)) allChoices.push([chosen, chosen]);

  const options = allChoices.map(([value, text]) => el("option", { value }, text));
  const menu = el("select", { name: key, id: key }, options);
  menu.value = chosen;
  return menu;
}
