"""Reading and adding to some rows of a matrix, BLOCK columns at a time. A row below 0 does not exist."""

from typing import TypeAlias

import triton
import triton.language as tl

BLOCK = tl.constexpr(32)
LAUNCH = {"num_stages": 1, "enable_fp_fusion": True}
"""Triton's options for every kernel. Each further stage keeps a copy of every block in shared memory, of
which a T4 has only 64 KB.
"""

Pointer: TypeAlias = tl.tensor
Block: TypeAlias = tl.tensor


@triton.jit
def _addresses(matrix: Pointer, rows: Block, start: int, width: int) -> tuple[Block, Block]:
    columns = start + tl.arange(0, BLOCK)[None, :]
    return matrix + rows[:, None].to(tl.int64) * width + columns, (rows[:, None] >= 0) & (columns < width)


@triton.jit
def load_block(matrix: Pointer, rows: Block, start: int, width: int) -> Block:
    addresses, exists = _addresses(matrix, rows, start, width)
    return tl.load(addresses, exists, 0.0)


@triton.jit
def add_block(matrix: Pointer, rows: Block, start: int, width: int, values: Block) -> None:
    addresses, exists = _addresses(matrix, rows, start, width)
    tl.atomic_add(addresses, values, exists, sem="relaxed")
