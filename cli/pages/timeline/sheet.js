// A canvas in the page's colours, and the shapes that the chart is made of. The chart keeps `left`
// and `width` at the edges of what is in view.
"use strict";

class Sheet {
  constructor(canvas) {
    this.canvas = canvas;
    this.frame = canvas.parentElement;
    this.pen = canvas.getContext("2d");
    this.readColours();
  }

  readColours() {
    const read = (name) => {
      this.canvas.style.color = `var(--${name})`;
      return getComputedStyle(this.canvas).color;
    };
    const names = ["page", "panel", "text", "muted", "line", "accent", "danger", "warning"];
    this.colours = Object.fromEntries(names.map((name) => [name, read(name)]));
    this.hues = [0, 1, 2, 3, 4, 5, 6, 7].map((hue) => read(`hue-${hue}`));
    this.family = getComputedStyle(this.canvas).fontFamily;
  }

  fill(colour, alpha, x, y, width, height) {
    Object.assign(this.pen, {fillStyle: colour, globalAlpha: alpha});
    this.pen.fillRect(x, y, width, height);
    this.pen.globalAlpha = 1;
  }

  path(points, {fill, stroke, width = 1, dash = []}) {
    const pen = this.pen;
    pen.beginPath();
    points.forEach(([x, y]) => pen.lineTo(x, y));
    Object.assign(pen, {fillStyle: fill, strokeStyle: stroke, lineWidth: width});
    pen.setLineDash(dash);
    if (fill) pen.closePath();
    if (fill) pen.fill();
    if (stroke) pen.stroke();
  }

  // Writes the first of the texts that fits into the visible part of a span.
  label(texts, from, to, y, {colour = this.colours.text, font = "11px", halo} = {}) {
    const start = Math.max(from, this.left) + 4;
    const room = Math.min(to, this.width) - start - 2;
    if (room < 6) return;
    this.pen.font = `${font} ${this.family}`;
    const text = texts.find((each) => this.pen.measureText(each).width <= room);
    if (text && halo)
      this.fill(halo, 1, start - 1, y - 5, this.pen.measureText(text).width + 2, 10);
    this.pen.fillStyle = colour;
    if (text) this.pen.fillText(text, start, y);
  }

  hatch(colour, x, y, width, height) {
    this.pen.save();
    this.pen.beginPath();
    this.pen.rect(x, y, width, height);
    this.pen.clip();
    this.pen.globalAlpha = 0.3;
    for (let at = Math.max(x, 0) - height; at < Math.min(x + width, this.width); at += 8) {
      this.path([[at, y + height], [at + height, y]], {stroke: colour});
    }
    this.pen.restore();
  }

  drawArrow(from, to, colour, width) {
    if (Math.max(from[0], to[0]) < this.left || Math.min(from[0], to[0]) > this.width) return;
    const angle = Math.atan2(to[1] - from[1], to[0] - from[0]);
    const barb = (turn) => [to[0] - 7 * Math.cos(angle + turn), to[1] - 7 * Math.sin(angle + turn)];
    this.path([from, to], {stroke: colour, width});
    this.path([to, barb(0.4), barb(-0.4)], {fill: colour});
  }
}
