"""Fails unless docs/comparison.md, and the README's line about it, are what results.json and the
emulator's present answers give. With --update it rewrites the page instead; the build's target
`update_comparison` runs that. Neither needs a GPU."""

from __future__ import annotations

import argparse
import difflib
import sys
from pathlib import Path

import page
from results import ResultsError
from rows import collect


def check(runner: Path, update: bool) -> bool:
    rows = collect(runner)
    real = page.render(rows)
    if update:
        page.PATH.write_text(real, encoding="utf-8")
    shown = page.PATH.read_text(encoding="utf-8")
    if shown != real:
        print(*difflib.unified_diff(shown.split("\n"), real.split("\n"), "shown", "real"), sep="\n")
        print("If drywarp's new answers are right, build the target update_comparison.")
        return False
    figure = page.readme_figure(rows)
    if figure not in " ".join((page.SOURCE / "README.md").read_text(encoding="utf-8").split()):
        print(f"README.md should say: {figure}")
        return False
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runner", type=Path, help="run_field_sim")
    parser.add_argument("--update", action="store_true")
    arguments = parser.parse_args()
    try:
        return 0 if check(arguments.runner, arguments.update) else 1
    except ResultsError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    sys.exit(main())
