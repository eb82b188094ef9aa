// One output of a form, step by step. docs/tensor-cores.md has the rules; their parameters come
// from the emulator, and a test holds the results against a GPU's.
//
// A step adds `terms`, each {label, value}, to `sum`, and gives `bits` of `type`. In a tensor
// core's block the terms are first cut at the place `cut`, below the exponent `leading`. `last` is
// the result's last place.
"use strict";

const term = (label, value) => ({label, value});
const resultOf = (step, label) => term(label, decode(step.type, step.bits));

function fusedBlock(title, rules, type, terms) {
  const values = terms.map(({value}) => value);
  const step = {title, terms, type, rounding: rules.rounding, sum: addExactly(values)};
  if (step.sum.kind !== "finite") return {...step, bits: encode(type, step.sum)};
  const leading = Math.max(rules.floor, ...values.filter((v) => !isZero(v)).map((v) => v.exponent));
  const cut = leading - rules.keptBits;
  const sum = addExactly(values.map((value) => roundAt(value, cut, "rz")));
  const cleared = BigInt(rules.clearedBits);
  const bits = (encode(type, sum, rules.rounding) >> cleared) << cleared;
  const last = lastPlace(type, sum) + rules.clearedBits;
  return {...step, leading, cut, sum, last, bits: isZero(decode(type, bits)) ? 0n : bits};
}

function ieeeSum(title, type, terms, rounding = "rn") {
  const sum = addExactly(terms.map(({value}) => value), rounding);
  const saturates = rounding !== "rn" && rounding !== (sum.negative ? "rm" : "rp");
  const bits = encode(type, sum, rounding, saturates);
  return {title, terms, type, rounding, sum, last: lastPlace(type, sum), bits};
}

// Each block's result is the next one's addend.
function chainBlocks(rules, type, products, size, addend) {
  const steps = [];
  for (let first = 0; first < products.length; first += size) {
    const title = size < products.length ? `Block ${steps.length + 1}` : "One block";
    steps.push(fusedBlock(title, rules, type, [addend, ...products.slice(first, first + size)]));
    addend = resultOf(steps.at(-1), `block ${steps.length}`);
  }
  return steps;
}

const productsOf = (a, b) => a.map((x, k) => term(`a[${k}]·b[${k}]`, multiply(x, b[k])));

function fusedSum({rules, type, products, c}) {
  return chainBlocks(rules, type, products, rules.block, c);
}

function widenedSum({rules, type, a, b, c}) {
  const widen = (number) => decode(DATA.types.f16, encode(DATA.types.f16, number));
  const products = productsOf(a.map(widen), b.map(widen));
  const steps = chainBlocks(rules, type, rules.order.map((k) => products[k]), products.length / 2,
                            term("zero", decode(type, 0n)));
  return [...steps, ieeeSum("An ordinary addition", type, [c, resultOf(steps.at(-1), "block 2")])];
}

// m8n8k4 with f16 factors: a chain for an f32 result, and two pairs for an f16.
function addedSum({type, products, c}) {
  const steps = [];
  const add = (terms, into = DATA.types.f32) => {
    steps.push(ieeeSum(`Step ${steps.length + 1}`, into, terms));
    return resultOf(steps.at(-1), `step ${steps.length}`);
  };
  if (type === DATA.types.f32) {
    add(
      [c, products.reduce((sum, product) => add([sum, product]), term("zero", decode(type, 0n)))]);
  } else {
    const half = add([c, add(products.slice(0, 2))]);
    add([add([half, add(products.slice(2))])], type);
  }
  return steps;
}

// A NaN of B wins over the sum's, and that over A's. It keeps its payload.
function fmaSum({rules, type, products, c, stored}) {
  const quiet = 1n << BigInt(type.fractionBits - 1);
  const invalid = encode(type, special("inf", true)) | quiet;
  let [addend, bits] = [c, stored.c];
  return products.map((product, k) => {
    const step = ieeeSum(`Fused multiply-add ${k + 1}`, type, [addend, product], rules.rounding);
    if (step.sum.kind === "nan") {
      const nan = [stored.b[k], bits, stored.a[k]].find((x) => decode(type, x).kind === "nan");
      step.bits = (nan ?? invalid) | quiet;
    }
    [addend, bits] = [resultOf(step, `step ${k + 1}`), step.bits];
    return step;
  });
}

function integerSum({rules, type, products, c}) {
  const terms = [c, ...products];
  const sum = addExactly(terms.map(({value}) => value));
  const [least, most] = integerLimits(type);
  const clamped = signed(sum) < least ? least : signed(sum) > most ? most : signed(sum);
  const bits = BigInt.asUintN(type.bits, rules.kind === "saturating" ? clamped : signed(sum));
  return [{title: "An exact sum", terms, type, sum, bits}];
}

function countedSum(inputs) {
  const {rules, stored: {a, b}} = inputs;
  const ones = a.filter((bit, k) => (rules.kind === "and" ? bit & b[k] : bit ^ b[k])).length;
  const products = [term(`popc(a ${rules.kind} b)`, fromSigned(BigInt(ones)))];
  return integerSum({...inputs, products});
}

const SUMS = {
  fused: fusedSum,
  widened: widenedSum,
  added: addedSum,
  fma: fmaSum,
  wrapping: integerSum,
  saturating: integerSum,
  and: countedSum,
  xor: countedSum,
};

const typeOf = (operand) => DATA.types[operand.type];

// `stored` has the bits of a row of A, a column of B, and C: {a, b, c}.
function dotProduct(form, rules, stored) {
  const a = stored.a.map((bits) => decode(typeOf(form.A), bits));
  const b = stored.b.map((bits) => decode(typeOf(form.B), bits));
  const c = term("C", decode(typeOf(form.C), stored.c));
  const inputs = {rules, type: typeOf(form.D), a, b, c, products: productsOf(a, b), stored};
  const steps = SUMS[rules.kind](inputs);
  return {steps, bits: steps.at(-1).bits, terms: [c, ...inputs.products]};
}
