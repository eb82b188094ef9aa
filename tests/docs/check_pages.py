"""Follows the README and the course in a scratch checkout, and fails where what they show differs
from what happens. reader.py has the rules. With --update it rewrites their outputs and pictures
instead; the build's target `update_docs` runs that."""

from __future__ import annotations

import argparse
import difflib
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from page import PageError
from reader import Reader

HERE = Path(__file__).resolve().parent
SOURCE = HERE.parents[1]


def make_checkout(checkout: Path, cmake: str, options: list[str]) -> None:
    """The real `dev` and lessons, over the emulator that is already built."""
    shutil.copytree(HERE / "checkout", checkout)
    for folder in ("cmake", "examples/course"):
        shutil.copytree(SOURCE / folder, checkout / folder)
    for name in ("dev", "CMakePresets.json"):
        shutil.copy(SOURCE / name, checkout)
    # This takes the place of `./dev demo`. After it, `./dev course` installs no package.
    for words in (["-B", "build/demo", *options], ["--build", "build/demo"]):
        result = subprocess.run(
            [cmake, *words], cwd=checkout, capture_output=True, text=True, check=False
        )
        if result.returncode != 0:
            sys.exit(f"cannot build the lessons:\n{result.stdout}{result.stderr}")


def compare(path: Path, real: str, update: bool) -> bool:
    shown = path.read_text(encoding="utf-8") if path.exists() else ""
    if shown == real:
        return True
    if update:
        path.write_text(real, encoding="utf-8")
        print(f"rewrote {path}")
        return True
    lines = difflib.unified_diff(
        shown.splitlines(), real.splitlines(), str(path), "real", lineterm=""
    )
    print(*list(lines)[:100], sep="\n")
    print(
        "If the real output is right, build the target update_docs, and reread the prose near it."
    )
    return False


def check(reader: Reader, page: Path, update: bool) -> bool:
    if page.name == "README.md":
        reader.open_shell()
    try:
        real = reader.follow(page)
    except PageError as error:
        print(f"{page}: {error}")
        return False
    return all([compare(path, text, update) for path, text in real.items()])


def all_pages() -> list[Path]:
    course = SOURCE / "docs/course"
    lessons = sorted(set(course.glob("*.md")) - {course / "README.md"})
    return [SOURCE / "README.md", course / "README.md", *lessons, SOURCE / "docs/layouts.md"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--update", action="store_true")
    parser.add_argument("--cmake", default="cmake")
    parser.add_argument("--option", action="append", default=[], help="for checkout/CMakeLists.txt")
    parser.add_argument("--nvcc", type=Path, help="without it, blocks that need nvcc are skipped")
    parser.add_argument("pages", nargs="*", help="relative to the project's root; all by default")
    arguments = parser.parse_args()
    if arguments.nvcc:
        os.environ["PATH"] += os.pathsep + str(arguments.nvcc.parent)

    pages = [SOURCE / page for page in arguments.pages] or all_pages()
    with tempfile.TemporaryDirectory() as folder:
        checkout = Path(folder).resolve() / "drywarp"
        make_checkout(checkout, arguments.cmake, arguments.option)
        reader = Reader(SOURCE, checkout, arguments.nvcc is not None)
        passed = sum(check(reader, page, arguments.update) for page in pages)
    for what in reader.skipped:
        print(f"skipped {what}")
    print(f"{passed} of {len(pages)} pages show what happens")
    return 0 if passed == len(pages) else 1


if __name__ == "__main__":
    sys.exit(main())
