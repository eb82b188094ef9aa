"""Names in shared memory, and mbarriers."""

import struct

import gdb

from . import backtraces, machine

MBARRIER_BYTES = 8


def shared_struct(block):
    """The parameter that points to a C kernel's shared struct, or None."""
    scope = gdb.block_for_pc(block.kernel["body"]) if block.kernel["body"] else None
    parameters = [symbol for symbol in scope or () if symbol.is_argument]
    return parameters[1] if len(parameters) == 2 else None


def path_in(kind, offset):
    """Such as `.full[1]`, down to an mbarrier."""
    bare = kind.strip_typedefs()
    if bare.code == gdb.TYPE_CODE_ARRAY and bare.target().sizeof:
        index, rest = divmod(offset, bare.target().sizeof)
        return f"[{index}]{path_in(bare.target(), rest)}"
    if bare.code in (gdb.TYPE_CODE_STRUCT, gdb.TYPE_CODE_UNION) and "dw_mbarrier" not in str(kind):
        for field in bare.fields():
            start = getattr(field, "bitpos", -8 * field.type.sizeof) // 8
            if start <= offset < start + field.type.sizeof:
                step = f".{field.name}" if field.name and not field.is_base_class else ""
                return step + path_in(field.type, offset - start)
    return f" + {offset}" if offset else ""


def variables(block):
    """A translated kernel's, as (name, offset in the block's window, bytes)."""
    translation = block.translation()
    run = block.run
    count = translation["shared_variable_count"]
    for each in translation.array("shared_variables", "dw_shared_variable", count):
        name = backtraces.demangled(each.text("name")).rsplit("::", 1)[-1]
        yield name, run["shared_begin"] + each["offset"], each["bytes"]
    if translation["dynamic_shared_name"]:
        start = run["dynamic_begin"]
        yield translation.text("dynamic_shared_name"), start, run["shared_end"] - start


def name_of(block, offset):
    if block.translation():
        for name, start, size in variables(block):
            if start <= offset < start + size:
                return name + (f" + {offset - start}" if offset > start else "")
    elif offset >= block.run["dynamic_begin"]:
        return f"dynamic shared memory + {offset - block.run['dynamic_begin']}"
    elif shared_struct(block) is not None:
        parameter = shared_struct(block)
        kind = parameter.type.strip_typedefs().target()
        return parameter.name + path_in(kind, offset - block.run["shared_begin"])
    return f"shared offset {offset:#x}"


def address_of(block, name):
    for known, start, _ in variables(block) if block.translation() else ():
        if known == name:
            return block["window"] + start
    raise gdb.GdbError(f"The kernel was not translated with a shared variable `{name}`.")


class Mbarrier(machine.Record):
    def __init__(self, address):
        super().__init__("dw_mbarrier_state", address)
        self.block = machine.Block(self["cta"])
        self.name = name_of(self.block, self["offset"])
        self.pointer = self.block["window"] + self["offset"]

    def total(self, kind):
        """Of the signals of one kind in the current phase."""
        return sum(
            each["amount"]
            for each in self.chain("signallers", "dw_signaller")
            if each["kind"] == machine.constant(kind) and each["phase"] == self["phase"]
        )

    def tx_count(self):
        return struct.unpack("=i", machine.read(self.place("tx"), 4))[0]

    def in_flight(self):
        for each in self.chain("signals.head", "dw_async"):
            size = f" of {each['tx_bytes']} bytes" if each["tx_bytes"] else ""
            yield f"{each.text('name')}{size}, from {machine.Thread(each['issuer.thread'])}"


def mbarriers(block):
    """Those that are initialized, by address."""
    isa = block.follow("isa", "dw_isa_cta")
    states = isa.chain("mbarriers", "dw_mbarrier_state") if isa else ()
    live = [Mbarrier(each.address) for each in states if each["seal.live"]]
    return sorted(live, key=lambda bar: bar.pointer)


def awaited_mbarrier(thread):
    """The address of the state that the thread waits for or polls, and how; or None."""
    kind = machine.debugger()["mbarrier_wait"]
    if thread.state() not in ("blocked", "polling") or thread["wait.kind"] != kind:
        return None
    operand = thread["wait.operand"]
    by_token = operand == machine.constant("DW_WAITS_BY_TOKEN")
    return thread["wait.object"], "a token" if by_token else f"parity {operand}"
