// All that the reader chooses lives in the address, after the #, so that every view has a link.
// Anyone can edit that: a value that makes no sense counts as absent.
"use strict";

const DEFAULT_FORM = "m16n8k16.f16";
const SELECTION_KEYS = ["lane", "register", "element", "product", "row", "col"];
const NO_SELECTION = Object.fromEntries(SELECTION_KEYS.map((key) => [key, null]));

const state = {
  values: new URLSearchParams(),
  pendingWrite: 0,

  read() {
    clearTimeout(this.pendingWrite);
    this.values = new URLSearchParams(location.hash.slice(1) || DATA.start);
  },

  text(key) {
    return this.values.get(key);
  },

  // A whole number below `limit`, or null.
  index(key, limit) {
    const text = this.text(key) ?? "";
    return /^\d+$/.test(text) && Number(text) < limit ? Number(text) : null;
  },

  // One of `options`, or else the first.
  choice(key, options) {
    return options.find((option) => String(option) === this.text(key)) ?? options[0];
  },

  get form() {
    return FORMS.get(this.text("form")?.toLowerCase()) ?? FORMS.get(DEFAULT_FORM);
  },

  // The link to this view after some changes, of which null removes a key.
  link(changes = {}) {
    const values = new URLSearchParams({view: "fragments", form: this.form.name});
    for (const [key, value] of [...this.values, ...Object.entries(changes)]) {
      if (value === null || value === undefined) values.delete(key);
      else values.set(key, value);
    }
    return `#${values}`;
  },

  // Browsers limit how often an address may change, and a held key would reach that limit.
  update(changes, event = "statechange") {
    const link = this.link(changes);
    this.values = new URLSearchParams(link.slice(1));
    clearTimeout(this.pendingWrite);
    this.pendingWrite = setTimeout(() => history.replaceState(null, "", link), 100);
    document.dispatchEvent(new Event(event));
  },

  // For a change that needs the view built anew.
  change(changes) {
    this.update(changes, "viewchange");
  },

  // The cell that the link names in an operand, by row and column or by lane and element.
  entry(operand) {
    const [row, col] = [this.index("row", operand.rows), this.index("col", operand.cols)];
    if (row !== null && col !== null) {
      return operand.at(this.index("product", operand.products) ?? 0, row, col);
    }
    const lane = this.index("lane", operand.lanes);
    const element = this.index("element", operand.elements);
    return lane !== null && element !== null ? operand.held(lane, element) : null;
  },

  selectEntry({operand, product, row, col}) {
    this.update({...NO_SELECTION, operand: operand.name, product: product || null, row, col});
  },
};
