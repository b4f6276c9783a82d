// Builds elements. A string always becomes a text node, never markup.

const DOT = " \u00b7 ";

// Returns a new element. `name` is a tag with its classes, such as "span.badge.error".
// The first argument after it may be an object of attributes. A function in it is a listener.
function el(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);

  if (children[0]?.constructor === Object) {
    const attributes = children.shift();
    for (const [key, value] of Object.entries(attributes)) {
      if (typeof value === "function") {
        node.addEventListener(key, value);
      } else if (value !== null) {
        node.setAttribute(key, value);
      }
    }
  }
  return fill(node, children);
}

// Replaces the node's children, and returns the node.
// Whatever is falsy is left out, so that a child can be written as `condition && child`.
function fill(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity)) {
    if (child) node.append(child);
  }
  return node;
}

// Returns the parts that are not falsy, with a separator between each two.
function joined(parts, separator = DOT) {
  const children = [];
  for (const part of parts.filter(Boolean)) {
    if (children.length) children.push(separator);
    children.push(part);
  }
  return children;
}

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";
const RING = "M8 1.5a6.5 6.5 0 1 0 0 13a6.5 6.5 0 0 0 0-13z";
const ICONS = {
  ok: `${RING}M5.2 8.2l2 2 3.6-4`,
  error: "M5.3 1.5h5.4l3.8 3.8v5.4l-3.8 3.8H5.3l-3.8-3.8V5.3zM5.8 5.8l4.4 4.4M10.2 5.8l-4.4 4.4",
  warning: "M8 1.8l6.7 12H1.3zM8 6.4v3.2M8 11.7v.1",
  waived: "M8 1.2L14.8 8 8 14.8 1.2 8zM5.6 8h4.8",
  past: `${RING}M8 4.6V8l2.3 1.5`,
  skipped: `${RING}M3.5 12.5l9-9`,
  lock: "M3.5 7h9v7h-9zM5.5 7V4.5a2.5 2.5 0 0 1 5 0V7",
  draft: "M2.5 13.5l.7-3 7.8-7.8 2.3 2.3-7.8 7.8z",
  addendum: "M3.5 1.8h6l3 3v9.4h-9zM8 6.5v5M5.5 9h5",
  repair: "M2.5 2.5v4h4M2.8 6.3A5.6 5.6 0 1 1 2.7 9.5",
  move: "M2 8h11.5M9.5 4l4 4-4 4",
  code: "M5.5 4.5L2 8l3.5 3.5M10.5 4.5L14 8l-3.5 3.5",
  theme: `${RING}M8 1.5v13M10.3 2.2v11.6M12.5 3.6v8.8`,
};

function icon(name) {
  const path = document.createElementNS(SVG_NAMESPACE, "path");
  path.setAttribute("d", ICONS[name]);

  const picture = document.createElementNS(SVG_NAMESPACE, "svg");
  picture.setAttribute("viewBox", "0 0 16 16");
  picture.setAttribute("aria-hidden", "true");
  return fill(picture, path);
}

// Returns a number as text, such as "1,250".
function figure(number) {
  return number.toLocaleString("en");
}

// Returns a phrase such as "1 run" or "3 runs".
function count(number, singular, plural = `${singular}s`) {
  if (number === 1) return `1 ${singular}`;
  return `${figure(number)} ${plural}`;
}

function capitalized(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
