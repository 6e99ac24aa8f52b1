"""Sums over bags of rows, and their gradients. A word is a bag of n-grams, and a text a bag of words."""

from collections.abc import Callable
from dataclasses import dataclass
from types import ModuleType
from typing import Any, TypeAlias

import numpy as np

from unigraphy.compiled import helper, kernel
from unigraphy.embeddings.kernels.predictive import Bags
from unigraphy.embeddings.kernels.simd import add_and_fetch, clear, dot, row

Array: TypeAlias = Any
"""A NumPy array on the CPU, or a torch tensor on a GPU."""
ROWS_AHEAD = 4  # by which rows are fetched before they are needed


@dataclass(frozen=True)
class Device:
    """Where arrays live, and the kernels for them. Code that uses only this runs on the CPU and on a GPU."""

    xp: ModuleType
    """NumPy or torch, for the arithmetic that both spell alike."""
    upload: Callable[[np.ndarray], Array]
    download: Callable[[Array], np.ndarray]
    sum_bags: Callable[[Array, Bags, Array, Array], None]
    pass_back: Callable[[Array, Array, Bags, Array], None]
    adagrad_step: Callable[[Array, Array, Bags, Array, Array, float], None]


@helper
def _rows_to_fetch(chosen: np.ndarray, bags: Bags) -> np.ndarray:
    """For each entry of the chosen bags in turn, the row of a later one."""
    rows, done = np.zeros((bags.starts[chosen + 1] - bags.starts[chosen]).sum() + ROWS_AHEAD, np.int32), 0
    for bag in chosen:
        for entry in range(bags.starts[bag], bags.starts[bag + 1]):
            rows[done], done = bags.rows[entry], done + 1
    return rows[ROWS_AHEAD:]


@kernel
def sum_bags(chosen: np.ndarray, bags: Bags, rows: np.ndarray, sums: np.ndarray) -> None:
    """Write the weighted sum of each chosen bag's rows."""
    width, later, done = rows.shape[1], _rows_to_fetch(chosen, bags), 0
    for place, bag in enumerate(chosen):
        clear(row(sums, place), width)
        for entry in range(bags.starts[bag], bags.starts[bag + 1]):
            member, share = bags.rows[entry], bags.shares[entry]
            add_and_fetch(row(sums, place), share, row(rows, member), row(rows, later[done]), width)
            done += 1


@kernel
def pass_back(chosen: np.ndarray, gradients: np.ndarray, bags: Bags, rows: np.ndarray) -> None:
    """Add each chosen bag's gradient, weighted, to each of its rows."""
    width, later, done = rows.shape[1], _rows_to_fetch(chosen, bags), 0
    for place, bag in enumerate(chosen):
        for entry in range(bags.starts[bag], bags.starts[bag + 1]):
            member, share = bags.rows[entry], bags.shares[entry]
            add_and_fetch(row(rows, member), share, row(gradients, place), row(rows, later[done]), width)
            done += 1


@kernel
def adagrad_step(
    chosen: np.ndarray, gradients: np.ndarray, bags: Bags, rows: np.ndarray, squares: np.ndarray, rate: float
) -> None:
    """Like `pass_back`, with each step divided by the root of its row's sum of squared gradients."""
    width, later, done = rows.shape[1], _rows_to_fetch(chosen, bags), 0
    for place, bag in enumerate(chosen):
        gradient = row(gradients, place)
        squared_length = dot(gradient, gradient, width)
        for entry in range(bags.starts[bag], bags.starts[bag + 1]):
            member, share = bags.rows[entry], bags.shares[entry]
            squares[member] += share * share * squared_length
            size = rate * share / np.sqrt(squares[member])
            add_and_fetch(row(rows, member), size, gradient, row(rows, later[done]), width)
            done += 1


CPU = Device(np, np.asarray, np.asarray, sum_bags, pass_back, adagrad_step)
