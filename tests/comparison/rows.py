"""Joins the GPU's results with drywarp's present answers."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from pathlib import Path

import emulator
import results
from results import Form, ResultsError

FIELD_BUGS = Path(__file__).resolve().parents[2] / "docs/field-bugs.md"


@dataclass(frozen=True)
class Row:
    bug: emulator.Bug
    is_idiom: bool
    gpu: dict[str, Form]  # by form; empty for a bug that is left out
    drywarp: dict[str, emulator.Answer]

    @property
    def is_fault(self) -> bool:
        return "faulty" in self.gpu and not self.is_idiom

    @property
    def has_one_form(self) -> bool:
        return list(self.gpu) == ["fixed"]


def whatever_the_seed(answer: emulator.Answer, name: str, manual: str) -> emulator.Answer:
    """Where the seed decides between two kinds, names both, as the field bugs' own page does."""
    either = re.search(rf"^\| `{name}` .*?\| ((`\S+`) or (`\S+`)) \|", manual, re.MULTILINE)
    if either is not None and answer.finding in (either[2], either[3]):
        return replace(answer, finding=either[1])
    return answer


def collect(runner: Path) -> list[Row]:
    measured = results.read()["forms"]
    manual = FIELD_BUGS.read_text(encoding="utf-8")
    idioms = manual.partition("## Production idioms")[2]
    rows = []
    for bug in emulator.list_bugs(runner):
        forms = () if bug.not_on_gpu else bug.forms
        if any(f"{bug.name} {form}" not in measured for form in forms):
            raise ResultsError(f"{bug.name} has no results: run tests/comparison/regenerate")
        gpu = {form: measured.pop(f"{bug.name} {form}") for form in forms}
        drywarp = {
            form: whatever_the_seed(emulator.ask(runner, bug.name, form), bug.name, manual)
            for form in forms
        }
        rows.append(Row(bug, f"| `{bug.name}` |" in idioms, gpu, drywarp))
    if measured:
        raise ResultsError(f"there are results for no kernel that runs: {', '.join(measured)}")
    return rows
