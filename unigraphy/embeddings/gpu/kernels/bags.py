"""Sums over bags of rows, and their gradients, with one program for each of the `chosen` bags.

Bag b has the rows `rows[starts[b] : starts[b + 1]]`. A chosen bag below 0 is empty. ROW is `width`,
rounded up to a power of two.
"""

import triton
import triton.language as tl

from unigraphy.embeddings.gpu.kernels.blocks import Pointer


@triton.jit
def gather(
    chosen: Pointer, starts: Pointer, rows: Pointer, weights: Pointer,
    matrix: Pointer, sums: Pointer, width: int, ROW: tl.constexpr,
) -> None:  # fmt: skip
    """Write the weighted sum of each bag's rows."""
    place, columns = tl.program_id(0).to(tl.int64), tl.arange(0, ROW)
    bag, total = tl.load(chosen + place), tl.zeros([ROW], tl.float32)
    if bag >= 0:
        for entry in range(tl.load(starts + bag), tl.load(starts + bag + 1)):
            row = matrix + tl.load(rows + entry).to(tl.int64) * width
            total += tl.load(weights + entry) * tl.load(row + columns, columns < width, 0.0)
    tl.store(sums + place * width + columns, total, columns < width)


@triton.jit
def scatter(
    chosen: Pointer, starts: Pointer, rows: Pointer, weights: Pointer,
    matrix: Pointer, gradients: Pointer, width: int, ROW: tl.constexpr,
) -> None:  # fmt: skip
    """Add each bag's gradient, weighted, to each of its rows."""
    place, columns = tl.program_id(0).to(tl.int64), tl.arange(0, ROW)
    bag = tl.load(chosen + place)
    if bag >= 0:
        gradient = tl.load(gradients + place * width + columns, columns < width, 0.0)
        for entry in range(tl.load(starts + bag), tl.load(starts + bag + 1)):
            row = matrix + tl.load(rows + entry).to(tl.int64) * width
            tl.atomic_add(row + columns, tl.load(weights + entry) * gradient, columns < width, sem="relaxed")


@triton.jit
def adagrad(
    chosen: Pointer, starts: Pointer, rows: Pointer, weights: Pointer,
    matrix: Pointer, gradients: Pointer, squares: Pointer, rate: float, width: int, ROW: tl.constexpr,
) -> None:  # fmt: skip
    """Like `scatter`, with each step divided by the root of its row's sum of squared gradients.

    The atomic addition gives the sum so far, so the result is the CPU's for some order of the bags.
    """
    place, columns = tl.program_id(0).to(tl.int64), tl.arange(0, ROW)
    bag = tl.load(chosen + place)
    gradient = tl.load(gradients + place * width + columns, columns < width, 0.0)
    squared_length = tl.sum(gradient * gradient)
    for entry in range(tl.load(starts + bag), tl.load(starts + bag + 1)):
        row, weight = tl.load(rows + entry).to(tl.int64), tl.load(weights + entry)
        square = weight * weight * squared_length
        step = rate * weight / tl.sqrt(tl.atomic_add(squares + row, square, sem="relaxed") + square)
        tl.atomic_add(matrix + row * width + columns, step * gradient, columns < width, sem="relaxed")
