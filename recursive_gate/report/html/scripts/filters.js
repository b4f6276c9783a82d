// A bar of filters over a list. A filter has a key in the address, a label, its choices and a test.

function runFilter(items) {
  const present = new Set(items.map((item) => item.run));
  return {
    key: "run",
    label: "Run",
    choices: runs.filter((run) => present.has(run)).map(({ name }) => [name, name]),
    keeps: (item, name) => item.run?.name === name,
  };
}

function authorFilter(items) {
  return {
    key: "author",
    label: "Author",
    choices: distinct(items.map((item) => item.commit?.author)).sort().map((author) => [author, author]),
    keeps: (item, author) => item.commit?.author === author,
  };
}

function commitWords(commit) {
  return commit && [commit.id, commit.author, commit.date.slice(0, 10), commit.subject];
}

// `wordsOf` gives the text that an item is found by. `draw` gets the items that pass every filter.
function filtered({ items, noun, filters, wordsOf, draw }) {
  const texts = new Map();
  const textOf = (item) => {
    if (!texts.has(item)) texts.set(item, wordsOf(item).flat(Infinity).filter(Boolean).join("\n").toLowerCase());
    return texts.get(item);
  };
  const search = el("input", { type: "search", name: "q", id: "q", autocomplete: "off", "aria-keyshortcuts": "/" });
  search.value = address().get("q") ?? "";
  const offered = filters.filter(({ key, choices }) => choices.length || address().get(key));
  const menus = offered.map(filterMenu);
  const controls = [search, ...menus];
  const status = el("span", { role: "status" });
  const results = el("div.results");

  const show = () => {
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const chosen = offered.map((filter, place) => [filter, menus[place].value]).filter(([, value]) => value);
    const kept = items.filter(
      (item) =>
        chosen.every(([filter, value]) => filter.keeps(item, value)) &&
        words.every((word) => textOf(item).includes(word)),
    );
    clear.hidden = !words.length && !chosen.length;
    status.textContent = (clear.hidden ? "" : `${figure(kept.length)} of `) + count(items.length, noun);
    fill(results, kept.length ? draw(kept) : nothing(`No ${noun} matches these filters.`));
  };
  const update = () => {
    remember({ ...Object.fromEntries(controls.map(({ name, value }) => [name, value])), open: "" });
    keepPlace({ open: [], linked: null });
    show();
  };
  const reset = () => {
    for (const control of controls) control.value = "";
    update();
    search.focus();
  };
  const clear = el("button", { click: reset }, "Clear filters");
  const field = (label, control) => el("div.field", el("label", { for: control.id }, label), control);
  const bar = el(
    "div.filters",
    { role: "search", input: update },
    field("Search", search),
    menus.map((menu, place) => field(offered[place].label, menu)),
    el("p.matches", status, clear),
  );
  show();
  return [bar, results];
}

function filterMenu({ key, choices }) {
  const chosen = address().get(key) ?? "";
  const options = [["", "All"], ...choices];
  // A link may name what this report lacks. It must then match nothing, not everything.
  if (!options.some(([value]) => value === chosen)) options.push([chosen, chosen]);
  const menu = el("select", { name: key, id: key }, options.map(([value, text]) => el("option", { value }, text)));
  menu.value = chosen;
  return menu;
}
