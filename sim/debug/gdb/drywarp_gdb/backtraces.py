"""A frame filter: a GPU thread's backtrace has only the user's code, under the user's names.

A translated kernel's functions are called f0, f1 and so on, and gdb knows nothing of what nvcc
inlined. The library does, for the place of each step.
"""

import re

import gdb
from gdb.FrameDecorator import FrameDecorator

from . import machine, view


def demangled(name):
    try:
        return gdb.execute(f"demangle -l c++ -- {name}", to_string=True).strip()
    except gdb.error:
        return name


def short_name(mangled):
    """Without parameters and template arguments, which may fill pages."""
    name = demangled(mangled)
    count = 1
    while count:
        name, count = re.subn(r"<[^<>]*>", "{...}", name)
    name = re.sub(r"(?<!operator)\((?!anonymous).*", "", name)
    return name.replace("{...}", "<...>")


class Renamed(FrameDecorator):
    def __init__(self, base, name, location=None):
        super().__init__(base)
        self.name = name
        self.location = location

    def function(self):
        return self.name

    def frame_args(self):
        """After a stack overflow they may lie in the guard page, and cannot be read."""
        arguments = list(super().frame_args() or ())
        try:
            for each in arguments:
                each.symbol().value(self.inferior_frame()).fetch_lazy()
        except gdb.error:
            return None
        return arguments

    def filename(self):
        return self.location.text("file") if self.location else super().filename()

    def line(self):
        return self.location["line"] if self.location else super().line()


def inlining_chain(thread):
    """The locations of a translated thread's latest step, from the instruction outwards."""
    translation = thread.block().translation()
    offset = thread["where"] - translation["sites"]
    if not 0 <= offset < translation["site_count"] * machine.constant("dw_translated_site"):
        return []
    site = machine.Record("dw_translated_site", thread["where"])
    chain = site.chain("location", "dw_location", "inlined_at")
    return [each for each in chain if each["file"] and each["line"]]


def function_name(frame, thread):
    kernel = thread.block().kernel.text("name")
    name = frame.name() or "??"
    if not thread.block().translation():
        return kernel if name == kernel + "_body" else name
    return kernel if name == "f0" else "device function" if re.fullmatch(r"f\d+", name) else name


def is_in_step(frame):
    """Whether the frame has called the emulator, so that the thread's latest step is its place."""
    callee = frame.newer()
    return callee is not None and view.is_emulators(callee) and callee.type() != gdb.SIGTRAMP_FRAME


def innermost_calls(frame, thread):
    """The functions that a thread's innermost frame stands for, each with its location or None."""
    name = function_name(frame, thread)
    knows_chain = thread.block().translation() and is_in_step(frame)
    calls = []
    for location in inlining_chain(thread) if knows_chain else ():
        mangled = location.text("function")
        calls.append((short_name(mangled) if mangled else name, location))
        # The chain may go on into the callers, which have frames of their own.
        if frame.name() != "f0" and location["line"] == frame.find_sal().line:
            break
    return calls or [(name, None)]


class KernelFrames:
    name = "drywarp"
    priority = 100
    enabled = True

    def filter(self, decorated_frames):
        wanted = view.kernel_frames()
        return self.keep(decorated_frames, wanted) if wanted else decorated_frames

    @staticmethod
    def keep(decorated_frames, wanted):
        thread = view.VIEW.selected()
        for decorated in decorated_frames:
            frame = decorated.inferior_frame()
            if frame == wanted[0]:
                yield from (Renamed(decorated, *call) for call in innermost_calls(frame, thread))
            elif frame in wanted:
                yield Renamed(decorated, function_name(frame, thread))


gdb.frame_filters[KernelFrames.name] = KernelFrames()


def describe(frame, thread):
    """A thread's innermost frame, as in `relay at relay.c:16`."""
    line = frame.find_sal()
    place = f" at {line.symtab.filename}:{line.line}" if line.symtab else ""
    names = (name for name, at in innermost_calls(frame, thread) if at and at["line"] == line.line)
    return next(names, function_name(frame, thread)) + place


def show_selected(thread, frame):
    """Says where a thread is that view.select has returned `frame` for."""
    if frame is None:
        state = "has not started" if thread.state() == "unstarted" else "has left the kernel"
        gdb.write(f"[GPU {thread} {state}]\n")
        return
    gdb.write(f"[GPU {thread}, in {describe(frame, thread)}]\n")
    # `frame` would show the function's C name. Its last line is the source, if that can be read.
    lines = gdb.execute("frame", to_string=True).splitlines()
    if len(lines) > 1 and frame.find_sal().symtab.filename not in lines[-1]:
        gdb.write(lines[-1] + "\n")
