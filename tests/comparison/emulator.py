"""The field bugs as run_field_sim lists them, and what drywarp says of each today."""

from __future__ import annotations

import os
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

TIMEOUT_SECONDS = 300


@dataclass(frozen=True)
class Bug:
    name: str
    forms: tuple[str, ...]
    not_on_gpu: str


@dataclass(frozen=True)
class Answer:
    """`finding` is the first error, or else the first warning, or else empty."""

    finding: str
    verdict: str
    wrong_values: bool


def output_of(runner: Path, *words: str) -> list[str]:
    variables = {k: v for k, v in os.environ.items() if not k.startswith("DRYWARP_")}
    with tempfile.TemporaryDirectory() as for_replay_files:
        return subprocess.run(
            [runner.resolve(), *words],
            cwd=for_replay_files,
            env=variables,
            capture_output=True,
            text=True,
            timeout=TIMEOUT_SECONDS,
            check=True,
        ).stdout.splitlines()


def list_bugs(runner: Path) -> list[Bug]:
    rows = [line.split("\t") for line in output_of(runner, "list")]
    return [Bug(name, tuple(forms.split()), why) for name, forms, why in rows]


def ask(runner: Path, name: str, form: str) -> Answer:
    said = [line.partition(": ")[::2] for line in output_of(runner, name, form, "1")]
    errors = [f"`{kind}`" for what, kind in said if what == "error"]
    warnings = [f"warning `{kind}`" for what, kind in said if what == "warning"]
    return Answer([*errors, *warnings, ""][0], dict(said)["verdict"], ("run", "wrong") in said)
