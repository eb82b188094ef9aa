"""Times reduction.cl on Oclgrind, with race detection. Usage: with_oclgrind.py CTAS"""

import re
import resource
import shutil
import subprocess
import sys
from pathlib import Path

from common import EXIT_ABSENT, THREADS, require_sums

WORD_BYTES = 4


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def time_process(ctas: int, launched: int) -> float:
    """The CPU time of a run that has the data of `ctas`, and launches some of them."""
    count = ctas * THREADS
    simulation = f"""reduction.cl reduce {launched * THREADS} 1 1 {THREADS} 1 1
        <size={count * WORD_BYTES} range=0:1:{count - 1}>
        <size={ctas * WORD_BYTES} fill=0 dump>
        """
    command = ["oclgrind-kernel", "--data-races", "--num-threads", "1"]
    command += ["--build-options", f"-DTHREADS={THREADS}", "/dev/stdin"]
    start = children_seconds()
    run = subprocess.run(
        command, input=simulation, capture_output=True, text=True, cwd=Path(__file__).parent
    )
    seconds = children_seconds() - start
    if run.returncode != 0 or run.stderr:
        sys.exit(run.stderr or f"oclgrind-kernel ended with status {run.returncode}")
    sums = [int(word) for word in re.findall(r"out\[\d+\] = (\d+)", run.stdout)]
    require_sums(sums[:launched], launched)
    return seconds


def time_kernel(ctas: int) -> float:
    """A run of one CTA stands for starting, compiling and preparing the data."""
    return time_process(ctas, ctas) - time_process(ctas, 1)


if not shutil.which("oclgrind-kernel"):
    sys.exit(EXIT_ABSENT)
print(time_kernel(int(sys.argv[1])))
