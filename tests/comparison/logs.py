"""Reduces the log of a process on the GPU to how its launches ended and what the sanitizer said."""

from __future__ import annotations

import re
from collections import Counter
from pathlib import Path

import gpu
from results import Form, Process, ResultsError

# A report's further lines are indented.
HEADLINE = re.compile(r"^========= (\S.*)", re.MULTILINE)
ALWAYS_PRINTED = re.compile(r"COMPUTE-SANITIZER|[A-Z]+ SUMMARY")
# Where and to whom it happened, which differs from run to run.
PARTICULARS = re.compile(r" (at|between|called by|in block|by thread) .*|\. If you .*|\.$")


def ending_of(run: str) -> str:
    """A trap and a fault of the hardware give the same error code; only time tells them apart."""
    failed = re.fullmatch(r"failed after (\d+) ms", run)
    if failed is None:
        return run
    return "timed out" if int(failed[1]) >= gpu.WAIT_LIMIT_MS else "faulted"


def read(log: str) -> Process:
    runs = re.findall(r"^run: (.*)", log, re.MULTILINE)
    process: Process = dict(Counter(ending_of(run) for run in runs))
    if log.endswith("status: killed\n"):
        process["killed"] = 1
    headlines = [line for line in HEADLINE.findall(log) if not ALWAYS_PRINTED.match(line)]
    if headlines:
        process["said"] = sorted({PARTICULARS.sub("", line) for line in headlines})
    return process


def read_all(folder: Path, forms: list[tuple[str, str]]) -> dict[str, Form]:
    measured: dict[str, Form] = {}
    for name, form in forms:
        for way in ("plain", *gpu.OPTIONS):
            path = gpu.log_of(folder, name, form, way)
            log = path.read_text(encoding="utf-8", errors="replace")
            process = read(log)
            # A tool that did not run must not pass for one that found nothing.
            if not process or "Device not supported" in log:
                raise ResultsError(f"the kernel did not run; see {path}")
            measured.setdefault(f"{name} {form}", {})[way] = process
    return measured
