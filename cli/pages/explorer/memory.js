// An element's way from a tile, through a swizzle and ldmatrix, into a factor's registers.
"use strict";

const BANK_BYTES = 4;
const LINE_BYTES = 128; // one word of every bank
const LINE_CHUNKS = LINE_BYTES / CHUNK_BYTES;
const CHUNK_BANKS = CHUNK_BYTES / BANK_BYTES;
const HALF_BITS = 16; // ldmatrix's element

const bankSpan = (first) => `${first}–${first + CHUNK_BANKS - 1}`;
const placementOf = ({padding, swizzle}) => (padding ? "padded" : String(swizzle));
const sliceChunks = (load) => Math.max(...load.sources.map(([, chunk]) => chunk)) + 1;

// The 16 bytes that each lane points at, when ldmatrix reads the tile's slice number `slice`.
function loadedRows(load, tile, slice) {
  return load.sources.map(([row, chunkInSlice], giver) => {
    const chunk = slice * sliceChunks(load) + chunkInSlice;
    const [plain, address, bank, passes] = tile.rows[row][chunk];
    return {
      giver,
      matrix: Math.floor(giver / MATRIX_ROWS),
      row,
      chunk,
      plain,
      address,
      bank,
      passes
    };
  });
}

// Where ldmatrix finds what an entry of the factor needs: in whose row, and at which byte of it.
function sourceOf(load, {lane, register, bit}) {
  const half = 2 * register + Math.floor(bit / HALF_BITS);
  const {row, col} = FORMS.get(load.form).R.held(lane, half);
  return {giver: row, byte: Math.floor((col * HALF_BITS + (bit % HALF_BITS)) / 8)};
}

class MemoryView {
  static of(form) {
    const factors = form.operands.filter((operand) => operand.loads?.length > 0);
    if (factors.length > 0) return new MemoryView(form, factors);
    return notice(form.sums
                    ? `ldmatrix does not deliver the factors of ${form.name} as it needs them.`
                    : "This view follows ldmatrix into the factors of an mma.");
  }

  constructor(form, factors) {
    this.form = form;
    this.factor = factors.find(({name}) => name === state.text("operand")) ?? factors[0];
    this.load = this.factor.loads[state.index("trans", this.factor.loads.length) ?? 0];
    this.readChoices();
    this.rows = loadedRows(this.load, this.tile, this.slice);
    this.entries = range(WARP_SIZE).flatMap((lane) => this.factor.heldBy(lane));
    this.marks = new Marks();
    this.spotlight = new Spotlight(() => this.chosen(), (entry) => this.show(entry));
    this.chunkNodes = this.rows.map(() => []);
    this.story = range(4).map(() => el("p.story"));
    const figures = [this.tileGrid(), this.memoryGrid(), this.passes(), this.factorGrid()];
    this.stages = el("div.stages", {id: "readout"},
                     figures.map((figure, i) => el("section.panel", figure, this.story[i])));
    this.story[3].setAttribute("aria-live", "polite");
    this.nodes = [el("div.bar", this.controls(factors)), this.verdict(), this.stages];
  }

  readChoices() {
    this.widths = [...new Set(DATA.tiles.map(({width}) => width))].reverse();
    const width = state.choice("width", this.widths);
    this.tiles = DATA.tiles.filter((tile) => tile.width === width)
                   .sort((x, y) => x.swizzle - y.swizzle || x.padding - y.padding);
    this.tile = this.tiles.find((t) => placementOf(t) === state.text("swizzle")) ?? this.tiles[0];
    this.slices = width / CHUNK_BYTES / sliceChunks(this.load);
    this.slice = state.index("slice", this.slices) ?? 0;
  }

  controls(factors) {
    const {factor, load, tile} = this;
    const sliceLength = (sliceChunks(this.load) * CHUNK_BYTES * 8) / factor.bits;
    const placementName = ({padding, swizzle}) => (padding ? `none, rows padded by ${padding} bytes`
                                                     : swizzle ? `${swizzle} bytes`
                                                               : "none");
    const axis = ({transposed}) => (transposed ? {A: "m", B: "n"}[factor.name] : "k");
    const orders = factor.loads.map((l, i) => [i, axis(l) + (l.transposed ? " (.trans)" : "")]);
    return [
      menu("operand", "Operand", factors.map(({name}) => [name, name]), factor.name),
      menu("swizzle", "Swizzle", this.tiles.map((t) => [placementOf(t), placementName(t)]),
           placementOf(tile)),
      menu("width", "Tile rows", this.widths.map((width) => [width, `${width} bytes`]), tile.width),
      menu("trans", "running along", orders, factor.loads.indexOf(load)),
      menu("slice", "Load",
           range(this.slices)
             .map((i) => [i, `${axis(load)} = ${i * sliceLength}–${(i + 1) * sliceLength - 1}`]),
           this.slice),
    ];
  }

  verdict() {
    const firsts = this.rows.filter(({giver}) => giver % MATRIX_ROWS === 0);
    const total = firsts.reduce((sum, {passes}) => sum + passes, 0);
    const worst = Math.max(...firsts.map(({passes}) => passes));
    const cost = [el("code", this.load.form), ` takes ${counted(total, "pass", "passes")}`];
    if (worst === 1) {
      return el("p.verdict.good", {id: "verdict"}, strong("✓ No bank conflict. "), cost,
                ": each matrix's eight rows lie in different banks.");
    }
    const cure = el("button", {id: "cure", onclick: () => state.change({swizzle: this.tile.width})},
                    `Use the ${this.tile.width}-byte swizzle`);
    return el("p.verdict.bad", {id: "verdict"}, strong(`✗ ${worst}-way bank conflict. `), cost,
              ` where ${firsts.length} would do: a bank serves one row in a pass. `, cure);
  }

  // The first element that a loaded row brings.
  entryIn(loaded) {
    return this.entries.find((entry) => {
      const {giver, byte} = sourceOf(this.load, entry);
      return giver === loaded?.giver && byte === 0;
    });
  }

  chunkCell(loaded, text) {
    const node = el(`div.cell.chunk${loaded ? indexTint(loaded.matrix) : ".idle"}`, text);
    if (loaded) this.chunkNodes[loaded.giver].push(node);
    return node;
  }

  // A grid of chunks, of which `chunkAt` gives {row, chunk} in the tile, or nothing.
  chunkGrid(chunkAt, options) {
    const loadedAt = (row, col) => {
      const place = row === undefined ? null : chunkAt(row, col);
      return this.rows.find((r) => r.row === place?.row && r.chunk === place?.chunk);
    };
    const grid = new Grid({
      ...options,
      cell: (row, col) => {
        const place = chunkAt(row, col);
        return place ? this.chunkCell(loadedAt(row, col), `${place.row}·${place.chunk}`)
                     : el("div.cell.gap");
      },
      hover: (row, col) => this.spotlight.hover(this.entryIn(loadedAt(row, col))),
      choose: (row, col) => this.choose(this.entryIn(loadedAt(row, col))),
    });
    return grid.node;
  }

  tileGrid() {
    return this.chunkGrid((row, chunk) => ({row, chunk}), {
      id: "tile",
      title: "1. The tile",
      note: "in 16-byte chunks, named row·chunk",
      rows: this.tile.rows.length,
      cols: this.tile.rows[0].length,
    });
  }

  memoryGrid() {
    const stored = [];
    this.tile.rows.forEach((chunks, row) => chunks.forEach(([, address, bank], chunk) => {
      (stored[Math.floor(address / LINE_BYTES)] ??= [])[bank / CHUNK_BANKS] = {row, chunk};
    }));
    return this.chunkGrid((line, col) => stored[line][col], {
      id: "banks",
      title: "2. Shared memory",
      note: "addresses down, banks across",
      rows: stored.length,
      cols: LINE_CHUNKS,
      rowLabel: (line) => line * LINE_BYTES,
      colLabel: (col) => bankSpan(col * CHUNK_BANKS),
    });
  }

  // Rows that want the same banks pile up, a pass each.
  passes() {
    const lines = [];
    for (const matrix of range(this.rows.length / MATRIX_ROWS)) {
      const top = lines.length;
      for (const loaded of this.rows.filter((row) => row.matrix === matrix)) {
        let line = top;
        while (lines[line]?.[loaded.bank / CHUNK_BANKS]) line++;
        (lines[line] ??= [])[loaded.bank / CHUNK_BANKS] = loaded;
      }
    }
    const entry = (line, col) => this.entryIn(lines[line]?.[col]);
    const grid = new Grid({
      id: "passes",
      title: `3. ${this.load.form}`,
      note: "passes down; whose address is served",
      rows: lines.length,
      cols: LINE_CHUNKS,
      rowLabel: (line) => line + 1,
      colLabel: (col) => bankSpan(col * CHUNK_BANKS),
      cell: (line, col) =>
        (lines[line][col] ? this.chunkCell(lines[line][col], `L${lines[line][col].giver}`)
                          : el("div.cell.gap")),
      hover: (line, col) => this.spotlight.hover(entry(line, col)),
      choose: (line, col) => this.choose(entry(line, col)),
    });
    grid.node.classList.toggle("tall", lines.length > 2 * MATRIX_ROWS);
    return grid.node;
  }

  factorGrid() {
    const {factor} = this;
    const entry = (row, col) => (row === undefined ? null : factor.at(0, row, col));
    this.grid = new Grid({
      id: "factor",
      title: `4. ${factor.name} in registers`,
      note: factor.lanes > WARP_SIZE ? "of the first warp" : "each cell names its lane",
      rows: Math.max(...this.entries.map(({row}) => row)) + 1,
      cols: factor.cols,
      cell: (row, col) => entryCell(entry(row, col), indexTint(entry(row, col).register)),
      hover: (row, col) => this.spotlight.hover(entry(row, col)),
      choose: (row, col) => this.choose(entry(row, col)),
    });
    return this.grid.node;
  }

  // Some element is always followed.
  chosen() {
    const entry = state.entry(this.factor);
    return entry?.lane < WARP_SIZE ? entry : this.factor.held(13, 0);
  }

  choose(entry) {
    if (entry) state.selectEntry(entry);
  }

  show(entry) {
    const {giver, byte} = sourceOf(this.load, entry);
    this.marks.clear();
    this.marks.add(this.grid.at(entry.row, entry.col), "focus");
    for (const other of this.entries.filter((e) => sourceOf(this.load, e).giver === giver)) {
      this.marks.add(this.grid.at(other.row, other.col), "related");
    }
    for (const node of this.chunkNodes[giver]) {
      this.marks.add(node, "focus");
      node.style.setProperty("--along", byte / CHUNK_BYTES);
    }
    this.tell(entry, this.rows[giver], byte);
  }

  tell(entry, {giver, matrix, row, chunk, plain, address, bank}, byte) {
    const rivals =
      this.rows.filter((r) => r.matrix === matrix && r.bank === bank && r.giver !== giver);
    const moved =
      address === plain ? "It lies at " : `The swizzle moves it from byte ${plain + byte} to `;
    const sharing = rivals.length === 0
      ? "No other row of that matrix needs"
      : `${rivals.length > 1 ? "Lanes" : "Lane"} ${spans(rivals.map((r) => r.giver))} also ` +
        `need${rivals.length > 1 ? "" : "s"}`;
    fill(this.story[0], strong(cellName(entry)), ` of this load is in row ${row} of the tile: `,
         strong(`chunk ${row}·${chunk}`), `, byte ${byte}.`);
    fill(this.story[1], moved, strong(`byte ${address + byte}`),
         `, in bank ${bank + Math.floor(byte / BANK_BYTES)}.`);
    fill(this.story[2], strong(`Lane ${giver}`),
         ` gives the address ${address}, for matrix ${matrix}. `,
         `${sharing} banks ${bankSpan(bank)}.`);
    fill(this.story[3], "It arrives as ", strong(`${elementName(entry)} of lane ${entry.lane}`),
         `, in register ${entry.register}. A colour is one matrix, and so one register.`);
  }

  refresh() {
    this.spotlight.refresh();
  }
}
