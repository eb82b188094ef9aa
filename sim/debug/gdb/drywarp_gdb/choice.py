"""The words that choose threads: `thread N`, `block X,Y,Z` and `pe N`, in that order."""

import re

import gdb

from . import machine, view

INDEX = r"\(?\d+(?:, *\d+){0,2}\)?"
CLAUSES = (("thread", INDEX), ("block", INDEX), ("pe", r"\d+"))
WORDS = re.compile("(.*?)" + "".join(f"(?:(?:^| +){word} +({form}))?" for word, form in CLAUSES))


def numbers(text):
    return text and [int(number) for number in re.findall(r"\d+", text)]


def padded(index):
    return tuple(index + [0] * (3 - len(index)))


class Choice:
    """`rest` is what comes before those words. What they leave out is None."""

    def __init__(self, words):
        self.rest, thread, block, pe = WORDS.fullmatch(words.strip()).groups()
        self.thread = numbers(thread)
        self.block = block and padded(numbers(block))
        self.pe = pe and int(pe)

    def thread_number(self, block):
        """One number counts through the block, as in reports. None if it is outside."""
        if len(self.thread) == 1:
            return self.thread[0] if self.thread[0] < block.size() else None
        (x, y, z), shape = padded(self.thread), block.run.dim3("config.block")
        inside = all(at < extent for at, extent in zip((x, y, z), shape))
        return x + shape[0] * (y + shape[1] * z) if inside else None

    def has_block(self, block):
        return self.block in (None, block.id) and self.pe in (None, block.pe)

    def has_thread(self, thread):
        block = thread.block()
        is_named = self.thread is None or thread["tid"] == self.thread_number(block)
        return is_named and self.has_block(block)

    def blocks(self):
        found = [each for each in machine.current_launch().blocks() if self.has_block(each)]
        if not found:
            name = f"Block {machine.spell(self.block)} is not" if self.block else "No block is"
            owner = "" if self.pe is None else f" on PE {self.pe}"
            raise gdb.GdbError(f"{name} resident{owner}. `dw threads` lists those that are.")
        return found

    def one_block(self):
        """The one that is most like the selected thread's."""
        blocks = self.blocks()
        if view.VIEW.selected() is None:
            return blocks[0]
        own = view.VIEW.selected().block()
        return max(blocks, key=lambda each: (each.pe == own.pe, each.id == own.id))


def find_thread(words):
    choice = Choice(f"thread {words}")
    if choice.rest or choice.thread is None:
        raise gdb.GdbError(f"Expected N or X,Y,Z, and then perhaps `block X,Y,Z`; not `{words}`.")
    block = choice.one_block()
    number = choice.thread_number(block)
    if number is None:
        asked = ",".join(map(str, choice.thread))
        shape = machine.spell(block.run.dim3("config.block"))
        raise gdb.GdbError(f"There is no thread {asked} in a block of {shape}.")
    return block.threads()[number]
