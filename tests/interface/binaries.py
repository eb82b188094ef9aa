"""What the libraries export, and what the command takes and gives."""

from __future__ import annotations

import os
import re
import subprocess
from pathlib import Path

# Between the command and the programs that it starts.
PRIVATE_VARIABLE = re.compile(r"DRYWARP_(JOURNAL\w*|STARTED_AT)")


def output_of(*words: str, given: str = "") -> str:
    environment = {**os.environ, "LC_ALL": "C"}
    return subprocess.run(
        words, input=given, stdout=subprocess.PIPE, text=True, check=True, env=environment
    ).stdout


def exports(library: str) -> set[str]:
    """A shared library's name and symbols. Of a static one, the C names that programs refer to."""
    is_static = library.endswith(".a")
    table = output_of("readelf", "--wide", "--syms" if is_static else "--dyn-syms", library)
    defined = r" (?:FUNC|OBJECT|TLS) +(?:GLOBAL|WEAK) +(\w+) +(?:\[.*\] +)?\d+ (\S+)$"
    symbols = re.findall(defined, table, re.MULTILINE)
    if is_static:
        return {
            name
            for visibility, name in symbols
            if re.match("dw_" if visibility == "DEFAULT" else "__(tsan|ubsan|wrap)_", name)
        }
    sonames = re.findall(r"soname: \[(.*)\]", output_of("readelf", "--dynamic", library))
    return {name for _, name in symbols} | {f"soname {name}" for name in sonames}


def flags(drywarp: str) -> set[str]:
    overview = output_of(drywarp, "--help")
    commands = re.findall(r"\n  (\S+)", overview.split("Commands:")[1].split("\n\n")[0])
    entries = {f"flag {flag}" for flag in re.findall(r"--[a-z-]+", overview.split("\n\n")[0])}
    for command in commands:
        text = output_of(drywarp, command, "--help")
        named = re.findall(r"--[a-z-]+", text.split("\n\n")[0])
        named += re.findall(r"^  (--[a-z-]+)", text, re.MULTILINE)
        entries |= {f"command {command}", *(f"flag {command} {flag}" for flag in named)}
    return entries


def variables(*files: str) -> set[str]:
    names = {
        name.decode()
        for file in files
        for name in re.findall(rb"DRYWARP_[A-Z_]+(?=\0)", Path(file).read_bytes())
    }
    return {f"variable {name}" for name in names if not PRIVATE_VARIABLE.fullmatch(name)}


def statuses(drywarp: str, subject: str) -> set[str]:
    """Provokes each outcome, with the program of tests/cli/subject.c."""
    outcomes = {
        "a clean run": [subject, "clean"],
        "an error finding": [subject, "trap"],
        "wrong usage": ["--no-such-flag"],
        "a run without a kernel": ["true"],
        "a program that gives 7": ["sh", "-c", '"$0" clean; exit 7', subject],
        "signal 9": ["sh", "-c", "kill -9 $$"],
    }
    return {
        f"status {subprocess.run([drywarp, 'run', *words], capture_output=True).returncode} "
        f"for {name}"
        for name, words in outcomes.items()
    }


def command_entries(drywarp: str, emulator: str, subject: str) -> set[str]:
    findings = {f"finding {line.split()[0]}" for line in output_of(drywarp, "explain").splitlines()}
    return flags(drywarp) | variables(drywarp, emulator) | findings | statuses(drywarp, subject)
