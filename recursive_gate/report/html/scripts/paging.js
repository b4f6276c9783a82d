// Long lists and tables, which are drawn a part at a time.

const PAGE_SIZE = 100;
// A button is not worth it for so few more items.
const MAX_EXTRA_ITEMS = 2;

// Returns a list with the first `firstCount` items, and the buttons that draw the rest.
function pagedList(name, items, firstCount, drawItem, owner) {
  const list = el(name);
  const drawListItem = (item) => el("li", drawItem(item));
  return [list, pager(list, items, firstCount, drawListItem, owner)];
}

// The same for a table. `cellsOf` returns an item's cells, one for each heading.
function pagedTable(headings, items, firstCount, cellsOf) {
  const headingCells = headings.map((heading) => el("th", { scope: "col" }, heading));
  const body = el("tbody");
  const table = el("table.rows", el("thead", el("tr", headingCells)), body);

  function drawRow(item) {
    const cells = cellsOf(item).map((cell) => el("td", cell));
    return el("tr", cells);
  }
  return el("div.panel", table, pager(body, items, firstCount, drawRow));
}

// Draws the first items into `list`, and returns the buttons that draw the rest.
// After Back or a reload, it draws as many as before. For that, a list is identified by its length,
// its first item and `owner`, which is any text that tells it from similar lists.
function pager(list, items, firstCount, drawItem, owner = "") {
  const buttons = el("p.pager");
  let shown = 0;

  // Draws more items, and returns the first of them.
  function show(more) {
    const nodes = items.slice(shown, shown + more).map(drawItem);
    for (const node of nodes) {
      list.append(node);
    }
    shown += nodes.length;
    drawButtons();
    return nodes[0];
  }

  function drawButtons() {
    const left = items.length - shown;
    if (!left) {
      fill(buttons);
      return;
    }
    fill(
      buttons,
      `${figure(shown)} of ${figure(items.length)} shown`,
      left > PAGE_SIZE && moreButton(`Show ${PAGE_SIZE} more`, PAGE_SIZE),
      moreButton("Show all", left),
    );
  }

  function moreButton(label, more) {
    function click() {
      const firstNew = show(more);
      savePlace({ shown: { ...readersPlace().shown, [key]: shown } });
      // The button that had the focus is gone, so the keyboard carries on from the first new item.
      firstNew.tabIndex = -1;
      firstNew.focus({ preventScroll: true });
    }
    return el("button", { click }, label);
  }

  if (items.length <= firstCount + MAX_EXTRA_ITEMS) {
    show(items.length);
  } else {
    show(firstCount);
  }

  const key = [owner, items.length, list.firstChild?.textContent.slice(0, 120)].join(" ");
  const shownBefore = readersPlace().shown?.[key] ?? 0;
  if (shownBefore > shown) show(shownBefore - shown);
  return buttons;
}
