"""Runs forms of field bugs on the GPU, plainly and under Compute Sanitizer, each in a process of
its own. Each leaves a log, which starts with its command and ends with its status."""

from __future__ import annotations

import os
import re
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

PLAIN_RUNS = {"faulty": 1000, "fixed": 100}
SANITIZED_RUNS = 3
WAIT_LIMIT_MS = 3000
PROCESS_SECONDS = 40
PROCESSES = min(16, os.cpu_count() or 1)

COMMON = ["--kernel-name-exclude kns=scrub_shared", "--show-backtrace no", "--max-connections 64"]
# What is off by default and bears on these kernels. Racecheck must see a deadlock before the
# kernel's own limit ends it.
OPTIONS = {
    "memcheck": ["--padding 256"],
    "racecheck": [
        "--racecheck-detect-level info",
        "--print-level info",
        f"--racecheck-deadlock-timeout {WAIT_LIMIT_MS // 3}",
        "--num-cuda-barriers 64",
    ],
    "synccheck": ["--num-cuda-barriers 64"],
    "initcheck": ["--initcheck-address-space all"],
}


def output_of(*words: str | Path) -> str:
    return subprocess.run(words, capture_output=True, text=True, timeout=60, check=True).stdout


def find(pattern: str, *words: str | Path) -> str:
    found = re.search(pattern, output_of(*words))
    if found is None:
        raise OSError(f"cannot find a version in what {words[0]} prints")
    return found[1]


def versions(drywarp: Path) -> dict[str, str]:
    card = output_of("nvidia-smi", "--query-gpu=name,driver_version", "--format=csv,noheader")
    gpu, driver = card.splitlines()[0].split(", ")
    return {
        "GPU": gpu,
        "Driver": driver,
        "CUDA Toolkit": find(r", V([\d.]+)", os.environ.get("CUDACXX", "nvcc"), "--version"),
        "Compute Sanitizer": find(r"Version ([\d.]+)", "compute-sanitizer", "--version"),
        "drywarp": find(r"(\d[\d.]+)", drywarp, "--version"),
    }


def tool_options() -> dict[str, str]:
    """Those that the installed release knows."""
    known = output_of("compute-sanitizer", "--help").split()
    return {
        tool: " ".join(option for option in [*COMMON, *own] if option.split()[0] in known)
        for tool, own in OPTIONS.items()
    }


def describe(drywarp: Path) -> dict[str, Any]:
    """The setting of a measurement on this machine."""
    return {
        "versions": versions(drywarp),
        "options": tool_options(),
        "plain_runs": PLAIN_RUNS,
        "sanitized_runs": SANITIZED_RUNS,
        "wait_limit_ms": WAIT_LIMIT_MS,
        "process_seconds": PROCESS_SECONDS,
        "processes": PROCESSES,
    }


def run_logged(words: list[str], log: Path) -> None:
    partial = log.with_suffix(".partial")
    with partial.open("w", encoding="utf-8") as out:
        print("$", *words, file=out, flush=True)
        process = subprocess.Popen(
            words, stdin=subprocess.DEVNULL, stdout=out, stderr=out, start_new_session=True
        )
        try:
            status = str(process.wait(PROCESS_SECONDS))
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)  # the sanitizer's child too
            process.wait()
            status = "killed"
        print(f"\nstatus: {status}", file=out)
    partial.rename(log)


def log_of(logs: Path, name: str, form: str, way: str) -> Path:
    return logs / f"{name}.{form}.{way}.log"


def run_missing(
    programs: Path, forms: list[tuple[str, str]], options: dict[str, str], logs: Path
) -> None:
    """Makes the logs that are not there yet."""

    def run(name: str, form: str, way: str) -> None:
        words = [str(programs / f"run_field_{form}"), name, form]
        if way == "plain":
            words.append(str(PLAIN_RUNS[form]))
        else:
            tool = ["compute-sanitizer", "--tool", way, *options[way].split()]
            words = [*tool, *words, str(SANITIZED_RUNS)]
        if not log_of(logs, name, form, way).exists():
            run_logged(words, log_of(logs, name, form, way))

    def run_all(form: str, ways: list[str], processes: int) -> None:
        names = [name for name, its_form in forms if its_form == form]
        with ThreadPoolExecutor(processes) as pool:
            jobs = [pool.submit(run, name, form, way) for way in ways for name in names]
        for job in jobs:
            job.result()

    # A kernel that fails stalls other processes for seconds, which could pass for a timeout. So
    # none runs beside a fixed form, or beside a plain run.
    run_all("fixed", ["plain", *options], PROCESSES)
    run_all("faulty", ["plain"], 1)
    run_all("faulty", list(options), PROCESSES)
