// Exact numbers, and their encodings in the types of DATA.types.
//
// A number is {kind, negative, magnitude, scale}: if its kind is "finite" and not "inf" or "nan",
// it is worth magnitude × 2^scale. Magnitudes and bit patterns are BigInts. One that was decoded
// also has its format's exponent.
"use strict";

const finite = (negative, magnitude, scale) => ({kind: "finite", negative, magnitude, scale});
const special = (kind, negative = false) => ({kind, negative, magnitude: 1n, scale: 0});
const isZero = (number) => number.magnitude === 0n;
const bitLength = (magnitude) => (magnitude === 0n ? 0 : magnitude.toString(2).length);
const topPlace = ({magnitude, scale}) => scale + bitLength(magnitude) - 1;
const signed = ({negative, magnitude}) => (negative ? -magnitude : magnitude);
const fromSigned = (value, scale = 0) => finite(value < 0n, value < 0n ? -value : value, scale);
const isFloat = (type) => type.fractionBits !== undefined;

// A format fills its element from the top: a tf32 ignores its 13 low bits.
const unusedBits = (type) => BigInt(type.bits - type.width);
const signBit = (type) => 1n << BigInt(type.width - 1);

function decode(type, stored) {
  if (!isFloat(type)) return fromSigned(type.signed ? BigInt.asIntN(type.bits, stored) : stored);
  const bits = stored >> unusedBits(type);
  const negative = bits >= signBit(type);
  const rest = bits & (signBit(type) - 1n);
  const excess = rest - BigInt(type.maxFinite);
  if (excess > 0n) return special(type.hasInfinity && excess === 1n ? "inf" : "nan", negative);
  const aboveLeast = Math.max(Number(rest >> BigInt(type.fractionBits)) - 1, 0);
  const exponent = type.minExponent + aboveLeast;
  const significand = rest - (BigInt(aboveLeast) << BigInt(type.fractionBits));
  return {...finite(negative, significand, exponent - type.fractionBits), exponent};
}

// To a multiple of 2^place, in one of PTX's modes: rn, rz, rm or rp.
function roundAt(number, place, mode) {
  const {negative, magnitude, scale} = number;
  const count = BigInt(place - scale);
  const kept = magnitude >> count;
  if (count <= 0n) return finite(negative, kept, place);
  const [rest, half] = [magnitude - (kept << count), 1n << (count - 1n)];
  const outward = mode === "rn" ? rest > half || (rest === half && kept % 2n === 1n)
                                : rest > 0n && mode === (negative ? "rm" : "rp");
  return finite(negative, kept + BigInt(outward), place);
}

const lastPlace = (type, number) =>
  Math.max(isZero(number) ? -Infinity : topPlace(number), type.minExponent) - type.fractionBits;

// What is too large becomes infinite, unless `saturates`. Every NaN becomes the GPU's.
function encode(type, number, mode = "rn", saturates = false) {
  const [sign, largest] = [number.negative ? signBit(type) : 0n, BigInt(type.maxFinite)];
  if (number.kind === "nan") return (signBit(type) - 1n) << unusedBits(type);
  let bits = largest + 1n;
  if (number.kind === "finite") {
    const place = lastPlace(type, number);
    const aboveLeast = BigInt(place + type.fractionBits - type.minExponent);
    bits = (aboveLeast << BigInt(type.fractionBits)) + roundAt(number, place, mode).magnitude;
    if (bits > largest) bits = saturates ? largest : largest + 1n;
  }
  return (sign | bits) << unusedBits(type);
}

// A product is not normalised: its exponent is the sum of its factors'.
function multiply(x, y) {
  const negative = x.negative !== y.negative;
  if (x.kind === "nan" || y.kind === "nan") return special("nan");
  if (x.kind === "inf" || y.kind === "inf") {
    return isZero(x) || isZero(y) ? special("nan") : special("inf", negative);
  }
  const product = finite(negative, x.magnitude * y.magnitude, x.scale + y.scale);
  return {...product, exponent: x.exponent + y.exponent};
}

// The sign of a zero sum is IEEE 754's, which depends on the rounding mode.
function addExactly(numbers, mode = "rn") {
  const signs = new Set(numbers.filter((n) => n.kind === "inf").map((n) => n.negative));
  if (signs.size > 1 || numbers.some((n) => n.kind === "nan")) return special("nan");
  if (signs.size === 1) return special("inf", signs.has(true));
  const scale = Math.min(...numbers.map((n) => n.scale));
  const total = numbers.reduce((sum, n) => sum + (signed(n) << BigInt(n.scale - scale)), 0n);
  if (total !== 0n) return fromSigned(total, scale);
  return finite(numbers[mode === "rm" ? "some" : "every"]((n) => n.negative), 0n, scale);
}

const subtract = (x, y) => addExactly([x, {...y, negative: !y.negative}]);

function areEqual(x, y) {
  if (x.kind === "finite" && y.kind === "finite") return isZero(subtract(x, y));
  return x.kind === y.kind && (x.kind === "nan" || x.negative === y.negative);
}

// Reading what the user types

// A decimal that no binary fraction equals keeps enough bits, and a sticky one, to round rightly.
function parseNumber(text) {
  const [, sign, rest] = /^([-+]?)(.*)$/.exec(text);
  const negative = sign === "-";
  if (/^(inf(inity)?|nan)$/.test(rest)) return special(rest.slice(0, 3), negative);
  const parts = /^(?=\.?\d)(\d*)\.?(\d*)(?:e([-+]?\d{1,3}))?(?:\*2\^([-+]?\d{1,4}))?$/.exec(
    rest.replace(/^2\^/, "1*2^"));
  if (!parts) throw new RangeError(`“${text}” is not a number.`);
  const [, whole, fraction, tens = 0, twos = 0] = parts;
  const [digits, power] = [BigInt(whole + fraction), Number(tens) - fraction.length];
  if (power >= 0) return finite(negative, digits * 10n ** BigInt(power), Number(twos));
  const divisor = 10n ** BigInt(-power);
  const extra = bitLength(divisor) + 64;
  const raised = digits << BigInt(extra);
  return finite(negative, (raised / divisor) | BigInt(raised % divisor > 0n), Number(twos) - extra);
}

function integerLimits({bits, signed: hasSign}) {
  const least = hasSign ? -(1n << BigInt(bits - 1)) : 0n;
  return [least, least + (1n << BigInt(bits)) - 1n];
}

function parseInteger(type, text) {
  const [least, most] = integerLimits(type);
  if (!/^[-+]?\d+$/.test(text) || BigInt(text) < least || BigInt(text) > most) {
    throw new RangeError(`“${text}” is no ${type.name}: they run from ${least} to ${most}.`);
  }
  return BigInt.asUintN(type.bits, BigInt(text));
}

// Returns the bits, and whether they hold just what was typed. A tf32 is typed as a float.
function parseElement(type, typed) {
  const text = typed.toLowerCase().replaceAll("−", "-").replace("×", "*");
  if (/^0x[0-9a-f]+$/.test(text)) {
    if (bitLength(BigInt(text)) <= type.bits) return {bits: BigInt(text), exact: true};
    throw new RangeError(
      `“${typed}” has more than the ${counted(type.bits, "bit")} of ${type.name}.`);
  }
  if (!isFloat(type)) return {bits: parseInteger(type, text), exact: true};
  const number = parseNumber(text);
  const bits =
    encode(type.width < type.bits ? DATA.types.f32 : type, number, "rn", !type.hasInfinity);
  return {bits, exact: areEqual(decode(type, bits), number)};
}

// Writing

const hex = (type, bits) => `0x${bits.toString(16).padStart(Math.ceil(type.bits / 4), "0")}`;

function formatNumber(number, digits = 10) {
  const sign = number.negative ? "−" : "";
  if (number.kind !== "finite") return number.kind === "nan" ? "NaN" : `${sign}∞`;
  if (isZero(number)) return `${sign}0`;
  const top = topPlace(number);
  const significand = Number(roundAt(number, top - 52, "rn").magnitude) / 2 ** 52;
  const decimal = (value) => String(Number(value.toPrecision(digits))).replace("-", "−");
  const power = `2^${String(top).replace("-", "−")}`;
  if (significand === 1 && (top < -9 || top > 32)) return sign + power;
  if (Math.abs(top) > 1000) return `${sign}${decimal(significand)}×${power}`;
  return sign + decimal(significand * 2 ** top);
}
