"""Looking at a GPU thread that is not running.

Such a thread is a fiber, with its registers saved on its stack. An unwinder tells gdb that the
innermost frame was called by that fiber, so that gdb's own commands see the fiber's frames. The
program is not touched, and the pretence ends when it goes on.
"""

import gdb
import gdb.unwinder

from . import machine

# The words that dw_context_switch saves, in order, and how many there are with those of floats.
SAVED = {
    "i386:x86-64": ("r15 r14 r13 r12 rbx rbp rip".split(), 7, "rsp"),
    "aarch64": ([f"x{n}" for n in range(19, 30)] + ["pc"], 20, "sp"),
}

LIBRARIES = ("/libdrywarp", "/drywarp/libcud", "/libc.so", "/libasan", "/libpthread")


class FrameId:
    def __init__(self, sp, pc):
        self.sp = sp
        self.pc = pc


def saved_registers(thread):
    layout = SAVED.get(gdb.newest_frame().architecture().name())
    if layout is None or not machine.constant("DW_SWITCHES_IN_ASSEMBLY"):
        raise gdb.GdbError("With portable fibers, only the running thread's frames can be shown.")
    names, words, stack_pointer = layout
    context = thread["fiber.context"]
    registers = {stack_pointer: context + words * machine.POINTER_BYTES}
    for index, name in enumerate(names):
        registers[name] = machine.number_at(context + index * machine.POINTER_BYTES)
    return registers


def position(frame):
    return int(frame.read_register("sp")), int(frame.read_register("pc"))


class View(gdb.unwinder.Unwinder):
    def __init__(self):
        super().__init__("drywarp")
        self.thread = None  # the one that the user chose
        self.host = None
        self.innermost = None
        self.registers = None  # unless that thread is the running one

    def __call__(self, frame):
        if self.registers is None or position(frame) != self.innermost:
            return None
        # gdb takes a caller that lies below its callee for a corrupt stack.
        below = machine.pointer(self.thread["fiber.context"])
        info = frame.create_unwind_info(FrameId(below, frame.read_register("pc")))
        for name, value in self.registers.items():
            info.add_saved_register(name, gdb.Value(value).cast(frame.read_register(name).type))
        return info

    def forget(self, _event=None):
        was_pretending = self.registers is not None
        self.thread = self.registers = None
        if was_pretending:
            gdb.invalidate_cached_frames()

    def choose(self, thread):
        self.forget()
        if thread["stack"] and thread != machine.running_thread():
            self.innermost = position(gdb.newest_frame())
            self.registers = saved_registers(thread)
        self.thread = thread
        self.host = gdb.selected_thread()
        gdb.invalidate_cached_frames()

    def selected(self):
        """The thread that commands are about, or None."""
        if self.thread and self.host == gdb.selected_thread():
            return self.thread
        return machine.running_thread()


VIEW = View()
gdb.unwinder.register_unwinder(None, VIEW)
gdb.events.cont.connect(VIEW.forget)
gdb.events.exited.connect(VIEW.forget)


def is_emulators(frame):
    library = gdb.solib_name(frame.pc()) or ""
    name = frame.name() or ""
    return (
        frame.type() == gdb.SIGTRAMP_FRAME
        or any(part in library for part in LIBRARIES)
        or name.startswith(("__tsan_", "__ubsan_", "__wrap_mem", "dw_"))
    )


def kernel_frames():
    """The selected thread's frames of the user's code, from the innermost."""
    thread = VIEW.selected()
    frame = gdb.newest_frame() if thread and thread["stack"] else None
    # The real innermost frame stays, and may be another thread's kernel code.
    while frame and VIEW.registers and position(frame) == VIEW.innermost:
        frame = frame.older()
    frames = []
    while frame:
        if not is_emulators(frame):
            frames.append(frame)
        frame = frame.older()
    outermost = frames[-1].name() if frames else None
    if outermost and outermost.endswith(thread.block().kernel.text("name") + "_entry"):
        frames.pop()
    return frames


def select(thread):
    """Makes its innermost frame of the user's code gdb's own. None if it has no such frame."""
    VIEW.choose(thread)
    frames = kernel_frames()
    if frames:
        frames[0].select()
    return frames[0] if frames else None


class Visit:
    """Leaves the user's choice of thread and frame as it was."""

    def __enter__(self):
        self.thread = VIEW.thread
        self.level = gdb.selected_frame().level()

    def __exit__(self, *_exception):
        if self.thread:
            VIEW.choose(self.thread)
        else:
            VIEW.forget()
        frame = gdb.newest_frame()
        for _ in range(self.level):
            frame = frame.older()
        frame.select()
