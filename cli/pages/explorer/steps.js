// Draws a step of sums.js: its terms in binary, lined up by place value.
"use strict";

const ROUNDINGS = {
  rn: "to nearest even",
  rz: "toward zero",
  rm: "down",
  rp: "up"
};
const PLACES_BEYOND = 10; // that are drawn after the last one that counts

const power = (exponent) => ["2", el("sup", String(exponent).replace("-", "−"))];
const digitsFor = (type) => (type.bits > 32 ? 17 : 10);

// A number, with any power of two raised.
function numberNodes(number, type) {
  const [text, exponent] = formatNumber(number, digitsFor(type)).split("^");
  return [text, exponent && el("sup", exponent)];
}

function lowestPlace({magnitude, scale}) {
  return scale + bitLength(magnitude & -magnitude) - 1;
}

// The places to draw, from the highest down.
function placesOf(step, numbers) {
  const tops = numbers.map(topPlace);
  const top = Math.max(...tops, step.leading ?? -Infinity);
  if (!isFloat(step.type)) return range(top + 1).reverse();
  const counting = step.cut ?? Math.max(step.last, top - 2 * step.type.fractionBits);
  const lowest = Math.max(Math.min(...numbers.map(lowestPlace)), counting - PLACES_BEYOND);
  const bottom = Math.min(lowest, counting - 2, top - 8);
  return range(top - bottom + 1).map((i) => top - i);
}

// Ones below the place `limit` are marked as lost.
function bitRow(kind, label, number, step, places, limit = -Infinity) {
  const drawn = number.kind === "finite" && !isZero(number);
  const [top, lowest] = drawn ? [topPlace(number), lowestPlace(number)] : [-Infinity, Infinity];
  const bits = places.map((place) => {
    const edge = place === limit - 1 ? ".edge" : "";
    if (place > top || place < lowest) return el(`i${edge}`);
    const one = (number.magnitude >> BigInt(place - number.scale)) & 1n;
    return el(`i.${place < limit ? "lost" : "kept"}${one ? ".one" : ""}${edge}`, String(one));
  });
  const more = lowest < places.at(-1) ? "…" : "";
  return el(
    `div.term.${kind}`, el("span.label", label), el("span.value", numberNodes(number, step.type)),
    el("span.bits", el("i.sign", drawn && number.negative ? "−" : ""), bits, el("i.more", more)));
}

function ruler(step, places) {
  const marked = step.cut === undefined ? [places[0], step.last] : [step.leading, step.cut];
  return el("div.term.ruler", {"aria-hidden": true},
            el("span.bits", el("i"),
               places.map((place) => el("i", marked.includes(place) && el("span", power(place)))),
               el("i")));
}

function describeCut({terms, leading, cut}) {
  const losers = terms.filter(({value}) => !areEqual(roundAt(value, cut, "rz"), value)).length;
  return [
    el("li", strong("Align. "), "The leading exponent is that of ", power(leading), "."),
    el("li", strong("Truncate. "), `Each term keeps ${leading - cut} places below it, down to `,
       power(cut),
       losers ? [": ", el("span.loss", `${counted(losers, "term loses", "terms lose")} bits`), "."]
              : ": nothing is lost."),
  ];
}

function describeStep(step, result) {
  const {type, sum, rounding} = step;
  const changed = !areEqual(sum, result);
  if (sum.kind !== "finite") return el("li", "An infinity or a NaN among the terms decides it.");
  if (!isFloat(type)) {
    return el("li",
              changed ? el("span.loss", `The sum does not fit in ${type.name}.`)
                      : `The sum fits in ${type.name}.`);
  }
  return [
    step.cut !== undefined && describeCut(step),
    el("li", strong("Round. "), `The sum goes ${ROUNDINGS[rounding]}, to ${type.name}: `,
       changed ? el("span.loss", "that changes it") : "it fits as it is", "."),
  ];
}

function stepPanel(step) {
  const result = decode(step.type, step.bits);
  const terms = step.terms.filter(({value}) => !isZero(value));
  const numbers = [...terms.map(({value}) => value), step.sum, result].filter(
    (number) => number.kind === "finite" && !isZero(number));
  const places = numbers.length > 0 && step.sum.kind === "finite" ? placesOf(step, numbers) : [];
  const last = isZero(step.sum) ? undefined : step.last;
  return el(
    "section.panel.step", el("h2", step.title), el("ul", describeStep(step, result)),
    el("div.scroll",
       el("div.terms", {style: `--places: ${places.length + 2}`},
          isFloat(step.type) && ruler(step, places),
          terms.map(({label, value}) => bitRow("input", label, value, step, places, step.cut)),
          bitRow("sum", "sum", step.sum, step, places, last),
          bitRow("result", `as ${step.type.name}`, result, step, places))));
}
