"""Holds a build to the lists in kept/, which have an entry on each line.

An entry that the build lacks breaks someone's program, and nothing here removes it. An entry that
the lists lack fails too, until --update adds it: what is offered once is offered for good.
"""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

import binaries
import headers

HERE = Path(__file__).resolve().parent


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--update", action="store_true", help="add what is new to the lists")
    parser.add_argument("--kept", type=Path, default=HERE / "kept", help="the lists' folder")
    parser.add_argument("--headers", nargs=2, metavar=("COMPILER", "INCLUDE_DIRECTORY"))
    parser.add_argument("--command", nargs=3, metavar=("DRYWARP", "LIBRARY", "SUBJECT"))
    parser.add_argument("--library", nargs=2, metavar=("LIST", "FILE"), action="append", default=[])
    return parser.parse_args()


def offered_lists(arguments: argparse.Namespace) -> dict[str, set[str]]:
    lists = {name: binaries.exports(file) for name, file in arguments.library}
    if arguments.headers:
        lists["headers"] = headers.entries(*arguments.headers)
    if arguments.command:
        lists["command"] = binaries.command_entries(*arguments.command)
    return lists


def check(path: Path, offered: set[str], update: bool) -> list[str]:
    kept = set(path.read_text().splitlines()) if path.exists() else set()
    problems = [f"{path.name}: gone or changed: {entry}" for entry in sorted(kept - offered)]
    # A changed entry must not be kept in both its forms.
    if update and not problems:
        path.write_text("".join(f"{entry}\n" for entry in sorted(offered)))
        return []
    return problems + [f"{path.name}: new: {entry}" for entry in sorted(offered - kept)]


def main() -> int:
    arguments = parse_arguments()
    problems = [
        problem
        for name, offered in offered_lists(arguments).items()
        for problem in check(arguments.kept / f"{name}.txt", offered, arguments.update)
    ]
    if problems:
        print("\n".join(problems))
        print("Put back what is gone. To keep what is new, build the target update_interface.")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
