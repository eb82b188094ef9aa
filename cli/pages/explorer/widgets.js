// The pieces that the views are made of.
"use strict";

// el("p.muted", {id: "x"}, "text", child). An attribute that starts with "on" is a listener.
function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  if (classes.length > 0) node.className = classes.join(" ");
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value);
  }
  return fill(node, children);
}

function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

const strong = (...text) => el("b", ...text);

// `options` are [value, text] pairs, or optgroup elements.
function menu(id, label, options, chosen, onChoice = (value) => state.change({[id]: value})) {
  const select = el(
    "select", {id, onchange: () => onChoice(select.value)},
    options.map((option) => (Array.isArray(option) ? new Option(option[1], option[0]) : option)));
  select.value = chosen;
  return el("label", el("span.muted", label), select);
}

// Four neighbouring lanes share a hue, and alternate in strength.
const laneTint = (lane) => `.hue${(lane >> 2) % 8}${lane % 2 ? ".deep" : ""}`;
const indexTint = (index) => `.hue${index % 8}`;

// Classes that come and go together.
class Marks {
  #marked = [];

  add(node, name) {
    node?.classList.add(name);
    this.#marked.push([node, name]);
  }

  clear() {
    for (const [node, name] of this.#marked.splice(0)) node?.classList.remove(name);
  }
}

const ARROWS = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1]
};
const clamp = (number, count) => Math.min(Math.max(number, 0), count - 1);

// Lets a pointer or the keyboard choose among `nodes`, which lie in rows of `columns()`. The group
// is one stop for Tab. `hover` gets null when the pointer leaves.
function makeChoosable(group, nodes, columns, {hover, choose}) {
  const indices = new Map(nodes.map((node, index) => [node, index]));
  const indexAt = (event) => indices.get(event.target.closest(".cell")) ?? null;
  const keyed = (key, index) => {
    const cols = columns();
    const [row, col] = [Math.floor(index / cols), index % cols];
    if (key === "Home" || key === "End") return row * cols + (key === "End" ? cols - 1 : 0);
    if (key === "Enter" || key === " ") return index;
    if (!ARROWS[key]) return null;
    const [down, right] = ARROWS[key];
    let next = index + down * cols + right;
    while (nodes[next]?.matches(".idle, .gap")) next += down * cols + right;
    return next === clamp(next, nodes.length) ? next : index;
  };
  let cursor = null;
  group.tabIndex = 0;
  group.setAttribute("role", "application");
  group.addEventListener("pointermove", (event) => {
    if (event.pointerType === "mouse" && indexAt(event) !== null) hover(indexAt(event));
  });
  group.addEventListener("pointerleave", () => hover(null));
  group.addEventListener("click", (event) => {
    if (indexAt(event) !== null) choose((cursor = indexAt(event)));
  });
  group.addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const shown = indices.get(group.querySelector(".focus"));
    const from = nodes[cursor]?.matches(".focus") ? cursor : shown ?? cursor;
    const next = keyed(event.key, from ?? 0);
    if (next === null) return;
    event.preventDefault();
    choose((cursor = from === null ? 0 : Math.min(next, nodes.length - 1)));
    nodes[cursor].scrollIntoView({block: "nearest", inline: "nearest"});
  });
}

// Cells drop their labels as they shrink.
const densityWatcher = new ResizeObserver((changes) => {
  for (const {target, contentRect} of changes) {
    const width = contentRect.width / target.style.getPropertyValue("--cols");
    target.dataset.density = width >= 33 ? "full"
      : width >= 17                      ? "short"
      : width >= 6                       ? "bare"
                                         : "dust";
  }
});

// A figure of cells with numbered axes. `cell(row, col)` makes one; `hover` and `choose` get
// (row, col), and `hover` gets nothing when the pointer leaves.
class Grid {
  constructor({id, title, note, rows, cols, cell, hover, choose, rowLabel, colLabel}) {
    this.cols = cols;
    this.cells = range(rows * cols).map((i) => cell(Math.floor(i / cols), i % cols));
    const cells = el("div.cells", {"aria-label": `${title}, ${rows} by ${cols}`});
    for (const node of this.cells) cells.append(node);
    const axis = (name, count, label = String) =>
      el(`div.${name}`, {"aria-hidden": true}, range(count).map((i) => el("span", label(i))));
    const frame = el("div.grid", {style: `--cols: ${cols}; --rows: ${rows}`},
                     axis("across", cols, colLabel), axis("down", rows, rowLabel), cells);
    this.node =
      el("figure", {id, style: `--cols: ${cols}`},
         el("figcaption", strong(title), " ", el("span.muted", note)), el("div.scroll", frame));
    densityWatcher.observe(frame);
    const place = (index) => (index === null ? [] : [Math.floor(index / cols), index % cols]);
    makeChoosable(cells, this.cells, () => cols, {
      hover: (index) => hover(...place(index)),
      choose: (index) => choose(...place(index)),
    });
  }

  at(row, col) {
    return this.cells[row * this.cols + col];
  }
}

// What is under the pointer is shown while it is there; otherwise what was chosen.
class Spotlight {
  #hovered = "";

  constructor(chosen, show) {
    Object.assign(this, {chosen, show});
  }

  hover(subject) {
    const key = subject ? JSON.stringify({...subject, operand: subject.operand?.name}) : "";
    if (key !== this.#hovered) this.show(subject ?? this.chosen());
    this.#hovered = key;
  }

  refresh() {
    this.#hovered = "";
    this.show(this.chosen());
  }
}

const entryCell = (entry, tint) =>
  el(`div.cell${tint}`, el("b", entry.lane), el("small", elementName(entry)));

// For a view that has nothing to show of the form.
function notice(...text) {
  const link = el("a", {href: state.link({form: DEFAULT_FORM})}, DEFAULT_FORM);
  return {nodes: el("p.panel.notice", ...text, " Try ", link, "."), refresh() {}};
}
