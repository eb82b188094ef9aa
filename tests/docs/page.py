"""A Markdown page as a list of prose and fenced blocks, which can be written back."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

FENCE = "```"
PROMPT = "$ "


class PageError(Exception):
    """The page says something that cannot be done, so no rewriting can mend it."""


@dataclass
class Part:
    line: int
    info: str | None  # what follows the opening fence; None for prose
    lines: list[str] = field(default_factory=list)

    def text(self) -> str:
        fenced = self.lines if self.info is None else [FENCE + self.info, *self.lines, FENCE]
        return "".join(line + "\n" for line in fenced)


def parse(text: str) -> list[Part]:
    """Each heading starts a new part of prose."""
    parts = [Part(1, None)]
    for number, line in enumerate(text.splitlines(), 1):
        in_prose = parts[-1].info is None
        if line.startswith(FENCE):
            parts.append(Part(number, line[len(FENCE) :]) if in_prose else Part(number + 1, None))
        elif in_prose and line.lstrip().startswith((FENCE, "~~~", PROMPT)):
            raise PageError(f"line {number}: this would go unchecked; use an unindented {FENCE}")
        elif in_prose and line.startswith("#"):
            parts.append(Part(number, None, [line]))
        else:
            parts[-1].lines.append(line)
    if parts[-1].info is not None:
        raise PageError(f"line {parts[-1].line}: the block has no end")
    return parts


def commands(part: Part) -> list[str]:
    """The commands of a block, without prompts and comments."""
    if part.info == "console":
        return [line[len(PROMPT) :] for line in part.lines if line.startswith(PROMPT)]
    if part.info == "sh":
        return [re.sub(r"\s+# .*", "", line) for line in part.lines]
    return []


def sides(diff: list[str]) -> tuple[list[str], list[str]]:
    """The lines before an edit and after it."""
    if not all(line.startswith(("-", "+", " ")) for line in diff):
        raise PageError("each line of a diff starts with -, + or a space")
    before = [line[1:] for line in diff if line[0] != "+"]
    after = [line[1:] for line in diff if line[0] != "-"]
    if before == after:
        raise PageError("the diff changes nothing")
    return before, after


def find_once(wanted: list[str], lines: list[str]) -> int:
    places = [i for i in range(len(lines)) if lines[i : i + len(wanted)] == wanted]
    if len(places) != 1:
        raise PageError(f"the file has these lines {len(places)} times, not once")
    return places[0]
