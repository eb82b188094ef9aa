// Reads the trace's events into launches, clusters, rows and the items on them.
"use strict";

function lastAtOrBefore(sorted, value, key = (each) => each) {
  let low = -1;
  for (let high = sorted.length; high - low > 1;) {
    const middle = (low + high) >> 1;
    if (key(sorted[middle]) <= value) low = middle;
    else high = middle;
  }
  return low;
}

function addBlock(reader, {pid, args}) {
  const clusters = reader.launch.clusters;
  if (clusters.at(-1)?.index !== args.cluster) {
    clusters.push({index: args.cluster, blocks: [], rows: [], items: [], cuts: []});
  }
  const block = {name: args.block, cluster: clusters.at(-1), rows: []};
  block.cluster.blocks.push(block);
  reader.blocks.set(pid, block);
}

// A unit's threads are the levels of one row.
function addThread(reader, {pid, tid, args: {name, kind}}) {
  const block = reader.blocks.get(pid);
  let row = kind === "unit" && block.rows.find((each) => each.kind === kind && each.name === name);
  if (!row) {
    row = {name, kind, block, levels: 0, items: [], counts: [], phases: []};
    block.rows.push(row);
  }
  reader.threads.set(tid, {row, level: row.levels++});
}

function readMetadata(reader, event) {
  const {name, args} = event;
  if (name === "drywarp") {
    Object.assign(reader.trace, {count: args.launches, leftOut: args.launches_left_out});
  } else if (name === "drywarp_launch") {
    reader.launch = {...args, count: args.clusters, clusters: [], findings: [], sources: new Map()};
    reader.trace.launches.push(reader.launch);
  } else if (name === "drywarp_source") {
    reader.launch.sources.set(args.source, args);
  } else if (name === "process_name") {
    addBlock(reader, event);
  } else if (name === "thread_name") {
    addThread(reader, event);
  } else if (name === "thread_sort_index") {
    reader.threads.get(event.tid).row.order = args.sort_index;
  }
}

function addItem(reader, item) {
  item.warp = reader.threads.get(item.warp_tid)?.row;
  item.barrier = reader.threads.get(item.barrier_tid)?.row;
  item.row?.items.push(item);
  item.row?.block.cluster.items.push(item);
  reader.latest = item;
  reader.byEnd.set(`${item.tid} ${item.end}`, item);
  if (item.type === "finding") reader.launch.findings.push(item);
  if (item.type === "operation") {
    const issue = {type: "issue", row: item.warp, begin: item.begin, end: item.begin + 1, item};
    item.warp.items.push(issue);
  }
}

function readEvent(reader, {ph, cat, name, tid, ts, dur = 0, args}) {
  const {row, level} = reader.threads.get(tid) ?? {};
  const item = {...args, type: cat, name, tid, row, level, begin: ts, end: ts + dur};
  if (cat === "life") row.life = item;
  else if (cat === "counts") row.counts.push(item);
  else if (cat === "phase") row.phases.push(item);
  else if (cat === "cut") row?.block.cluster.cuts.push(item);
  else if (cat === "end") Object.assign(row.block.cluster, {stop: ts, end: args.until});
  else if (cat !== "wake") addItem(reader, item);
  else if (ph === "s") reader.latest.cause = reader.byEnd.get(`${tid} ${ts + 1}`);
}

function arrange(cluster) {
  const hues = new Map();
  for (const block of cluster.blocks) {
    block.rows.sort((a, b) => a.order - b.order);
    for (const row of block.rows) {
      row.items.sort((a, b) => a.begin - b.begin);
      if (row.kind === "mbarrier" && !hues.has(row.name)) hues.set(row.name, hues.size);
      row.hue = row.kind === "mbarrier" ? [0, 1, 2, 3, 5, 4][hues.get(row.name) % 6] : 7;
    }
  }
  cluster.rows = cluster.blocks.flatMap((block) => block.rows);
  cluster.items.sort((a, b) => a.begin - b.begin);
  cluster.begin = Math.min(cluster.stop, ...cluster.rows.map((row) => row.life?.begin ?? Infinity));
}

function readTrace({traceEvents}) {
  const reader = {trace: {launches: []}, blocks: new Map(), threads: new Map(), byEnd: new Map()};
  for (const event of traceEvents) (event.ph === "M" ? readMetadata : readEvent)(reader, event);
  reader.trace.launches.flatMap((launch) => launch.clusters).forEach(arrange);
  return reader.trace;
}

// The room that each moment has before it, where events are evenly spaced.
function roomOfMoments(cluster) {
  const room = new Map([[cluster.begin, 0]]);
  const give = (time, wanted) => room.set(time, Math.max(wanted, room.get(time) ?? 0));
  for (const item of cluster.items) {
    give(item.begin, item.type === "wait" ? 0.5 : 1);
    if (item.type === "wait") give(item.end, 0.6);
    if (item.type === "operation") give(item.end - 1, 1);
  }
  for (const cut of cluster.cuts.filter((each) => each.until > each.begin)) {
    give(cut.begin, 1);
    give(cut.until, 16);
  }
  give(cluster.stop, 1);
  if (cluster.end > cluster.stop) give(cluster.end, Math.min(30, 4 + room.size * 0.6));
  return room;
}

// Turns times into positions, in events' worth of room, and back.
function makeAxis(cluster, spacing) {
  const room = roomOfMoments(cluster);
  let times = [...room.keys()].sort((a, b) => a - b);
  let length = 0;
  let positions = times.map((time) => (length += room.get(time)));
  if (spacing === "steps") [times, positions] = [[cluster.begin, cluster.end], [0, length]];
  const between = (from, to) => (value) => {
    const i = Math.max(0, Math.min(lastAtOrBefore(from, value), from.length - 2));
    const part = (value - from[i]) / (from[i + 1] - from[i]) || 0;
    return to[i] + Math.max(0, Math.min(1, part)) * ((to[i + 1] ?? to[i]) - to[i]);
  };
  return {length, position: between(times, positions), time: between(positions, times)};
}

function countsAt(row, time) {
  return row.counts[lastAtOrBefore(row.counts, time, (each) => each.begin)];
}
