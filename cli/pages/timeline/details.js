// The panel that explains what is selected. Everything from the trace goes in as text.
"use strict";

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

const counted = (number, noun) =>
  `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const stepOf = (time, cluster) => Math.round(time - cluster.begin).toLocaleString("en");

function nameOf(row) {
  return row.block.cluster.blocks.length > 1 ? `${row.name} of ${row.block.name}` : row.name;
}

function headline(item) {
  if (item.type === "operation") return item.count > 1 ? `${item.count} × ${item.name}` : item.name;
  return `${nameOf(item.row)} ${item.name.replace(/^stuck: /, "is stuck: it ")}`.replace(
    / (?=(fence|cp\.|wgmma)\S*$)/, ": ");
}

function excerpt(launch, place, words = "") {
  if (!place) return [];
  const heading = element("p", {className: "place"}, words + place);
  const found = launch.sources.get(place);
  if (!found?.lines.length) return [heading];
  const own = Number(place.split(":").at(-1));
  const indent =
    Math.min(...found.lines.filter((line) => line.trim()).map((line) => line.search(/\S/)));
  const lines = found.lines.map(
    (line, i) => element(
      found.first + i === own ? "mark" : "span", {},
      `${String(found.first + i).padStart(String(own + 4).length)}  ${line.slice(indent)}`));
  return [heading, element("pre", {className: "code"}, ...lines)];
}

// Every wait of a CUDA kernel may lie in one helper, so its callers say which this is.
function sourceOf(item, launch) {
  const callers = (item.callers ?? []).flatMap((place) => excerpt(launch, place, "called from "));
  return [...excerpt(launch, item.source), ...callers];
}

// A long path on every line would drown the words, and the excerpt below has it whole.
function briefReport({report, source = ""}) {
  const file = source.replace(/\d+$/, "");
  return report.replaceAll(file, () => file.split("/").at(-1)).trimEnd();
}

const cells = (tag, ...texts) =>
  element("tr", {}, ...texts.map((text) => element(tag, {}, `${text}`)));

function barriersOf(block, time) {
  const rows = block.rows.flatMap((row) => {
    const counts = countsAt(row, time);
    const phase = row.phases.find((each) => each.begin <= time && time <= each.end);
    return counts && phase ? [cells("td", row.name, counts.phase,
                                    `${counts.pending} of ${phase.expected}`, counts.bytes ?? "")]
                           : [];
  });
  const heading = element("tr", {}, element("th", {colSpan: 4}, block.name));
  return rows.length > 0 && block.cluster.blocks.length > 1 ? [heading, ...rows] : rows;
}

// The selection's own block comes first.
function barrierTable(cluster, time, own) {
  const blocks = [...cluster.blocks].sort((a, b) => (b === own) - (a === own));
  const rows = blocks.flatMap((block) => barriersOf(block, time));
  if (rows.length === 0 || cluster.cuts.some((cut) => cut.begin < time && time < cut.until))
    return [];
  return [
    element("h2", {}, `Barriers at step ${stepOf(Math.min(time, cluster.stop), cluster)}`),
    element("table", {}, cells("th", "barrier", "phase", "pending", "bytes"), ...rows)
  ];
}

function sentences(item, cluster) {
  const [begin, end] = [stepOf(item.begin, cluster), stepOf(item.end, cluster)];
  const parity = item.parity === undefined ? "" : ` (parity ${item.parity})`;
  const lanes = item.lanes ? `, ${item.lanes}` : "";
  const bytes = item.bytes && `${counted(item.bytes, "byte")}.`;
  if (item.type === "wait") {
    return [
      item.barrier && `It needs phase ${item.phase} to complete${parity}.`,
      item.unfinished ? `From step ${begin}${lanes}; it is never woken.`
                      : `Steps ${begin} to ${end}${lanes}.`
    ];
  }
  if (item.type === "operation") {
    return [
      `Issued by ${nameOf(item.warp)}${lanes}, at step ${begin}.`, bytes,
      item.unfinished ? "It is still in flight at the end." : `It is over at step ${end}.`,
      item.barrier && `It signals phase ${item.phase}.`
    ];
  }
  if (item.name.startsWith("passes")) {
    return [
      item.phase > 0 ? `Phase ${item.phase - 1} has completed already${parity}.`
                     : `On a fresh barrier, a wait for parity 1 passes at once.`,
      `At step ${begin}${lanes}.`
    ];
  }
  return [
    `At step ${begin}${lanes}${item.barrier ? `, in phase ${item.phase}` : ""}.`,
    item.count && `${counted(item.count, "arrival")}.`, bytes
  ];
}

function relations(item, cluster, select) {
  const link = (words, other) =>
    element("p", {}, words,
            element("button", {className: "link", onclick: () => select(other)}, headline(other)));
  const woken = cluster.items.filter((each) => each.cause === item);
  const names = woken.map(({row}) => (row.block === item.row.block ? row.name : nameOf(row)));
  return [
    item.cause && link("Woken by: ", item.cause),
    woken.length > 0 && element("p", {}, `It completes the phase, and wakes ${names.join(", ")}.`)
  ];
}

function describeItem(item, launch, cluster, select) {
  if (item.type === "finding") {
    return [
      element("h2", {className: item.severity}, element("b", {}, item.name)),
      element("pre", {className: "report"}, briefReport(item)),
      !item.row && element("p", {className: "muted"}, "It has no place in what is shown."),
      ...sourceOf(item, launch), ...excerpt(launch, item.other !== item.source && item.other)
    ];
  }
  return [
    element("h2", {}, headline(item)),
    element("p", {}, sentences(item, cluster).filter(Boolean).join(" ")),
    ...relations(item, cluster, select), ...sourceOf(item, launch)
  ];
}

function introduction() {
  return [document.getElementById("introduction").content.cloneNode(true)];
}

function describe({launch, cluster, item, time}, select) {
  const own = item       ? describeItem(item, launch, cluster, select)
    : time === undefined ? introduction()
                         : [];
  const barriers = time === undefined ? [] : barrierTable(cluster, time, item?.row?.block);
  return (own.length + barriers.length > 0 ? [...own, ...barriers] : introduction())
    .filter(Boolean);
}
