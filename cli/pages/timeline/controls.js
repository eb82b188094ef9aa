// What is shown and selected, and how the user changes it.
"use strict";

const PIXELS_PER_EVENT = 10;
const byId = (id) => document.getElementById(id);
const trace = readTrace(JSON.parse(byId("data").textContent));
const chart = new Chart(byId("canvas"));
const state = {};

function redraw() {
  const slack = chart.axis.length - chart.span;
  Object.assign(byId("pan"), {disabled: slack <= 0, value: slack > 0 ? chart.from / slack : 0});
  chart.draw(state.item, state.time);
}

function look(from, span = chart.span) {
  chart.look(from, span);
  state.scale = chart.plotWidth / chart.span;
  redraw();
}

function zoom(factor, around) {
  const chosen = chart.axis.position(state.time ?? NaN);
  around ??= state.time !== undefined && chosen >= chart.from && chosen <= chart.from + chart.span
    ? chosen
    : chart.from + chart.span / 2;
  look(around - (around - chart.from) / factor, chart.span / factor);
}

function reveal(item) {
  const [begin, end] = [item.begin, item.end].map(chart.axis.position);
  if (end < chart.from || begin > chart.from + chart.span * 0.95)
    chart.look(begin - chart.span / 3, chart.span);
  if (item.type === "finding") chart.look(begin - chart.span / 3, chart.span);
  const {frame} = chart;
  const lowest = item.row.top + item.row.height - chart.height;
  if (frame.scrollTop < lowest || frame.scrollTop > item.row.top - AXIS_HEIGHT) {
    frame.scrollTop = Math.max(lowest, item.row.block.top - AXIS_HEIGHT);
  }
}

// An item's effect on its barrier comes a tick after it.
function select(item, time) {
  if (item?.row && item.row.block.cluster !== state.cluster) showCluster(item.row.block.cluster);
  if (item?.row) reveal(item);
  const effect = item?.type === "arrival" || item?.type === "mark" ? 1 : 0;
  Object.assign(state, {item, time: item?.row ? item.begin + effect : time});
  byId("details").replaceChildren(...describe(state, select));
  if (state.cluster) redraw();
}

function notice(text) {
  return element("p", {className: "cut"}, text);
}

function showNotices() {
  const {launch, cluster} = state;
  const unit = launch.cluster.some((size) => size > 1) ? "cluster" : "block";
  const findings = launch.findings.map(
    (finding) => element("button", {className: finding.severity, onclick: () => select(finding)},
                         element("b", {}, finding.name), ` ${finding.message}`));
  const cuts = [
    trace.leftOut > 0 && `${trace.leftOut} of ${trace.count} launches left out`,
    launch.clusters_left_out > 0 &&
      `${launch.clusters_left_out} of ${launch.count} ${unit}s left out`,
    ...(cluster?.cuts ?? []).map((cut) => cut.name.replace("cut: ", "")),
  ].filter(Boolean);
  byId("notices").replaceChildren(
    ...[cuts.length > 0 && notice(`This timeline was cut: ${cuts.join("; ")}.`),
        launch.schedule === "later" &&
          notice(
            "This is not the first schedule, but the one that the search or a replay file chose."),
        ...findings]
      .filter(Boolean));
}

function showCluster(cluster) {
  state.cluster = cluster;
  byId("cluster").selectedIndex = state.launch.clusters.indexOf(cluster);
  byId("chart").hidden = !cluster;
  showNotices();
  if (cluster) {
    chart.show(cluster, byId("spacing").value);
    state.scale = PIXELS_PER_EVENT;
    chart.look(0, chart.plotWidth / state.scale);
  }
  select();
}

function nameCluster(cluster) {
  const findings = cluster.items.filter((item) => item.type === "finding");
  const finding = findings.find((each) => each.severity === "error") ?? findings[0];
  const name = cluster.blocks.length > 1 ? `cluster ${cluster.index}` : cluster.blocks[0].name;
  return finding ? `${name}: ${finding.name}` : name;
}

function showLaunch(launch) {
  state.launch = launch;
  byId("launch").selectedIndex = trace.launches.indexOf(launch);
  byId("cluster").replaceChildren(...launch.clusters.map((each) => new Option(nameCluster(each))));
  byId("summary").textContent =
    `grid ${launch.grid.join("×")}, block ${launch.block.join("×")}, seed ${launch.seed}`;
  document.title = `${launch.kernel}: drywarp timeline`;
  showCluster(launch.clusters[0]);
  const error = launch.findings.find((finding) => finding.severity === "error");
  if (error) select(error);
}

function step(direction) {
  const {items} = state.cluster;
  const at = items.indexOf(state.item);
  const near =
    lastAtOrBefore(items, state.time ?? chart.axis.time(chart.from) - 1, (item) => item.begin);
  select(items[at >= 0 ? at + direction : near + (direction > 0)] ?? state.item);
}

function changeRow(direction) {
  const rows = state.cluster.rows.filter((row) => row.items.length > 0);
  const row = rows[rows.indexOf(state.item?.row) + direction];
  const items = row?.items.filter((item) => item.type !== "issue") ?? [];
  if (items.length > 0)
    select(items[Math.max(0, lastAtOrBefore(items, state.time ?? 0, (item) => item.begin))]);
}

function listenToPointer(canvas) {
  const itemUnder = (event) => chart.itemAt(event.offsetX, event.offsetY + chart.frame.scrollTop);
  let drag = null;
  canvas.onpointerdown = (event) => {
    drag = {x: event.clientX, from: chart.from, moved: false};
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = (event) => {
    if (drag && (drag.moved ||= Math.abs(event.clientX - drag.x) > 4)) {
      look(drag.from - ((event.clientX - drag.x) / chart.plotWidth) * chart.span);
    } else {
      const item = itemUnder(event);
      canvas.style.cursor = item ? "pointer" : "grab";
      canvas.title = item?.name ?? chart.rowAt(event.offsetY + chart.frame.scrollTop)?.name ?? "";
    }
  };
  canvas.onpointerup = (event) => {
    if (drag && !drag.moved && event.offsetX > chart.left) {
      select(itemUnder(event), chart.axis.time(chart.positionAt(event.offsetX)));
    }
    drag = null;
  };
  canvas.onpointercancel = () => {
    drag = null;
  };
  canvas.addEventListener("wheel", (event) => {
    const sideways = event.shiftKey ? event.deltaX || event.deltaY : event.deltaX;
    if (event.ctrlKey || event.metaKey)
      zoom(Math.exp(-event.deltaY / 300), chart.positionAt(event.offsetX));
    else if (event.shiftKey || Math.abs(sideways) > Math.abs(event.deltaY))
      look(chart.from + (sideways / chart.plotWidth) * chart.span);
    else return;
    event.preventDefault();
  }, {passive: false});
}

function listen() {
  const fit = () => look(0, Infinity);
  const keys = new Map(Object.entries({
    ArrowLeft: () => step(-1),
    ArrowRight: () => step(1),
    ArrowUp: () => changeRow(-1),
    ArrowDown: () => changeRow(1),
    Home: () => select(state.cluster.items[0]),
    End: () => select(state.cluster.items.at(-1)),
    "+": () => zoom(2),
    "=": () => zoom(2),
    "-": () => zoom(0.5),
    0: fit,
    Escape: () => select(),
  }));
  const buttons =
    {"zoom-in": "+", "zoom-out": "-", fit: "0", previous: "ArrowLeft", next: "ArrowRight"};
  for (const [id, key] of Object.entries(buttons)) byId(id).onclick = keys.get(key);
  chart.canvas.onkeydown = (event) => {
    if (keys.has(event.key) && !event.ctrlKey && !event.metaKey && !event.altKey) {
      event.preventDefault();
      keys.get(event.key)();
    }
  };
  listenToPointer(chart.canvas);
  byId("pan").oninput = ({target}) => look(target.value * (chart.axis.length - chart.span));
  byId("launch").onchange = ({target}) => showLaunch(trace.launches[target.selectedIndex]);
  byId("cluster").onchange = ({target}) => showCluster(state.launch.clusters[target.selectedIndex]);
  byId("spacing").onchange = ({target}) => {
    chart.show(state.cluster, target.value);
    fit();
  };
  chart.frame.onscroll = redraw;
}

// A change of width keeps the scale, and the selection in view.
function adapt() {
  if (state.cluster) {
    chart.readColours();
    chart.resize();
    chart.look(chart.from, chart.plotWidth / state.scale);
    if (state.item?.row) reveal(state.item);
    redraw();
  }
}

if (trace.launches.length === 0) {
  for (const id of ["launch", "cluster", "chart", "details"]) byId(id).hidden = true;
  byId("notices").append(notice("No launch was traced."));
} else {
  byId("launch").append(...trace.launches.map(
    (launch) => new Option(`launch ${launch.number}, ${launch.verdict}: ${launch.kernel}`)));
  listen();
  showLaunch(trace.launches.find((launch) => launch.verdict === "failed") ?? trace.launches[0]);
  addEventListener("resize", adapt);
  matchMedia("(prefers-color-scheme: dark)").onchange = adapt;
}
