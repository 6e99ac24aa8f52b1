"""Sums over bags of rows, and their gradients. A word is a bag of n-grams, and a text a bag of words.

Bags share most of their rows, but whole rows soon fall out of the cache. So the kernels go through all the
bags once for each cache line of a row. They are quickest on a matrix that is stored `in_stripes`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from types import ModuleType
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from unigraphy.compiled import kernel
from unigraphy.embeddings.kernels.predictive import Bags
from unigraphy.embeddings.kernels.simd import LANES, aligned, dot, load, prefetch, row, spread, store

Array: TypeAlias = Any
"""A NumPy array on the CPU, or a torch tensor on a GPU."""
ROWS_AHEAD, BAGS_AHEAD = 64, 8  # by which cache lines are fetched before they are needed


@dataclass(frozen=True)
class Device:
    """Where arrays live, and the kernels for them. Code that uses only this runs on the CPU and on a GPU."""

    xp: ModuleType
    """NumPy or torch, for the arithmetic that both spell alike."""
    upload: Callable[[np.ndarray], Array]
    download: Callable[[Array], np.ndarray]
    empty: Callable[[int, int], Array]
    in_stripes: Callable[[Array], Array]
    """A matrix in the layout that the kernels are quickest on. `from_stripes` writes it back."""
    from_stripes: Callable[[Array, Array], object]
    sum_bags: Callable[[Array, Bags, Array, Array], None]
    pass_back: Callable[[Array, Array, Bags, Array], None]
    adagrad_step: Callable[[Array, Array, Bags, Array, Array, float], None]


def in_stripes(matrix: np.ndarray) -> np.ndarray:
    """A copy in which each stripe of `LANES` columns is a matrix of its own."""
    stripes = aligned(matrix.shape[1] // LANES, len(matrix), LANES)
    stripes[:] = matrix.reshape(len(matrix), -1, LANES).swapaxes(0, 1)
    return stripes


def from_stripes(stripes: np.ndarray, matrix: np.ndarray) -> None:
    matrix.reshape(len(matrix), -1, LANES, copy=False)[:] = stripes.swapaxes(0, 1)


def sum_bags(chosen: np.ndarray, bags: Bags, rows: np.ndarray, sums: np.ndarray) -> None:
    """Write the weighted sum of each chosen bag's rows."""
    _gather(_entries(chosen, bags), _stripes(rows), sums)


def pass_back(chosen: np.ndarray, gradients: np.ndarray, bags: Bags, rows: np.ndarray) -> None:
    """Add each chosen bag's gradient, weighted, to each of its rows."""
    _scatter(_entries(chosen, bags), gradients, _stripes(rows))


def adagrad_step(
    chosen: np.ndarray, gradients: np.ndarray, bags: Bags, rows: np.ndarray, squares: np.ndarray, rate: float
) -> None:
    """Like `pass_back`, with each step divided by the root of its row's sum of squared gradients."""
    entries = _entries(chosen, bags)
    _adapt(entries, gradients, squares, rate)
    _scatter(entries, gradients, _stripes(rows))


CPU = Device(np, np.asarray, np.asarray, aligned, in_stripes, from_stripes, sum_bags, pass_back, adagrad_step)


def _stripes(rows: np.ndarray) -> np.ndarray:
    """A usual matrix is one wide stripe."""
    return rows if rows.ndim == 3 else rows[None]


class _Entries(NamedTuple):
    """Those of some bags, one bag after another."""

    starts: np.ndarray
    """Unsigned, so that numba need not check for a negative index."""
    rows: np.ndarray
    """With `ROWS_AHEAD` spare ones at the end."""
    weights: np.ndarray


@kernel
def _entries(chosen: np.ndarray, bags: Bags) -> _Entries:
    count = 0
    for bag in chosen:
        count += bags.starts[bag + 1] - bags.starts[bag]
    starts, done = np.zeros(len(chosen) + 1, np.uint64), 0
    rows, weights = np.zeros(count + ROWS_AHEAD, np.int32), np.empty(count, np.float32)
    for place, bag in enumerate(chosen):
        for entry in range(bags.starts[bag], bags.starts[bag + 1]):
            rows[done], weights[done], done = bags.rows[entry], bags.shares[entry], done + 1
        starts[place + 1] = done
    return _Entries(starts, rows, weights)


@kernel
def _gather(entries: _Entries, stripes: np.ndarray, sums: np.ndarray) -> None:
    (starts, rows, weights), later = entries, entries.rows[ROWS_AHEAD:]
    for column in range(0, sums.shape[1], LANES):
        stripe, at = stripes[column // stripes.shape[2]], column % stripes.shape[2]
        for bag in range(len(starts) - 1):
            prefetch(row(sums, bag + BAGS_AHEAD), column)
            total = spread(0)
            for entry in range(starts[bag], starts[bag + 1]):
                prefetch(row(stripe, later[entry]), at)
                total += spread(weights[entry]) * load(row(stripe, rows[entry]), at)
            store(row(sums, bag), column, total)


@kernel
def _scatter(entries: _Entries, gradients: np.ndarray, stripes: np.ndarray) -> None:
    (starts, rows, weights), later = entries, entries.rows[ROWS_AHEAD:]
    for column in range(0, gradients.shape[1], LANES):
        stripe, at = stripes[column // stripes.shape[2]], column % stripes.shape[2]
        for bag in range(len(starts) - 1):
            prefetch(row(gradients, bag + BAGS_AHEAD), column)
            gradient = load(row(gradients, bag), column)
            for entry in range(starts[bag], starts[bag + 1]):
                prefetch(row(stripe, later[entry]), at)
                target = row(stripe, rows[entry])
                store(target, at, load(target, at) + spread(weights[entry]) * gradient)


@kernel
def _adapt(entries: _Entries, gradients: np.ndarray, squares: np.ndarray, rate: float) -> None:
    """Turn each entry's weight into the size of its AdaGrad step."""
    starts, rows, weights = entries
    for bag in range(len(starts) - 1):
        squared_length = dot(row(gradients, bag), row(gradients, bag), gradients.shape[1])
        for entry in range(starts[bag], starts[bag + 1]):
            squares[rows[entry]] += weights[entry] * weights[entry] * squared_length
            weights[entry] *= np.float32(rate) / np.sqrt(squares[rows[entry]])
