"""Stopping: at findings, at a breakpoint for one thread, and not at the signals of a kernel.

The library calls dw_debugger_trap before a launch until it is told that a debugger is there, and
from then on at each new finding.
"""

import gdb

from . import backtraces, machine, view

LIBRARY = "libdrywarp_sim"
LEVELS = ("errors", "all", "none")


def is_loaded():
    return any(LIBRARY in each.filename for each in gdb.objfiles())


def tell_library():
    state = machine.debugger()
    follows = any(isinstance(each, ThreadBreakpoint) for each in gdb.breakpoints())
    gdb.selected_inferior().write_memory(state.place("attached"), b"\1")
    if follows:
        gdb.selected_inferior().write_memory(state.place("follows_search"), b"\1")


class Trap(gdb.Breakpoint):
    level = "errors"
    finding = None  # the text of the latest
    made = None

    def __init__(self):
        super().__init__("dw_debugger_trap", internal=True)
        self.silent = True

    def stop(self):
        tell_library()
        launch = machine.own_launch()
        if launch is not None and launch["has_turned"]:
            ThreadBreakpoint.rest(launch["is_searching"] != 0)
        if launch is None or not launch["report"]:
            return False
        return Trap.level == "all" or (Trap.level == "errors" and launch["is_error"] != 0)


def show_culprit(launch):
    culprit = machine.Thread(launch["culprit"])
    backtraces.show_selected(culprit, view.select(culprit))
    if launch["has_moved_on"] or culprit.state() == "exited":
        block = str(culprit.block()).replace(" of PE ", " pe ")
        gdb.write(
            "[It has gone on since the finding's line. To stop there, `run` again after\n"
            f" `dw break FILE:LINE thread {culprit['tid']} {block}`.]\n"
        )
    if launch.run["muted"]:
        gdb.write("[The first schedule passed. This is a later one, which is thrown away.]\n")


def show_host_caller():
    frame = gdb.newest_frame()
    while frame.older() and (view.is_emulators(frame) or not frame.find_sal().symtab):
        frame = frame.older()
    gdb.write("[No GPU thread is at this finding. This is the host's call.]\n")
    frame.select()
    gdb.execute("frame")


def show_finding():
    launch = machine.own_launch()
    Trap.finding = launch.text("report")
    if launch["culprit"]:
        gdb.write("\n" + Trap.finding)
        show_culprit(launch)
    else:
        show_host_caller()  # the library has just printed the report


def caveat(launch, thread):
    """Why what the thread is doing does not count, or None."""
    if thread.is_pretending():
        return "is trying out an answer to a test, and will be put back"
    return None if launch.is_shown() else "is in a schedule that the search is only trying"


def on_stop(event):
    view.VIEW.forget()
    hit = [each for each in getattr(event, "breakpoints", ()) if each.is_valid()]
    if Trap.made in hit:
        show_finding()
        return
    thread = machine.running_thread()
    doubt = caveat(machine.own_launch(), thread) if thread else None
    if doubt:
        gdb.write(f"[GPU {thread} {doubt}. `dw break` skips such stops.]\n")
    elif thread and (isinstance(event, gdb.SignalEvent) or any(each.visible for each in hit)):
        gdb.write(f"[GPU {thread}]\n")


class ThreadBreakpoint(gdb.Breakpoint):
    """`wanted` is asked about each thread that comes to it in earnest."""

    resting = []

    def __init__(self, location, wanted, **options):
        super().__init__(location, **options)
        self.wanted = wanted
        if gdb.selected_inferior().pid and is_loaded():
            tell_library()

    @classmethod
    def rest(cls, is_searching):
        """Takes them all out while the search runs, which they would slow down greatly."""
        for each in cls.resting:
            if each.is_valid():
                each.enabled = True
        everyone = gdb.breakpoints() if is_searching else ()
        cls.resting = [each for each in everyone if isinstance(each, cls) and each.enabled]
        for each in cls.resting:
            each.enabled = False

    def stop(self):
        launch = machine.own_launch()
        thread = launch.running_thread() if launch else None
        return thread is not None and not caveat(launch, thread) and self.wanted(thread)


def finish_line():
    """Runs until the selected thread is at its next line, whichever threads go first."""
    thread = view.VIEW.selected()
    frames = view.kernel_frames()
    if not frames:
        raise gdb.GdbError("The selected GPU thread is not in the kernel.")
    if frames[0].pc() != gdb.newest_frame().pc() or view.VIEW.registers:
        line = frames[0].find_sal().line
        back = ThreadBreakpoint(f"*{frames[0].pc()}", lambda other: other == thread, internal=True)
        back.silent = True
        view.VIEW.forget()
        try:
            gdb.execute("continue")
            arrived = back.hit_count > 0
        finally:
            back.delete()
        if not arrived:
            return
        if gdb.newest_frame().find_sal().line != line:
            backtraces.show_selected(thread, gdb.newest_frame())
            return
    gdb.execute("next")


class InKernel(gdb.Function):
    """$dw_in_kernel(): whether a GPU thread is running."""

    def __init__(self):
        super().__init__("dw_in_kernel")

    def invoke(self):
        return machine.running_thread() is not None


def on_new_objfile(event):
    if LIBRARY not in event.new_objfile.filename:
        return
    machine.table.cache_clear()
    if Trap.made is None:
        Trap.made = Trap()


def install():
    InKernel()
    gdb.events.stop.connect(on_stop)
    gdb.events.exited.connect(lambda _event: ThreadBreakpoint.rest(False))
    gdb.events.new_objfile.connect(on_new_objfile)
    if is_loaded():
        Trap.made = Trap()
    # A kernel's faults become findings. A catchpoint whose condition fails passes its signal on.
    gdb.execute("catch signal SIGSEGV SIGBUS SIGFPE SIGILL SIGABRT", to_string=True)
    gdb.execute("condition $bpnum !$dw_in_kernel()", to_string=True)
    gdb.execute("handle SIGVTALRM nostop noprint pass", to_string=True)
    gdb.execute("set print thread-events off")
