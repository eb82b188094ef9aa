"""results.json: the setting of a measurement, and what each process on the GPU did. It holds what
was seen; what that counts as is decided when the page is rendered."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

PATH = Path(__file__).resolve().with_name("results.json")
VERSION = 1

# How a process's launches ended, such as {"right": 99, "wrong": 1}, and under "said" the
# sanitizer's distinct headlines.
Process = dict[str, Any]
# By "plain" or a tool's name.
Form = dict[str, Process]


class ResultsError(Exception):
    pass


def write(setting: dict[str, Any], forms: dict[str, Form]) -> None:
    """A line for each form, so that a diff of two measurements can be read."""
    head = json.dumps({"version": VERSION, **setting}, indent=1).removesuffix("\n}")
    rows = ",\n".join(f"  {json.dumps(name)}: {json.dumps(form)}" for name, form in forms.items())
    PATH.write_text(f'{head},\n "forms": {{\n{rows}\n }}\n}}\n', encoding="utf-8")


def read() -> dict[str, Any]:
    measured: dict[str, Any] = json.loads(PATH.read_text(encoding="utf-8"))
    if measured.get("version") != VERSION:
        raise ResultsError(f"{PATH} has version {measured.get('version')}, not {VERSION}")
    return measured
