// The data that the command wrote, and lookups in it. No layout is computed in the page.
//
//   start   the first view, as the part of a link after the #
//   types   the number formats, by name
//   tiles   tiles in shared memory. rows[row][chunk] is [address without the swizzle, address,
//           first bank, passes that ldmatrix takes for that chunk of its eight rows]
//   forms   each has operands, and sums if it multiplies: both are indices into `values`
//   tables  of an operand in registers, [element * lanes + lane] is product << 16 | row << 8 | col;
//           of one in shared memory, the offsets of its 16-byte chunks, column by column
"use strict";

const DATA = JSON.parse(document.getElementById("data").textContent);
const WARP_SIZE = 32;
const CHUNK_BYTES = 16;
const MATRIX_ROWS = 8; // of one of ldmatrix's matrices

const range = (count) => Array.from({length: count}, (_, i) => i);

// An entry is a cell {operand, product, row, col}. In registers it also has its lane, element,
// register and lowest bit.
class Operand {
  #holders = null;

  constructor(description) {
    Object.assign(this, description);
    this.inRegisters = this.lanes > 0;
    this.perRegister = this.elements / this.registers;
  }

  held(lane, element) {
    const cell = DATA.tables[this.table][element * this.lanes + lane];
    return {
      operand: this,
      product: cell >> 16,
      row: (cell >> 8) & 255,
      col: cell & 255,
      lane,
      element,
      register: Math.floor(element / this.perRegister),
      bit: (element % this.perRegister) * this.bits,
    };
  }

  at(product, row, col) {
    if (!this.inRegisters) return {operand: this, product, row, col};
    this.#holders ??= new Map(
      range(this.lanes * this.elements).map((index) => [DATA.tables[this.table][index], index]));
    const index = this.#holders.get((product << 16) | (row << 8) | col);
    return this.held(index % this.lanes, Math.floor(index / this.lanes));
  }

  heldBy(lane) {
    return range(this.elements).map((element) => this.held(lane, element));
  }

  inRegister(lane, register) {
    return range(this.perRegister).map((i) => this.held(lane, register * this.perRegister + i));
  }

  row(product, row) {
    return range(this.cols).map((col) => this.at(product, row, col));
  }

  column(product, col) {
    return range(this.rows).map((row) => this.at(product, row, col));
  }

  // Of a cell in shared memory.
  offset(placement, {row, col}) {
    const chunksPerColumn = (this.rows * this.bits) / 8 / CHUNK_BYTES;
    const byte = Math.floor((row * this.bits) / 8);
    const chunk = col * chunksPerColumn + Math.floor(byte / CHUNK_BYTES);
    return DATA.tables[placement.table][chunk] + (byte % CHUNK_BYTES);
  }
}

// Each form by its name, with its operands by theirs: form.A, form.D, form.R.
const FORMS = new Map(DATA.forms.map((form) => {
  const operands = form.operands.map((index) => new Operand(DATA.values[index]));
  const named = Object.fromEntries(operands.map((operand) => [operand.name, operand]));
  return [form.name, {...form, ...named, operands, sums: DATA.values[form.sums]}];
}));

const elementName = ({operand, element}) => operand.name.toLowerCase() + element;
const cellName = ({operand, row, col}) => `${operand.name}[${row}][${col}]`;
const counted = (count, one, many = `${one}s`) => `${count} ${count === 1 ? one : many}`;

// Such as "0–3, 8".
function spans(numbers) {
  const runs = [];
  for (const number of [...new Set(numbers)].sort((x, y) => x - y)) {
    if (runs.at(-1)?.last === number - 1) runs.at(-1).last = number;
    else runs.push({first: number, last: number});
  }
  return runs.map(({first, last}) => (first === last ? first : `${first}–${last}`)).join(", ");
}
