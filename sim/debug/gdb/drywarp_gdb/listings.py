"""What `dw threads` and `dw mbarrier` print."""

import collections

import gdb

from . import backtraces, machine, shared, view

STATES = ["running", *machine.STATES.values()]


def name_threads(numbers):
    """Such as `threads 0-3, 8`, from numbers in order."""
    runs = []
    for number in numbers:
        if runs and runs[-1][1] == number - 1:
            runs[-1][1] = number
        else:
            runs.append([number, number])
    spelt = ", ".join(str(first) if first == last else f"{first}-{last}" for first, last in runs)
    return f"thread {spelt}" if len(numbers) == 1 else f"threads {spelt}"


def group_threads(block, running):
    """By state, latest step and wait."""
    groups = collections.defaultdict(list)
    for thread in block.threads():
        state = "running" if thread == running else thread.state()
        place = thread["where"] if thread["stack"] and state != "exited" else None
        groups[state, place, shared.awaited_mbarrier(thread)].append(thread)
    return groups


def whereabouts(thread, awaited):
    frame = view.select(thread)
    words = f"  in {backtraces.describe(frame, thread)}" if frame else ""
    if awaited:
        words += f", on `{shared.Mbarrier(awaited[0]).name}` with {awaited[1]}"
    return words


def list_block(block, states):
    running = machine.running_thread()
    chosen = view.VIEW.selected()
    lines = []
    with view.Visit():
        for (state, _, awaited), members in group_threads(block, running).items():
            if not states or state in states:
                who = name_threads([thread["tid"] for thread in members])
                mark = "*" if chosen in members else " "
                lines.append(f"{mark} {state:<10} {who}{whereabouts(members[0], awaited)}\n")
    if lines:
        gdb.write(f"{block}:\n{''.join(lines)}")
    return bool(lines)


def show_waiters(bar):
    ways = collections.defaultdict(list)
    for thread in bar.block.threads():
        awaited = shared.awaited_mbarrier(thread)
        if awaited and awaited[0] == bar.address:
            ways[awaited[1]].append(thread["tid"])
    for way, numbers in ways.items():
        gdb.write(f"  waiting with {way}: {name_threads(numbers)}\n")


def show_mbarrier(bar):
    phase = bar["phase"]
    gdb.write(
        f"`{bar.name}` of {bar.block}, at shared offset {bar['offset']:#x}:\n"
        f"  phase {phase}: a wait with parity {phase % 2} blocks, and with {1 - phase % 2} passes\n"
        f"  arrivals: {bar.total('DW_SIGNAL_ARRIVAL')} made, {bar['pending']} pending; "
        f"each phase expects {bar['expected']}\n"
        f"  tx-count: {bar.tx_count()} ({bar.total('DW_SIGNAL_EXPECT')} bytes announced, "
        f"{bar.total('DW_SIGNAL_COMPLETE')} delivered)\n"
    )
    for operation in bar.in_flight():
        gdb.write(f"  in flight: {operation}\n")
    show_waiters(bar)
