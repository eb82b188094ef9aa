"""Renders docs/comparison.md: the prose of page.md.in, with tables and counts from the rows."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from pathlib import Path
from string import Template

import headlines
import results
from headlines import TOOLS
from results import Process
from rows import Row

HERE = Path(__file__).resolve().parent
SOURCE = HERE.parents[1]
PATH = SOURCE / "docs/comparison.md"


def table(head: list[str], body: Iterable[list[str]]) -> str:
    lines = [f"| {' | '.join(cells)} |" for cells in [head, *body]]
    return "\n".join([lines[0], "|-" * len(head) + "|", *lines[1:]])


def mishaps(process: Process) -> dict[str, int]:
    return {ending: n for ending, n in process.items() if ending not in ("right", "said")}


# A row for each kernel


def plain_cell(process: Process) -> str:
    bad = ", ".join(f"{n} {ending}" for ending, n in mishaps(process).items())
    return f"{f'**{bad}**' if bad else 0} of {sum(process.values())}"


def tool_cell(row: Row, form: str, tool: str) -> str:
    process = row.gpu[form][tool]
    if form == "fixed":
        counted = headlines.alarms(process)
        words = [f"false alarm: {label}" for label in sorted(counted)]
    else:
        counted = headlines.detections(row.gpu, tool)
        own = headlines.distinctions(row.gpu, tool)
        words = [f"**{label}**" if label in own else label for label in sorted(counted)]
    words += [f"*{label}*" for label in sorted(headlines.labels(process) - counted)]
    return " ".join([", ".join(words) or "-", *(f"({ending})" for ending in mishaps(process))])


def drywarp_cell(row: Row, form: str) -> str:
    answer = row.drywarp[form]
    return (answer.finding or answer.verdict) + (" (wrong)" if answer.wrong_values else "")


def kernel_table(rows: Iterable[Row], first_form: str = "faulty") -> str:
    body = [
        [
            f"`{row.bug.name}`" if form == row.bug.forms[0] else "",
            first_form if form == "faulty" else "correct" if row.has_one_form else form,
            plain_cell(row.gpu[form]["plain"]),
            *(tool_cell(row, form, tool) for tool in TOOLS),
            drywarp_cell(row, form),
        ]
        for row in rows
        for form in row.gpu
    ]
    return table(["Kernel", "Form", "Plain runs", *TOOLS, "drywarp"], body)


def left_out_table(rows: list[Row]) -> str:
    names: dict[str, list[str]] = {}
    for row in rows:
        if row.bug.not_on_gpu:
            names.setdefault(row.bug.not_on_gpu, []).append(f"`{row.bug.name}`")
    return table(["Kernels", "Why each is left out"], ([", ".join(names[w]), w] for w in names))


# The counts. Each question is answered for plain runs, each tool, any tool, and drywarp.


def answers(plain: object, of_tool: Callable[[str], object], drywarp: object) -> list[bool]:
    tools = [bool(of_tool(tool)) for tool in TOOLS]
    return [bool(plain), *tools, any(tools), bool(drywarp)]


def reported(row: Row) -> list[bool]:
    return answers(
        mishaps(row.gpu["faulty"]["plain"]),
        lambda tool: headlines.detections(row.gpu, tool),
        row.drywarp["faulty"].finding,
    )


def told_apart(row: Row) -> list[bool]:
    return answers(
        mishaps(row.gpu["faulty"]["plain"]) and not mishaps(row.gpu["fixed"]["plain"]),
        lambda tool: headlines.distinctions(row.gpu, tool),
        row.drywarp["faulty"].finding not in ("", row.drywarp["fixed"].finding),
    )


def noticed(row: Row) -> list[bool]:
    return answers(
        mishaps(row.gpu["faulty"]["plain"]),
        lambda tool: headlines.detections(row.gpu, tool) or mishaps(row.gpu["faulty"][tool]),
        row.drywarp["faulty"].finding or row.drywarp["faulty"].wrong_values,
    )


def falsely_accused(row: Row) -> list[bool]:
    return answers(
        mishaps(row.gpu["fixed"]["plain"]),
        lambda tool: headlines.alarms(row.gpu["fixed"][tool]),
        row.drywarp["fixed"].finding,
    )


def counts(question: Callable[[Row], list[bool]], rows: list[Row]) -> list[int]:
    return [sum(column) for column in zip(*map(question, rows))]


def count_table(rows: list[Row]) -> str:
    faults = [row for row in rows if row.is_fault]
    disputed = [row for row in rows if row.has_one_form]
    questions = [
        ("Faulty forms reported", reported, faults),
        ("Reported, and the fix takes that report away", told_apart, faults),
        ("Reported, or the run went wrong", noticed, faults),
        ("False alarms on their fixed forms", falsely_accused, faults),
        ("False alarms on disputed kernels", falsely_accused, disputed),
    ]
    body = ([text, *map(str, [len(of), *counts(ask, of)])] for text, ask, of in questions)
    return table(["", "Of", "Plain runs", *TOOLS, "Any of the four", "drywarp"], body)


def only_sanitizer(rows: list[Row]) -> str:
    found = {row.bug.name: reported(row)[-2:] for row in rows if row.is_fault}
    return ", ".join(f"`{name}`" for name in found if found[name] == [True, False]) or "none"


def readme_figure(rows: list[Row]) -> str:
    faults = [row for row in rows if row.is_fault]
    plain, *_, sanitizer, drywarp = counts(reported, faults)
    return (
        f"Of {len(faults)} field bugs from drywarp's own tests, plain GPU runs show {plain}, "
        f"Compute Sanitizer reports {sanitizer} and drywarp {drywarp}."
    )


def render(rows: list[Row]) -> str:
    measured = results.read()
    options = ([tool, f"`{words}`"] for tool, words in measured["options"].items())
    return Template((HERE / "page.md.in").read_text(encoding="utf-8")).substitute(
        measured,
        faulty_runs=f"{measured['plain_runs']['faulty']:,}",
        fixed_runs=f"{measured['plain_runs']['fixed']:,}",
        wait_limit_seconds=f"{measured['wait_limit_ms'] / 1000:g}",
        version_table=table(list(measured["versions"]), [list(measured["versions"].values())]),
        option_table=table(["Tool", "Options"], options),
        count_table=count_table(rows),
        only_sanitizer=only_sanitizer(rows),
        fault_table=kernel_table(row for row in rows if row.is_fault),
        disputed_table=kernel_table(row for row in rows if row.has_one_form),
        idiom_table=kernel_table((row for row in rows if row.is_idiom), "idiom"),
        left_out_table=left_out_table(rows),
    )
