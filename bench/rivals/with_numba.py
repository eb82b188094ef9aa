"""Times the reduction of ../workloads.c on Numba's CUDA simulator. Usage: with_numba.py CTAS"""

import os
import sys
import time

from common import EXIT_ABSENT, THREADS, require_sums

os.environ["NUMBA_ENABLE_CUDASIM"] = "1"
try:
    import numpy
    from numba import cuda, uint32
except ImportError:
    sys.exit(EXIT_ABSENT)


@cuda.jit
def reduce(numbers: numpy.ndarray, out: numpy.ndarray) -> None:
    sums = cuda.shared.array(THREADS, uint32)
    cta = cuda.blockIdx.x
    thread = cuda.threadIdx.x
    sums[thread] = numbers[cta * THREADS + thread]
    cuda.syncthreads()
    half = THREADS // 2
    while half > 0:
        if thread < half:
            sums[thread] += sums[thread + half]
        cuda.syncthreads()
        half //= 2
    if thread == 0:
        out[cta] = sums[0]


def time_launch(ctas: int) -> float:
    """The lesser of the launch's CPU time and its wall-clock time."""
    numbers = cuda.to_device(numpy.arange(ctas * THREADS, dtype=numpy.uint32))
    out = cuda.device_array(ctas, dtype=numpy.uint32)
    cpu, wall = time.process_time(), time.perf_counter()
    reduce[ctas, THREADS](numbers, out)
    seconds = min(time.process_time() - cpu, time.perf_counter() - wall)
    require_sums(out.copy_to_host().tolist(), ctas)
    return seconds


time_launch(1)
print(time_launch(int(sys.argv[1])))
