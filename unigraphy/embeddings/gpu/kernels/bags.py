"""Sums over bags of rows, and their gradients, with one program for each of the `chosen` bags.

Bag b has the rows `rows[starts[b] : starts[b + 1]]`, which are taken ENTRIES at a time.
ROW is `width`, rounded up to a power of two.
"""

import triton
import triton.language as tl

from unigraphy.embeddings.gpu.kernels.blocks import Block, Pointer


@triton.jit
def _entries(
    rows: Pointer, weights: Pointer, first: int, end: int, ENTRIES: tl.constexpr
) -> tuple[Block, Block]:
    """Some of a bag's rows and their weights. Past its end, the row is -1."""
    entries = first + tl.arange(0, ENTRIES)
    return tl.load(rows + entries, entries < end, -1), tl.load(weights + entries, entries < end, 0.0)


@triton.jit
def _whole_rows(matrix: Pointer, rows: Block, width: int, ROW: tl.constexpr) -> tuple[Block, Block]:
    columns = tl.arange(0, ROW)[None, :]
    return matrix + rows[:, None].to(tl.int64) * width + columns, (rows[:, None] >= 0) & (columns < width)


@triton.jit
def gather(
    chosen: Pointer, starts: Pointer, rows: Pointer, weights: Pointer,
    matrix: Pointer, sums: Pointer, width: int, ROW: tl.constexpr, ENTRIES: tl.constexpr,
) -> None:  # fmt: skip
    """Write the weighted sum of each bag's rows."""
    place, columns = tl.program_id(0).to(tl.int64), tl.arange(0, ROW)
    bag, totals = tl.load(chosen + place), tl.zeros([ENTRIES, ROW], tl.float32)
    end = tl.load(starts + bag + 1)
    for first in range(tl.load(starts + bag), end, ENTRIES):
        members, shares = _entries(rows, weights, first, end, ENTRIES)
        addresses, exists = _whole_rows(matrix, members, width, ROW)
        totals += shares[:, None] * tl.load(addresses, exists, 0.0)
    tl.store(sums + place * width + columns, tl.sum(totals, 0), columns < width)


@triton.jit
def scatter(
    chosen: Pointer, starts: Pointer, rows: Pointer, weights: Pointer,
    matrix: Pointer, gradients: Pointer, width: int, ROW: tl.constexpr, ENTRIES: tl.constexpr,
) -> None:  # fmt: skip
    """Add each bag's gradient, weighted, to each of its rows."""
    place, columns = tl.program_id(0).to(tl.int64), tl.arange(0, ROW)
    bag = tl.load(chosen + place)
    gradient = tl.load(gradients + place * width + columns, columns < width, 0.0)
    end = tl.load(starts + bag + 1)
    for first in range(tl.load(starts + bag), end, ENTRIES):
        members, shares = _entries(rows, weights, first, end, ENTRIES)
        addresses, exists = _whole_rows(matrix, members, width, ROW)
        tl.atomic_add(addresses, shares[:, None] * gradient[None, :], exists, sem="relaxed")


@triton.jit
def adagrad(
    chosen: Pointer, starts: Pointer, rows: Pointer, weights: Pointer, matrix: Pointer, gradients: Pointer,
    squares: Pointer, rate: float, width: int, ROW: tl.constexpr, ENTRIES: tl.constexpr,
) -> None:  # fmt: skip
    """Like `scatter`, with each step divided by the root of its row's sum of squared gradients.

    The atomic addition gives the sum so far, so the result is the CPU's for some order of the bags.
    """
    place, columns = tl.program_id(0).to(tl.int64), tl.arange(0, ROW)
    bag = tl.load(chosen + place)
    gradient = tl.load(gradients + place * width + columns, columns < width, 0.0)
    squared_length, end = tl.sum(gradient * gradient), tl.load(starts + bag + 1)
    for first in range(tl.load(starts + bag), end, ENTRIES):
        members, shares = _entries(rows, weights, first, end, ENTRIES)
        square = shares * shares * squared_length
        before = tl.atomic_add(squares + members, square, members >= 0, sem="relaxed")
        steps = rate * shares / tl.sqrt(tl.where(members >= 0, before + square, 1.0))
        addresses, exists = _whole_rows(matrix, members, width, ROW)
        tl.atomic_add(addresses, steps[:, None] * gradient[None, :], exists, sem="relaxed")
