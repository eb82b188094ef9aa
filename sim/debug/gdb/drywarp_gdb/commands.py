"""The `dw` commands and the convenience functions. Their docstrings are gdb's help."""

import inspect
import re

import gdb

from . import backtraces, listings, machine, shared, stops, view
from .choice import Choice, find_thread


def selected_thread():
    machine.current_launch()
    if view.VIEW.selected() is None:
        raise gdb.GdbError("No GPU thread is selected. Choose one with `dw thread N`.")
    return view.VIEW.selected()


def command(name, completer=gdb.COMPLETE_NONE):
    def install(function):
        def invoke(_self, words, _from_tty):
            try:
                function(words)
            except gdb.error as error:
                raise gdb.GdbError(str(error)) from None

        members = {"__doc__": inspect.getdoc(function), "invoke": invoke}
        type(name, (gdb.Command,), members)(f"dw {name}", gdb.COMMAND_USER, completer)

    return install


def convenience(function):
    members = {"__doc__": inspect.getdoc(function), "invoke": staticmethod(function)}
    type(function.__name__, (gdb.Function,), members)(function.__name__)


class Prefix(gdb.Command):
    """Look at the GPU threads and mbarriers of a kernel that drywarp is running."""

    def invoke(self, words, _from_tty):
        if words:
            raise gdb.GdbError(f"There is no command `dw {words}`. Try `help dw`.")
        gdb.execute("help dw")


Prefix("dw", gdb.COMMAND_USER, gdb.COMPLETE_COMMAND, True)


@command("threads")
def list_threads(words):
    """List the GPU threads of the resident blocks, by state and place.
    Usage: dw threads [STATE...] [block X,Y,Z] [pe N]
    A STATE is running, ready, blocked, polling, unstarted or exited."""
    choice = Choice(words)
    states = choice.rest.split()
    if choice.thread or any(state not in listings.STATES for state in states):
        raise gdb.GdbError(f"A state is one of {', '.join(listings.STATES)}; not `{words}`.")
    listed = [listings.list_block(each, states) for each in choice.blocks()]
    if not any(listed):
        gdb.write("No such threads.\n")


@command("thread")
def choose_thread(words):
    """Select a GPU thread, for bt, up, print and the like, until the program goes on.
    Usage: dw thread [N [block X,Y,Z] [pe N]]
    N counts through the block, or is X,Y,Z. The block defaults to the selected thread's."""
    thread = find_thread(words) if words else selected_thread()
    backtraces.show_selected(thread, view.select(thread))


@command("bt")
def show_backtrace(words):
    """Show a GPU thread's backtrace, without selecting it.
    Usage: dw bt [N [block X,Y,Z] [pe N]]"""
    thread = find_thread(words) if words else selected_thread()
    with view.Visit():
        if view.select(thread):
            gdb.execute("backtrace")
        else:
            backtraces.show_selected(thread, None)


@command("break", gdb.COMPLETE_LOCATION)
def set_breakpoint(words):
    """Set a breakpoint for some GPU threads.
    Usage: dw break LOCATION [thread N] [block X,Y,Z] [pe N]
    It skips the schedules that the search only tries. Add a condition with `condition`."""
    choice = Choice(words)
    if not choice.rest or re.search(r" (thread|block|pe|if)( |$)", choice.rest):
        raise gdb.GdbError("Usage: dw break LOCATION [thread N] [block X,Y,Z] [pe N]")
    stops.ThreadBreakpoint(choice.rest, choice.has_thread)


@command("next")
def step_thread(_words):
    """Run until the selected GPU thread is at its next line. Other threads may run meanwhile.
    Usage: dw next"""
    selected_thread()
    stops.finish_line()


def span_of(expression, block):
    """The addresses that an expression stands for: an object, a pointer or a shared offset."""
    value = gdb.parse_and_eval(expression)
    kind = value.type.strip_typedefs()
    if kind.code == gdb.TYPE_CODE_PTR:
        return range(int(value), int(value) + max(kind.target().sizeof, 1))
    is_offset = kind.code == gdb.TYPE_CODE_INT and (kind.sizeof < 8 or value.address is None)
    if is_offset:
        return range(block["window"] + int(value), block["window"] + int(value) + 1)
    start = int(value.address) if value.address is not None else 0
    return range(start, start + kind.sizeof)


def find_mbarriers(expression, block):
    element = re.fullmatch(r"&?(\w+)\[(\d+)\]", expression)
    if element and block.translation():
        # PTX has forgotten the array's type, so take it for one of mbarriers.
        pointer = shared.address_of(block, element[1]) + shared.MBARRIER_BYTES * int(element[2])
        return [bar for bar in shared.mbarriers(block) if bar.pointer == pointer]
    named = [
        bar
        for bar in shared.mbarriers(block)
        if not expression or re.search(rf"(^|\.){re.escape(expression)}($|[ .[])", bar.name)
    ]
    if named or not expression:
        return named
    span = span_of(expression, block)
    blocks = machine.current_launch().blocks()
    return [bar for each in blocks for bar in shared.mbarriers(each) if bar.pointer in span]


@command("mbarrier", gdb.COMPLETE_EXPRESSION)
def show_mbarriers(words):
    """Show mbarriers: phase, arrivals, bytes, operations in flight, and waiting threads.
    Usage: dw mbarrier [WHICH] [block X,Y,Z] [pe N]
    WHICH is a name that this command prints, an expression for an mbarrier or for what holds some,
    a pointer to either, or a shared offset. Without it, all of the block's are shown."""
    choice = Choice(words)
    expression, block = choice.rest, choice.one_block()
    found = find_mbarriers(expression, block)
    if not found:
        place = f"at `{expression}`" if expression else f"in {block}"
        raise gdb.GdbError(f"No mbarrier is initialized {place}.")
    for bar in found:
        listings.show_mbarrier(bar)


@command("finding")
def show_finding(_words):
    """Show the latest finding again. While stopped at it, also select its thread.
    Usage: dw finding"""
    launch = machine.own_launch()
    if stops.Trap.finding is None:
        raise gdb.GdbError("There has been no finding.")
    gdb.write(stops.Trap.finding)
    if launch and launch["report"] and launch["culprit"]:
        stops.show_culprit(launch)


@command("catch")
def choose_findings(words):
    """Choose the findings to stop at. `all` includes warnings.
    Usage: dw catch errors|all|none"""
    if words not in stops.LEVELS:
        raise gdb.GdbError(f"Expected errors, all or none; it is now {stops.Trap.level}.")
    stops.Trap.level = words


@convenience
def dw_tid():
    """$dw_tid(): the selected GPU thread's number in its block, or -1 in host code."""
    return view.VIEW.selected()["tid"] if view.VIEW.selected() else -1


@convenience
def dw_block(axis=0):
    """$dw_block([AXIS]): its block's x, or for 1 and 2 its y and z; -1 in host code."""
    return view.VIEW.selected().block().id[int(axis)] if view.VIEW.selected() else -1


@convenience
def dw_shared(name):
    """$dw_shared("NAME"): the address of a translated kernel's shared variable, in that block."""
    return machine.pointer(shared.address_of(Choice("").one_block(), name.string()))


stops.install()
