"""Writes the PTX files of this folder. It needs Triton, but no GPU."""
import pathlib
import re

import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def matmul(a, b, c, n, k, TILE: tl.constexpr, STEP: tl.constexpr):
    rows = tl.program_id(0) * TILE + tl.arange(0, TILE)[:, None]
    columns = tl.program_id(1) * TILE + tl.arange(0, TILE)[None, :]
    within = tl.arange(0, STEP)
    sums = tl.zeros((TILE, TILE), tl.float32)
    for first in range(0, k, STEP):
        of_a = tl.load(a + rows * k + first + within[None, :])
        of_b = tl.load(b + (first + within[:, None]) * n + columns)
        sums = tl.dot(of_a, of_b, sums)
    tl.store(c + rows * n + columns, sums.to(tl.float16))


@triton.jit
def matmul_tma(a, b, c, k, TILE: tl.constexpr, STEP: tl.constexpr):
    top = tl.program_id(0) * TILE
    left = tl.program_id(1) * TILE
    sums = tl.zeros((TILE, TILE), tl.float32)
    for first in range(0, k, STEP):
        sums = tl.dot(a.load([top, first]), b.load([first, left]), sums)
    c.store([top, left], sums.to(tl.float16))


def write(kernel, types, aligned):
    sizes = {"TILE": 64, "STEP": 64}
    signature = dict(zip(kernel.arg_names, types + ["constexpr"] * len(sizes)))
    promises = {(index,): [["tt.divisibility", 16]] for index in aligned}
    compiled = triton.compile(
        triton.compiler.ASTSource(kernel, signature, sizes, promises),
        target=GPUTarget("cuda", 90, 32),
        options={"num_warps": 4, "num_stages": 3, "enable_fp_fusion": False, "ptx_version": 87},
    )
    # The debug sections, and the paths in front of file names, would be this machine's.
    text = compiled.asm["ptx"].split("\t.section")[0]
    text = re.sub(r'(\.file\s+\d+ ")[^"]*/', r"\1", text)
    title = f"// From matmul.py, by Triton {triton.__version__}; "
    title += f"{compiled.metadata.shared} bytes of dynamic shared memory.\n"
    pathlib.Path(__file__).with_name(f"{kernel.__name__}.ptx").write_text(title + text)


write(matmul, ["*fp16"] * 3 + ["i32"] * 2, range(5))
write(matmul_tma, ["tensordesc<fp16[64,64]>"] * 3 + ["i32"], [3])
