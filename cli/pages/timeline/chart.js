// Draws the part of a cluster's timeline that is in view, and finds what lies at a point.
"use strict";

const AXIS_HEIGHT = 20;
const HEADING_HEIGHT = 22;
const PHASE_HEIGHT = 13;
const MARGIN = 10;
const DENSE_ROWS = 18;

class Chart extends Sheet {
  show(cluster, spacing) {
    this.cluster = cluster;
    this.axis = makeAxis(cluster, spacing);
    const isDense = cluster.blocks[0].rows.length > DENSE_ROWS;
    const [warp, unit, barrier] = isDense ? [16, 64, 32] : [22, 72, 38];
    let top = AXIS_HEIGHT;
    for (const block of cluster.blocks) {
      block.top = top;
      top += cluster.blocks.length > 1 ? HEADING_HEIGHT : 0;
      for (const row of block.rows) {
        row.top = top;
        row.pitch = Math.max(row.levels > 32 ? 2 : 5, Math.min(15, unit / row.levels));
        row.height = {warp, unit: row.levels * row.pitch + 7}[row.kind] ?? barrier;
        top += row.height;
      }
    }
    this.fullHeight = top + 1;
    this.resize();
  }

  // The canvas covers only what is in view; its margin gives the frame something to scroll.
  resize() {
    const style = this.canvas.style;
    Object.assign(style, {height: "0", marginBottom: `${this.fullHeight}px`});
    this.width = this.frame.clientWidth;
    this.height = Math.min(this.fullHeight, this.frame.clientHeight);
    Object.assign(style, {width: `${this.width}px`, height: `${this.height}px`, marginBottom: "0"});
    this.spacer ??= this.frame.appendChild(document.createElement("div"));
    this.spacer.style.height = `${this.fullHeight - this.height}px`;
    this.canvas.width = this.width * devicePixelRatio;
    this.canvas.height = this.height * devicePixelRatio;
    this.pen.font = `12px ${this.family}`;
    const longest =
      Math.max(...this.cluster.rows.map((row) => this.pen.measureText(row.name).width));
    this.left = Math.min(longest + 18, this.width * 0.32, 220);
    this.plotWidth = this.width - this.left - 2 * MARGIN;
  }

  look(from, span) {
    this.span = Math.min(Math.max(span, 0.01), this.axis.length);
    this.from = Math.max(0, Math.min(from, this.axis.length - this.span));
  }

  x(time) {
    const x = ((this.axis.position(time) - this.from) / this.span) * this.plotWidth;
    return this.left + MARGIN + Math.max(-1e5, Math.min(x, 1e5));
  }

  positionAt(x) {
    return this.from + ((x - this.left - MARGIN) / this.plotWidth) * this.span;
  }

  box(item) {
    const {row, type} = item;
    const x = this.x(item.begin);
    if (type === "operation") {
      const width = Math.max(2, this.x(item.end - 1) - x);
      return {x, y: row.top + 4 + item.level * row.pitch, width, height: row.pitch - 1};
    }
    const width = type === "wait" ? Math.max(1, this.x(item.end) - x) : 0;
    const height = Math.min(16, row.height - 3);
    return {x, y: row.top + (row.height - height + 1) / 2, width, height};
  }

  // Small things lie on top of long ones, and are easier to miss.
  itemAt(x, y) {
    const row = this.rowAt(y);
    let best = {distance: 9};
    for (const item of row?.items ?? []) {
      const box = this.box(item);
      const distance = Math.hypot(Math.max(box.x - x, x - box.x - box.width, 0),
                                  Math.max(box.y - y, y - box.y - box.height, 0)) +
        (box.width ? 4 : 0);
      if (distance <= best.distance) best = {distance, item: item.item ?? item};
    }
    return best.item;
  }

  rowAt(y) {
    return this.cluster.rows.find((row) => y >= row.top && y < row.top + row.height);
  }

  drawWait(item, {x, y, width, height}) {
    const stuck = item.name.startsWith("stuck");
    const colour = stuck ? this.colours.danger : this.hues[item.barrier?.hue ?? 7];
    this.fill(this.colours.panel, 1, x, y, width, height);
    this.fill(colour, stuck ? 0.18 : 0.35, x, y, width, height);
    if (stuck) this.hatch(colour, x, y, width, height);
    const phase = item.barrier ? `${item.name}, phase ${item.phase}` : item.name;
    const name = item.barrier?.name ?? "waits";
    const texts = stuck ? [phase, item.name, `stuck: ${name}`, "stuck"]
                        : [phase, item.name, name, name.replace(/^.*\./, "")];
    const start = item.unfinished ? this.x(this.cluster.stop) + 8 : x;
    this.label(texts, start < this.width ? start : x, x + width, y + height / 2,
               {font: stuck ? "bold 11px" : "11px"});
  }

  drawOperation(item, {x, y, width, height}) {
    Object.assign(this.pen, {fillStyle: this.hues[item.barrier?.hue ?? 7], globalAlpha: 0.6});
    this.pen.beginPath();
    this.pen.roundRect(x, y, width, height, height / 2);
    this.pen.fill();
    this.pen.globalAlpha = 1;
    const name = item.count > 1 ? `${item.count} × ${item.name}` : item.name;
    const short = item.barrier ? `→ ${item.barrier.name}` : item.row.name;
    if (height >= 11) this.label([name, short], x + 2, x + width, y + height / 2, {font: "10px"});
  }

  drawMark(item, {x, y, height}) {
    const {text, panel, muted} = this.colours;
    const hue = this.hues[(item.item ?? item).barrier?.hue ?? 7];
    const middle = y + height / 2;
    if (item.type === "issue") {
      this.pen.beginPath();
      this.pen.arc(x, middle, 3.5, 0, 2 * Math.PI);
      this.pen.fillStyle = hue;
      this.pen.fill();
    } else if (item.name.startsWith("arrives")) {
      this.path([[x - 5, middle - 5], [x + 5, middle - 5], [x, middle + 5]],
                {fill: hue, stroke: text, width: 0.5});
    } else if (item.name.startsWith("passes")) {
      this.path([[x - 4, middle], [x, middle - 5], [x + 4, middle], [x, middle + 5]],
                {fill: panel, stroke: hue, width: 2});
    } else {
      this.fill(item.barrier ? hue : muted, 1, x - 1, y + 2, 2, height - 4);
    }
  }

  // The stretches in view over which a count stays the same, each at its height.
  stretches(row, field) {
    const most = row.counts.reduce((sofar, each) => Math.max(sofar, Math.abs(each[field] ?? 0)), 1);
    const floor = row.top + row.height - 2;
    const heightOf = (counts) =>
      floor - (Math.abs(counts[field] ?? 0) / most) * (row.height - PHASE_HEIGHT - 5);
    return row.counts
      .map((counts, i) => ({
             counts,
             floor,
             y: heightOf(counts),
             before: heightOf(row.counts[i - 1] ?? counts),
             from: this.x(counts.begin),
             to: this.x(row.counts[i + 1]?.begin ?? this.cluster.end),
           }))
      .filter(({from, to}) => to >= this.left && from <= this.width);
  }

  drawCounts(row) {
    const hue = this.hues[row.hue];
    for (const {counts, from, to, y, before} of this.stretches(row, "bytes")) {
      this.path([[from, before], [from, y], [counts.bytes ? to : from, y]],
                {stroke: this.colours.text, width: 1.2, dash: [2, 2]});
    }
    for (const {counts: {pending, bytes}, from, to, y, before, floor} of this.stretches(
           row, "pending")) {
      const owed = bytes ? `, ${bytes} B` : "";
      this.fill(hue, 0.12, from, y, to - from, floor - y);
      this.path([[from, before], [from, y], [to, y]], {stroke: hue, width: 1.5});
      this.label([`${pending} pending${owed}`, `${pending}${owed}`], from, to,
                 floor - y < 8 ? y - 6 : floor - 5,
                 {colour: this.colours.muted, font: "10px", halo: bytes && this.colours.panel});
    }
  }

  drawBarrier(row) {
    const hue = this.hues[row.hue];
    for (const phase of row.phases) {
      const [from, to] = [this.x(phase.begin), this.x(phase.end)];
      if (to < this.left || from > this.width) continue;
      const number = phase.name.split(" ")[1];
      this.fill(hue, number % 2 ? 0.5 : 0.25, from, row.top + 1, to - from, PHASE_HEIGHT - 1);
      this.label([phase.name, number], from, to, row.top + 8, {font: "10px"});
    }
    this.drawCounts(row);
  }

  drawRow(row) {
    this.fill(this.colours.line, 0.5, 0, row.top + row.height, this.width, 1);
    if (row.life) {
      const from = this.x(row.life.begin);
      const to = this.x(Math.min(row.life.end, this.cluster.stop));
      this.fill(this.colours.muted, 0.7, from, row.top + row.height / 2, to - from, 1.5);
    }
    if (row.counts.length > 0) this.drawBarrier(row);
    for (const item of row.items) {
      const box = this.box(item);
      if (box.x > this.width) break;
      if (box.x + box.width < this.left || item.type === "finding") continue;
      if (item.type === "wait") this.drawWait(item, box);
      else if (item.type === "operation") this.drawOperation(item, box);
      else this.drawMark(item, box);
    }
  }

  endOf(item) {
    const box = this.box(item);
    return [box.x + box.width, box.y + box.height / 2];
  }

  drawArrows(selected) {
    const crowded = this.plotWidth / this.span < 2;
    const waits = this.cluster.items.filter((item) => item.cause);
    const isChosen = (wait) => wait === selected || wait.cause === selected;
    for (const wait of [...waits.filter((each) => !isChosen(each)), ...waits.filter(isChosen)]) {
      const chosen = isChosen(wait);
      this.pen.globalAlpha = chosen ? 1 : crowded ? 0.1 : 0.7;
      this.drawArrow(this.endOf(wait.cause), this.endOf(wait),
                     chosen ? this.colours.accent : this.colours.muted, chosen ? 2 : 1);
    }
    this.pen.globalAlpha = 1;
    if (selected?.type === "operation") {
      const {x, y} = this.box(selected);
      this.drawArrow([x, selected.warp.top + selected.warp.height / 2], [x, y], this.colours.accent,
                     1);
    }
  }

  drawFinding(finding) {
    const {x, y, height} = this.box(finding);
    const colour = this.colours[finding.severity === "error" ? "danger" : "warning"];
    this.path([[x, 0], [x, this.fullHeight]], {stroke: colour, width: 1.5, dash: [5, 3]});
    this.fill(colour, 1, x - 7, y, 14, height);
    this.label(["!"], x - 7, x + 9, y + height / 2 + 1,
               {colour: this.colours.panel, font: "bold 13px"});
  }

  drawCut(cut) {
    const [from, to] = [this.x(cut.begin), this.x(cut.until)];
    this.fill(this.colours.page, 0.92, from, 0, to - from, this.fullHeight);
    this.hatch(this.colours.muted, from, 0, to - from, this.fullHeight);
    this.label([cut.name, "cut"], from, to, this.frame.scrollTop + AXIS_HEIGHT + 11);
  }

  drawSelection(selected, time) {
    if (time !== undefined && selected?.type !== "finding") {
      this.fill(this.colours.accent, 0.6, this.x(time), 0, 1, this.fullHeight);
    }
    if (selected?.row?.block.cluster === this.cluster) {
      const {x, y, width, height} = this.box(selected);
      const grow = width ? 1 : 8;
      Object.assign(this.pen, {strokeStyle: this.colours.accent, lineWidth: 2});
      this.pen.setLineDash([]);
      this.pen.strokeRect(x - grow, y - 1, width + 2 * grow, height + 2);
    }
  }

  // A long name keeps its end, which is what tells `ring.full[0]` from `ring.full[1]`.
  drawNames(rows) {
    const {panel, page, text} = this.colours;
    this.fill(panel, 1, 0, 0, this.left, this.fullHeight);
    Object.assign(this.pen, {font: `12px ${this.family}`});
    for (const row of rows) {
      let name = row.name;
      while (name.length > 2 && this.pen.measureText(name).width > this.left - 12)
        name = `…${name.slice(2)}`;
      if (row.counts.length > 0)
        this.fill(this.hues[row.hue], 1, 0, row.top + 2, 4, row.height - 3);
      this.pen.fillStyle = text;
      this.pen.fillText(name, 8, row.top + row.height / 2 + 1);
    }
    this.pen.font = `bold 12px ${this.family}`;
    for (const block of this.cluster.blocks.length > 1 ? this.cluster.blocks : []) {
      this.fill(page, 1, 0, block.top + 1, this.left, HEADING_HEIGHT - 1);
      this.fill(page, 0.6, this.left, block.top + 1, this.width, HEADING_HEIGHT - 1);
      this.pen.fillStyle = text;
      this.pen.fillText(block.name, 8, block.top + 12);
    }
  }

  drawAxis() {
    const {panel, line, muted} = this.colours;
    this.fill(panel, 1, 0, 0, this.width, AXIS_HEIGHT);
    this.fill(line, 1, 0, AXIS_HEIGHT - 1, this.width, 1);
    Object.assign(this.pen, {font: `11px ${this.family}`, fillStyle: muted});
    this.pen.fillText("step", 8, 9);
    for (let x = this.left + MARGIN; x < this.width - 50; x += 110) {
      const step = Math.round(this.axis.time(this.positionAt(x)) - this.cluster.begin);
      if (step + this.cluster.begin > this.cluster.stop) break;
      this.fill(line, 1, x, 4, 1, AXIS_HEIGHT - 4);
      this.label([step.toLocaleString("en")], x, x + 100, 9, {colour: muted});
    }
  }

  draw(selected, time) {
    const {pen, cluster} = this;
    const scrolled = this.frame.scrollTop;
    const rows = cluster.rows.filter((row) => row.top + row.height > scrolled &&
                                       row.top < scrolled + this.height);
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, -scrolled * devicePixelRatio);
    pen.textBaseline = "middle";
    pen.clearRect(0, 0, this.width, this.fullHeight);
    rows.forEach((row) => this.drawRow(row));
    cluster.cuts.forEach((cut) => this.drawCut(cut));
    this.drawArrows(selected);
    cluster.items.filter((item) => item.type === "finding")
      .forEach((item) => this.drawFinding(item));
    this.drawSelection(selected, time);
    this.drawNames(rows);
    pen.translate(0, scrolled);
    this.drawAxis();
  }
}
