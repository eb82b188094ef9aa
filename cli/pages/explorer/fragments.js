// Which lane holds which cell. A subject is a lane {lane}, one of its registers
// {lane, operand, register}, or an entry.
"use strict";

const isEntry = (subject) => subject.row !== undefined;
const capitalised = (word) => word[0].toUpperCase() + word.slice(1);

class FragmentsView {
  constructor(form) {
    this.form = form;
    this.unit = form.family === "wgmma" ? "thread" : "lane";
    this.lanes = form.operands[0].lanes;
    this.operands = form.operands.filter((operand) => operand !== form.C || this.showsC());
    this.placement = form.B?.placements?.find((p) => p.swizzle === state.index("swizzle", 256)) ??
      form.B?.placements?.[0];
    this.marks = new Marks();
    this.spotlight = new Spotlight(() => this.chosen(), (subject) => this.show(subject));
    this.panes = [];
    this.readout = el("p.readout", {id: "readout", "aria-live": "polite"});
    this.registers = el("div", {id: "registers"});
    this.matrices = el(`section.panel${state.text("zoom") === "large" ? ".large" : ""}`,
                       range(form.operands[0].products).map((product) => this.product(product)));
    this.nodes = [
      el("div.bar", el("code.spelling", form.spelling), this.controls()),
      el("section.panel", this.laneStrip(), this.readout),
      this.matrices,
      el("section.panel", this.registers),
    ];
  }

  showsC() {
    return this.form.C.type !== this.form.D.type;
  }

  controls() {
    const colours = [["lane", this.unit], ["register", "register"]];
    const swizzles =
      this.form.B?.placements?.map(({swizzle}) => [swizzle, swizzle ? `${swizzle} bytes` : "none"]);
    return [
      menu("colour", "Colour by", colours, state.choice("colour", ["lane", "register"])),
      menu("zoom", "Cells", [["fit", "fit the page"], ["large", "keep their labels"]],
           state.choice("zoom", ["fit", "large"])),
      swizzles && menu("swizzle", "B's swizzle", swizzles, this.placement.swizzle),
    ];
  }

  laneStrip() {
    this.laneCells = range(this.lanes).map((lane) => el(`div.cell${laneTint(lane)}`, strong(lane)));
    const strip = el("div.lanes", {id: "lanes", "aria-label": `${this.unit}s`}, this.laneCells);
    const columns = () => getComputedStyle(strip).gridTemplateColumns.split(" ").length;
    makeChoosable(strip, this.laneCells, columns, {
      hover: (lane) => this.spotlight.hover(lane === null ? null : {lane}),
      choose: (lane) => this.choose({lane}),
    });
    return strip;
  }

  product(product) {
    const {A, D, R, family} = this.form;
    if (R) {
      return el("div.matrices", range(R.rows / MATRIX_ROWS).map((matrix) => {
        const top = matrix * MATRIX_ROWS;
        const note = `addressed by lanes ${top}–${top + MATRIX_ROWS - 1}`;
        return this.pane(R, {product, top, rows: MATRIX_ROWS, title: `Matrix ${matrix}`, note});
      }));
    }
    const titles = family === "movmatrix"
      ? {A: "Before (A)", D: "After (D)"}
      : {D: this.operands.includes(this.form.C) ? "D" : "C and D"};
    return [
      D.products > 1 && el("h2", `Product ${product}`),
      el(`div.matrices.${family}`, {style: `--shares: ${Math.min(A.cols, 32)}fr ${D.cols}fr`},
         this.operands.map((operand) => this.pane(operand, {
           product,
           top: 0,
           rows: operand.rows,
           title: titles[operand.name] ?? operand.name,
           note: this.describeOperand(operand),
         }))),
    ];
  }

  describeOperand({name, rows, cols, type, inRegisters}) {
    const axes = this.form.sums ? {A: " (m × k)", B: " (k × n)"}[name] ?? " (m × n)" : "";
    const storage = inRegisters ? "" : ", byte offsets in shared memory";
    return `${rows} × ${cols}${axes}, ${type}${storage}`;
  }

  pane(operand, {product, top, rows, title, note}) {
    const entry = (row, col) => (row === undefined ? null : operand.at(product, top + row, col));
    const grid = new Grid({
      id: `grid-${operand.name}${product + top / MATRIX_ROWS || ""}`,
      title,
      note,
      rows,
      cols: operand.cols,
      rowLabel: (row) => top + row,
      cell: (row, col) => this.cell(entry(row, col)),
      hover: (row, col) => this.spotlight.hover(entry(row, col)),
      choose: (row, col) => this.choose(entry(row, col)),
    });
    this.panes.push({operand, product, top, rows, grid});
    return grid.node;
  }

  cell(entry) {
    if (!entry.operand.inRegisters) {
      return el("div.cell.hue7", el("small", entry.operand.offset(this.placement, entry)));
    }
    const byRegister = state.text("colour") === "register";
    return entryCell(entry, byRegister ? indexTint(entry.register) : laneTint(entry.lane));
  }

  nodeOf({operand, product, row, col}) {
    const pane = this.panes.find((p) => p.operand === operand && p.product === product &&
                                   row >= p.top && row < p.top + p.rows);
    return pane?.grid.at(row - pane.top, col);
  }

  chosen() {
    const operand =
      this.operands.find(({name}) => name === state.text("operand")) ?? this.operands.at(-1);
    const lane = state.index("lane", this.lanes);
    const register = state.index("register", operand.registers);
    if (lane === null) return state.entry(operand);
    return state.entry(operand) ?? (register === null ? {lane} : {lane, operand, register});
  }

  choose(subject) {
    const {lane, operand, register} = subject;
    if (isEntry(subject)) state.selectEntry(subject);
    else state.update({...NO_SELECTION, lane, register, operand: operand?.name});
  }

  // The cells that an entry is computed from, is multiplied by, or goes into.
  related({operand, product, row, col}) {
    const {A, B, C, D, R} = this.form;
    if (R) return {R: R.row(product, row)};
    if (!B) return {moved: [(operand === A ? D : A).at(product, row, col)]};
    if (operand === A) return {B: B.row(product, col), D: D.row(product, row)};
    if (operand === B) return {A: A.column(product, row), D: D.column(product, col)};
    const twin = this.showsC() ? [(operand === D ? C : D).at(product, row, col)] : [];
    return {A: A.row(product, row), B: B.column(product, col), twin};
  }

  show(subject) {
    this.marks.clear();
    this.matrices.classList.toggle("spotlit", subject !== null);
    this.showRegisters(subject?.lane ?? this.shownLane ?? 0);
    if (!subject) {
      fill(this.readout, `Point at a ${this.unit}, a cell or a register; click to keep it. `,
           `Each cell names the ${this.unit} that holds it, in bold, and then the element.`);
      return;
    }
    this.marks.add(this.laneCells[subject.lane], "focus");
    if (subject.operand?.inRegisters) {
      this.marks.add(this.registerCells.get(subject.operand)[subject.register], "focus");
    }
    if (isEntry(subject)) this.showEntry(subject);
    else this.showLane(subject);
  }

  showLane({lane, operand, register}) {
    const held = this.operands.filter((o) => o.inRegisters).map((o) => o.heldBy(lane));
    const inRegister = operand?.inRegister(lane, register) ?? [];
    for (const entry of held.flat()) this.marks.add(this.nodeOf(entry), "held");
    for (const entry of inRegister) this.marks.add(this.nodeOf(entry), "focus");
    for (const entry of inRegister.flatMap((e) => Object.values(this.related(e)).flat())) {
      this.marks.add(this.nodeOf(entry), "related");
    }
    const place = (entries) =>
      `${this.list("row", entries, "row")}; ${this.list("column", entries, "col")}`;
    const describe =
      (entries) => [" ", strong(`${entries[0].operand.name}:`), ` ${place(entries)}.`];
    fill(this.readout,
         strong(`${capitalised(this.unit)} ${lane}`, operand && `, register ${register}`),
         " holds, of", (operand ? [inRegister] : held).map(describe));
  }

  // Such as "rows 1, 9".
  list(noun, entries, key) {
    const numbers = new Set(entries.map((entry) => entry[key]));
    const text = spans(numbers).split(", ");
    const short = text.length > 8 ? [...text.slice(0, 3), "…", text.at(-1)] : text;
    return `${noun}${numbers.size > 1 ? "s" : ""} ${short.join(", ")}`;
  }

  showEntry(entry) {
    const related = this.related(entry);
    this.marks.add(this.nodeOf(entry), "focus");
    for (const other of Object.values(related).flat()) {
      this.marks.add(this.nodeOf(other), "related");
      this.marks.add(this.laneCells[other.lane], "related");
    }
    fill(this.readout, strong(cellName(entry)), this.place(entry), " ", this.role(entry, related));
  }

  place(entry) {
    const {operand, lane, register, bit} = entry;
    if (!operand.inRegisters) {
      const {leading, stride} = this.placement;
      return [
        " is at ", strong(`byte ${operand.offset(this.placement, entry)}`),
        ` of shared memory, under a descriptor with leading offset ${leading} and stride ${stride}.`
      ];
    }
    const bits = operand.bits === 1 ? `bit ${bit}` : `bits ${bit}–${bit + operand.bits - 1}`;
    return [
      " is ", strong(`${elementName(entry)} of ${this.unit} ${lane}`),
      `: register ${register}${operand.perRegister > 1 ? `, ${bits}` : ""}.`
    ];
  }

  role({operand, row, col}, related) {
    const holders = (name) =>
      (this.form[name].inRegisters ? `${name} (${this.list(this.unit, related[name], "lane")})`
                                   : `${name} (shared memory)`);
    if (related.R) return `Lane ${row} gives the address of its row, which is 16 bytes long.`;
    if (related.moved) {
      const [other] = related.moved;
      return `It ${operand.name === "A" ? "goes to" : "comes from"} ` +
        `${elementName(other)} of lane ${other.lane}.`;
    }
    const rowOf = (name, index) => `row ${index} of ${holders(name)}`;
    const columnOf = (name, index) => `column ${index} of ${holders(name)}`;
    switch (operand.name) {
      case "A":
        return `It multiplies ${rowOf("B", col)} into ${rowOf("D", row)}.`;
      case "B":
        return `It multiplies ${columnOf("A", row)} into ${columnOf("D", col)}.`;
      default:
        return `Its sum takes ${rowOf("A", row)} times ${columnOf("B", col)}.`;
    }
  }

  showRegisters(lane) {
    if (lane === this.shownLane) return;
    this.shownLane = lane;
    this.registerCells = new Map();
    fill(
      this.registers,
      el("h2", `Registers of ${this.unit} ${lane} `,
         el("span.muted", "low bits first, with each element's row and column")),
      this.operands.filter((o) => o.inRegisters).map((operand) => this.registerRow(operand, lane)));
  }

  registerRow(operand, lane) {
    const label = (entry) => el("span", strong(elementName(entry)), ` ${entry.row},${entry.col}`);
    const cells = range(operand.registers).map((register) => {
      const entries = operand.inRegister(lane, register);
      const labels =
        entries.length > 4 ? [label(entries[0]), "…", label(entries.at(-1))] : entries.map(label);
      return el(`div.cell${indexTint(register)}`, el("small", `reg ${register}`), labels);
    });
    const row =
      el("div.words",
         {id: `registers-${operand.name}`, "aria-label": `registers of ${operand.name}`}, cells);
    const subject = (register) => (register === null ? null : {lane, operand, register});
    makeChoosable(row, cells, () => cells.length, {
      hover: (register) => this.spotlight.hover(subject(register)),
      choose: (register) => this.choose(subject(register)),
    });
    this.registerCells.set(operand, cells);
    return el("div.register-row", strong(operand.name), row);
  }

  refresh() {
    this.spotlight.refresh();
  }
}
