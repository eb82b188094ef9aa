"""Holds the includes of each folder to the table in docs/internals.md."""
import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
ROOMS = {path.name for path in (ROOT / "sim").iterdir() if path.is_dir()}


def allowances() -> dict[str, tuple[str, ...]]:
    """By folder, the beginnings of the paths that it may include."""
    page = (ROOT / "docs/internals.md").read_text()
    return {
        folder: ("",) if "all of sim" in uses else tuple(re.findall(r"`([^`]+)`", uses))
        for folder, uses in re.findall(r"^\| `([\w/]+/)` \|[^|]*\|([^|]*)\|$", page, re.M)
    }


def crossings(folder: str, allowed: tuple[str, ...]) -> list[str]:
    own = Path(folder).name
    return [
        f"{source.relative_to(ROOT)} includes {header}"
        for source in sorted((ROOT / folder).rglob("*"))
        if source.suffix in (".c", ".h", ".cu", ".cuh")
        for header, room in re.findall(r'^#include "(?:\.\./)*((\w+)/[^"]+)"',
                                       source.read_text(), re.M)
        if room in ROOMS and room != own and not header.startswith(allowed)
    ]


def main() -> int:
    table = allowances()
    problems = [f"sim/{room}/ has no row" for room in ROOMS if f"sim/{room}/" not in table]
    for folder, allowed in table.items():
        problems += crossings(folder, allowed)
    if not crossings("sim/isa/", ()):
        problems.append("the test does not see that sim/isa includes sim/engine")
    print("\n".join(problems) or f"{len(table)} folders keep to the table")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
