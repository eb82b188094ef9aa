"""Follows a page as a reader would, in a checkout of the reader's own. A block's first line says
what it is:

    ```console      Commands after `$ `, each followed by all that it prints.
    ```sh           Commands whose output is not shown.
    ```c FILE       Consecutive lines of that file.
    ```diff FILE    An edit. It must fit one place, and lasts until the next heading.
    ```text sketch  A drawing or a formula, which is not output.

A command must succeed, unless it ends with the summary of a run that it shows. A picture must
equal the file of its name that a command on the page wrote. Links must lead somewhere, and a
command in running text must also be in a block.
"""

from __future__ import annotations

import os
import re
import shutil
import subprocess
from pathlib import Path

from page import PROMPT, PageError, Part, commands, find_once, parse, sides

# These build the whole project, or run this very test. It is enough that CI runs them.
RUN_BY_CI = re.compile(r"\./dev (demo|test|pages|lint)")
SUMMARY = re.compile(r"drywarp: (failed|proved): ")
INLINE_COMMAND = re.compile(r"`((?:\./dev|nvcc|drywarp [^\s`]+) [^`]+)`")
LINK = re.compile(r"(!?)\[[^\]]*\]\(([^)#:]*)(?:#([^)]*))?\)")
TIMEOUT_SECONDS = 500


class Reader:
    def __init__(self, source: Path, checkout: Path, has_nvcc: bool = False) -> None:
        self.source = source
        self.checkout = checkout
        self.has_nvcc = has_nvcc
        self.skipped: list[str] = []
        self._originals: dict[Path, str] = {}
        self.open_shell()

    def open_shell(self) -> None:
        """Forgets what earlier pages exported."""
        self._variables = {k: v for k, v in os.environ.items() if not k.startswith("DRYWARP_")}
        self._variables["DRYWARP_CACHE_DIR"] = str(self.checkout / "cache")

    def follow(self, page: Path) -> dict[Path, str]:
        """Returns what the page and its pictures should hold."""
        parts = parse(page.read_text(encoding="utf-8"))
        shown = [command for part in parts for command in commands(part)]
        pictures: list[Path] = []
        try:
            for part in parts:
                if part.info is None:
                    pictures += self._read_prose(part, page, shown)
                else:
                    self._follow_block(part)
        except PageError as error:
            raise PageError(f"line {part.line}: {error}") from None
        finally:
            self._undo_edits()
        real = {picture: self._written(picture.name) for picture in pictures}
        return {page: "".join(part.text() for part in parts), **real}

    def _read_prose(self, part: Part, page: Path, shown: list[str]) -> list[Path]:
        """Returns its pictures."""
        prose = " ".join(part.lines)
        if prose.startswith("#"):
            self._undo_edits()
        for mention in INLINE_COMMAND.findall(prose):
            if not any(mention in command for command in shown):
                raise PageError(f"`{mention}` is in no block, so it would go unchecked")
        links = LINK.findall(prose)
        for is_picture, path, anchor in links:
            if not is_picture:
                check_link(page.parent / path if path else page, anchor)
        return [(page.parent / path).resolve() for is_picture, path, _ in links if is_picture]

    def _follow_block(self, part: Part) -> None:
        language, _, name = (part.info or "").partition(" ")
        if part.info in ("console", "sh"):
            self._run_block(part)
        elif language == "c" and name:
            find_once(part.lines, self._written(name).splitlines())
        elif language == "diff" and name:
            self._edit(name, *sides(part.lines))
        elif part.info != "text sketch":
            raise PageError(f"a '{part.info}' block cannot be checked; reader.py lists the kinds")

    def _run_block(self, part: Part) -> None:
        to_run = commands(part)
        if not to_run:
            raise PageError("the block has no command")
        missing = self._missing_tool("\n".join(to_run))
        if missing:
            self.skipped.append(f"`{to_run[0]}`: no {missing}")
        elif part.info == "console":
            part.lines = [
                line for command in to_run for line in [PROMPT + command, *self._run(command, True)]
            ]
        else:
            for command in to_run:
                if RUN_BY_CI.fullmatch(command):
                    find_once([f"stage {command}"], read_lines(self.source / ".ci/run"))
                else:
                    self._run(command, False)

    def _missing_tool(self, script: str) -> str | None:
        if script.startswith("nvcc ") and not self.has_nvcc:
            return "nvcc; the hw preset runs it"
        return "gdb" if "drywarp debug " in script and not shutil.which("gdb") else None

    def _run(self, command: str, output_is_shown: bool) -> list[str]:
        saved = self.checkout / "variables"
        result = subprocess.run(
            ["bash", "-c", f"trap 'env -0 >\"$0\"' EXIT\n{command}", saved],
            cwd=self.checkout,
            env=self._variables,
            encoding="utf-8",
            timeout=TIMEOUT_SECONDS,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            check=False,
        )
        pairs = os.fsdecode(saved.read_bytes()).split("\0")[:-1]
        self._variables = dict(pair.split("=", 1) for pair in pairs)
        output = [line.rstrip() for line in result.stdout.splitlines()]
        if result.returncode != 0 and not (
            output_is_shown and output and SUMMARY.match(output[-1])
        ):
            raise PageError(f"`{command}` ended with status {result.returncode}:\n{result.stdout}")
        return output

    def _written(self, name: str) -> str:
        if not (self.checkout / name).is_file():
            raise PageError(f"the reader has no file {name}")
        return (self.checkout / name).read_text(encoding="utf-8")

    def _edit(self, name: str, before: list[str], after: list[str]) -> None:
        text = self._written(name)
        lines = text.splitlines()
        start = find_once(before, lines)
        lines[start : start + len(before)] = after
        self._originals.setdefault(self.checkout / name, text)
        (self.checkout / name).write_text("\n".join(lines) + "\n", encoding="utf-8")

    def _undo_edits(self) -> None:
        while self._originals:
            path, text = self._originals.popitem()
            path.write_text(text, encoding="utf-8")


def read_lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").splitlines()


def check_link(target: Path, anchor: str) -> None:
    if not target.exists():
        raise PageError(f"a link leads to {target}, which does not exist")
    if anchor:
        headings = [
            line.lstrip("#").strip().lower() for line in read_lines(target) if line[:1] == "#"
        ]
        if anchor not in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]:
            raise PageError(f"{target} has no heading #{anchor}")
