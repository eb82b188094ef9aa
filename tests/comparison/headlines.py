"""What each of Compute Sanitizer's headlines counts as. Doubts are settled in its favour."""

from __future__ import annotations

from results import Form, Process, ResultsError

TOOLS = ("memcheck", "racecheck", "synccheck", "initcheck")

# Our own trap, or the news that a launch failed, which a plain run also gives.
ECHO = "echo"
# Below racecheck's default level.
INFO = "info"

LABELS = {
    "Trace/breakpoint trap": ECHO,
    "Program hit cudaErrorLaunchFailure": ECHO,
    "Info: Race reported": INFO,
    "Warning: Race reported": "race warning",
    "Error: Race reported": "race",
    "Deadlock detected": "deadlock",
    "Warning: Detected possible deadlock": "deadlock",
    "Potential invalid __shared__": "invalid access",
    "Barrier error detected. Missing init": "missing init",
    "Barrier error detected. Missing wait": "missing wait",
    "Barrier error detected. Divergent": "divergence",
    "Program hit CUDA_ERROR_INVALID_VALUE": "API error",
}


def label_of(headline: str) -> str:
    for start, label in LABELS.items():
        if headline.startswith(start):
            return label
    # It may be the tool's own failure, which is neither a detection nor silence.
    raise ResultsError(f"headlines.py must say what this counts as: {headline}")


def labels(process: Process) -> set[str]:
    return {label_of(headline) for headline in process.get("said", [])}


def alarms(process: Process) -> set[str]:
    return labels(process) - {ECHO, INFO}


def detections(forms: dict[str, Form], tool: str) -> set[str]:
    """Of the faulty form. An info counts if the fixed form gets none."""
    only_faulty = labels(forms["faulty"][tool]) - labels(forms["fixed"][tool])
    return alarms(forms["faulty"][tool]) | (only_faulty & {INFO})


def distinctions(forms: dict[str, Form], tool: str) -> set[str]:
    """The detections that the fix takes away."""
    return detections(forms, tool) - labels(forms["fixed"][tool])
