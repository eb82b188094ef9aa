"""The emulator's state, read from the program's memory.

The library exports a table of its structs' fields (sim/debug/fields.c), so none of this needs its
debug information. Nothing here calls a function of the program or changes a register.
"""

import functools
import struct

import gdb

ROW = struct.Struct("=56sII")
POINTER_BYTES = 8


def read(address, size):
    return bytes(gdb.selected_inferior().read_memory(address, size))


def number_at(address, size=POINTER_BYTES):
    return struct.unpack({1: "=B", 2: "=H", 4: "=I", 8: "=Q"}[size], read(address, size))[0]


def pointer(address, target="void"):
    return gdb.Value(address).cast(gdb.lookup_type(target).pointer())


def text_at(address):
    return pointer(address, "char").string("utf-8", "replace")


def address_of(symbol):
    try:
        return int(gdb.parse_and_eval(f"(unsigned long) &{symbol}"))
    except gdb.error:
        raise gdb.GdbError("drywarp's library is not loaded; `run` the program first.") from None


@functools.lru_cache(maxsize=None)
def table():
    """Each name has an offset and a size. A constant has only the first."""
    rows = {}
    address = address_of("dw_debugger_fields")
    while True:
        name, offset, size = ROW.unpack(read(address + len(rows) * ROW.size, ROW.size))
        if not name[0]:
            return rows
        rows[name.rstrip(b"\0").decode()] = (offset, size)


def constant(name):
    return table()[name][0]


class Record:
    """A struct in the program. `record["field"]` is a number, or a pointer's address."""

    def __init__(self, kind, address):
        self.kind = kind
        self.address = address

    def __eq__(self, other):
        return isinstance(other, Record) and self.address == other.address

    def place(self, field):
        return self.address + table()[f"{self.kind}.{field}"][0]

    def __getitem__(self, field):
        return number_at(self.place(field), table()[f"{self.kind}.{field}"][1])

    def text(self, field):
        return text_at(self[field]) if self[field] else None

    def dim3(self, field):
        return struct.unpack("=3I", read(self.place(field), 12))

    def follow(self, field, kind):
        return Record(kind, self[field]) if self[field] else None

    def chain(self, field, kind, link="next"):
        each = self.follow(field, kind)
        while each:
            yield each
            each = each.follow(link, kind)

    def array(self, field, kind, count):
        first = self[field]
        return [Record(kind, first + i * constant(kind)) for i in range(count)]


def spell(dim3):
    return "({},{},{})".format(*dim3)


class Block(Record):
    def __init__(self, address):
        super().__init__("dw_cta", address)
        self.id = self.dim3("id")
        self.pe = self.follow("cluster", "dw_cluster")["pe"]
        self.run = self.follow("cluster", "dw_cluster").follow("run", "dw_run")
        self.kernel = self.run.follow("kernel", "dw_kernel")

    def __str__(self):
        return f"block {spell(self.id)}" + (f" of PE {self.pe}" if self.run["config.pes"] else "")

    def threads(self):
        return [Thread(each.address) for each in self.array("threads", "dw_thread", self.size())]

    def size(self):
        return self.run["cta_threads"]

    def translation(self):
        """None for a kernel in C."""
        if self.kernel["has_hooks"] == constant("DW_TRANSLATED"):
            return Record("dw_translated_kernel", self.kernel.address)
        return None


STATES = {
    "DW_THREAD_UNBORN": "unstarted",
    "DW_THREAD_READY": "ready",
    "DW_THREAD_BLOCKED": "blocked",
    "DW_THREAD_PARKED": "polling",
    "DW_THREAD_EXITED": "exited",
}


class Thread(Record):
    def __init__(self, address):
        super().__init__("dw_thread", address)

    def __str__(self):
        return f"thread {self['tid']} of {self.block()}"

    def block(self):
        return Block(self["cta"])

    def state(self):
        stored = self["state"]
        state = next(word for name, word in STATES.items() if constant(name) == stored)
        return "unstarted" if state == "ready" and not self["stack"] else state

    def is_pretending(self):
        """Whether it is running ahead on a pretended answer, and will be put back."""
        return self.follow("cluster", "dw_cluster")["probe.thread"] != 0


class Launch(Record):
    def __init__(self, address):
        super().__init__("dw_debugged", address)
        self.run = self.follow("run", "dw_run")

    def running_thread(self):
        address = number_at(self["current"])
        return Thread(address) if address else None

    def is_shown(self):
        """Whether this schedule is the first or a failing one, and not one of the search's."""
        return self.run is not None and self.run["observed"] != 0

    def blocks(self):
        """Those that are resident, in the order of their ids."""
        clusters = {each["cluster"] for each in self.chain("residents", "dw_resident")}
        if self.running_thread():
            clusters.add(self.running_thread()["cluster"])
        count = self.run["cluster_ctas"]
        blocks = [
            Block(each.address)
            for address in clusters
            for each in Record("dw_cluster", address).array("ctas", "dw_cta", count)
        ]
        return sorted(blocks, key=lambda block: (block.pe, block.id[::-1]))


def debugger():
    return Record("dw_debugger_state", address_of("dw_debugger"))


def own_launch():
    """The launch that gdb's selected host thread is running, or None."""
    host = gdb.selected_thread()
    try:
        for each in debugger().chain("launches", "dw_debugged") if host else ():
            if each["host_thread"] == host.ptid[1]:
                return Launch(each.address)
    except (gdb.GdbError, gdb.MemoryError):
        pass  # the library is not there yet
    return None


def running_thread():
    launch = own_launch()
    return launch.running_thread() if launch else None


def current_launch():
    launch = own_launch()
    if launch is None or launch.run is None:
        raise gdb.GdbError("No kernel is running here.")
    return launch
