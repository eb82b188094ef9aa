// Typed values, and what a form makes of them.
"use strict";

const METHODS = {
  fused: ({block}, k) => `The tensor core adds C and ${Math.min(block, k)} exact products at ` +
    "once, but first cuts each at a common last place. No loop over floats does that.",
  widened: () => "Hopper has no fp8 mma.sync of its own. The factors become f16, go through the " +
    "tensor core as two blocks, and C is added last.",
  added: () => "No tensor core runs this form: it is ordinary f32 arithmetic.",
  fma: () => "One IEEE fused multiply-add for each k, in order.",
  wrapping: () => "The sum is exact, and wraps.",
  saturating: () => "The sum is exact, and only the whole of it is clamped.",
  and: () => "It counts the places where both bits are set.",
  xor: () => "It counts the places where the bits differ.",
};

// Two factors whose product is 2^exponent, times `lead`.
const split =
  (exponent, lead = "") => [`${lead}2^${Math.ceil(exponent / 2)}`, `2^${Math.floor(exponent / 2)}`];
const repeated = (text, count) => Array(count).fill(text).join(" ");

// 128 × 128 = 2^14 leads these sums, so that even e4m3 can hold their factors.
function floatExamples(form, rules) {
  const {fractionBits} = typeOf(form.D);
  const precision = fractionBits - (rules.clearedBits ?? 0);
  const cut = 14 - (rules.keptBits ?? precision);
  const gap = "0 ".repeat((rules.order?.[2] ?? 2) - 2); // keeps three products in one block
  const cancelling = ([a, b]) => ({a: `128 -128 ${gap}${a}`, b: `128 128 ${gap}${b}`, c: "0"});
  const onLarge = ([a, b], count) => ({a: repeated(a, count), b: repeated(b, count), c: "16384"});
  return {
    "Everyday values": {a: "3.14 0.013 -1.7 0.021", b: "27.2 0.09 0.33 -0.017", c: "0.1"},
    "Just kept": cancelling(split(cut)),
    "Just lost": cancelling(split(cut - 1)),
    "Many small terms": onLarge(split(cut - 1), form.A.cols),
    "Three quarters of a last place": onLarge(split(14 - precision - 1, "1.5*"), 1),
  };
}

function integerExamples(form) {
  const most = (operand) => repeated(integerLimits(typeOf(operand))[1], 4);
  return {
    "Everyday values": form.A.bits === 1 ? {a: "1 1 0 1 0 1", b: "1 0 0 1 1 1", c: "5"}
                                         : {a: "3 1 7 2", b: "5 6 2 7", c: "-20"},
    "Overflow": {a: most(form.A), b: `0 ${most(form.B)}`, c: "2147483647"},
  };
}

class DotView {
  static of(form) {
    return form.sums ? new DotView(form) : notice(`${form.name} only moves data.`);
  }

  constructor(form) {
    this.form = form;
    this.rules = form.sums.find(({target}) => target === state.text("target")) ?? form.sums[0];
    this.examples =
      isFloat(typeOf(form.D)) ? floatExamples(form, this.rules) : integerExamples(form);
    const k = form.A.cols;
    this.fields = [
      this.field("a", "Row of A", typeOf(form.A), k),
      this.field("b", "Column of B", typeOf(form.B), k),
      this.field("c", "C", typeOf(form.C), 1),
    ];
    this.outcome = el("section.panel", {id: "outcome", "aria-live": "polite"});
    this.steps = el("div.stack", {id: "steps"});
    const targets = form.sums.map(
      ({target, measured}) => [target, target + (measured ? "" : " (published, not measured)")]);
    this.nodes = [
      el("div.bar", el("code.spelling", form.spelling),
         menu("target", "Target", targets, this.rules.target)),
      el("div.workbench", el("div.stack", this.inputPanel(), this.outcome), this.steps),
    ];
  }

  field(key, title, type, count) {
    const note = el("small", {id: `${key}-note`});
    const input = el("input", {
      id: key,
      spellcheck: false,
      autocomplete: "off",
      autocapitalize: "off",
      "aria-describedby": note.id,
      oninput: () => state.update(this.typed()),
    });
    input.value = state.text(key) ?? Object.values(this.examples)[0][key];
    const hint = el("span.muted",
                    count > 1 ? ` up to ${count} ${type.name}; the rest are 0` : ` ${type.name}`);
    return {
      key,
      type,
      count,
      input,
      note,
      node: el("label.field", el("span", strong(title), hint), input, note)
    };
  }

  typed() {
    return Object.fromEntries(this.fields.map(({key, input}) => [key, input.value]));
  }

  inputPanel() {
    const examples =
      Object.entries(this.examples)
        .map(([name, values]) => el(
               "button",
               {id: name.toLowerCase().replaceAll(" ", "-"), onclick: () => state.change(values)},
               name));
    const forms =
      isFloat(typeOf(this.form.A)) ? "0.1, 1e-3, 2^-25, 3*2^-9, inf, nan" : "whole numbers";
    return el("section.panel", el("p", METHODS[this.rules.kind](this.rules, this.form.A.cols)),
              this.fields.map(({node}) => node), el("p.muted", `Type ${forms}, or bits after 0x.`),
              el("div.examples", examples));
  }

  // The field's bits, or null if it says why not.
  read({type, count, input, note}) {
    const words = input.value.split(/[\s,]+/).filter(Boolean);
    try {
      if (words.length > count)
        throw new RangeError(`There is room for ${counted(count, "value")}.`);
      const elements = words.map((word) => ({word, ...parseElement(type, word)}));
      const rounded =
        elements.filter(({exact}) => !exact)
          .map(({word, bits}) =>
                 `${word} → ${formatNumber(decode(type, bits), type.bits > 32 ? 17 : 9)}`);
      const noted = type.bits > 32 ? [] : [...new Set(rounded)];
      note.textContent = noted.length ? `As ${type.name}: ${noted.join(", ")}` : "";
      input.setAttribute("aria-invalid", false);
      return range(count).map((k) => elements[k]?.bits ?? 0n);
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      note.textContent = error.message;
      input.setAttribute("aria-invalid", true);
      return null;
    }
  }

  // The result, beside what other ways of adding the same terms give.
  comparison({bits, terms}) {
    const type = typeOf(this.form.D);
    const row = (id, name, encoded) => el(
      `tr${encoded === bits ? "" : ".differs"}`, {id}, el("th", name),
      el("td", numberNodes(decode(type, encoded), type)), el("td", el("code", hex(type, encoded))));
    const own = row("result", this.rules.target, bits);
    if (!isFloat(type)) return el("table", own);
    const values = terms.map(({value}) => value);
    const looped =
      values.reduce((sum, value) => decode(type, encode(type, addExactly([sum, value]))));
    return el("table", own, row("looped", "A loop of fma", encode(type, looped)),
              row("nearest", "Exact, rounded once", encode(type, addExactly(values))));
  }

  refresh() {
    const [a, b, c] = this.fields.map((field) => this.read(field));
    if (!a || !b || !c) {
      fill(this.outcome, el("p.muted", "Mend the marked field to see the sum."));
      fill(this.steps);
      return;
    }
    const product = dotProduct(this.form, this.rules, {a, b, c: c[0]});
    const addsNothing = ({terms}) =>
      terms.length > 1 && terms.slice(1).every(({value}) => isZero(value));
    const telling = product.steps.filter((step) => !addsNothing(step));
    fill(this.outcome, el("h2", "D"), el("div.scroll", this.comparison(product)));
    fill(
      this.steps, (telling.length ? telling : product.steps.slice(-1)).map(stepPanel),
      el("p.muted", "Each row is a magnitude in binary. Struck bits, right of a line, are lost. ",
         "Zero terms are left out."));
  }
}
