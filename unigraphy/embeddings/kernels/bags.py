"""Sums over bags of rows, and their gradients. A word is a bag of n-grams, and a text a bag of words."""

from collections.abc import Callable
from dataclasses import dataclass
from types import ModuleType
from typing import Any, TypeAlias

import numpy as np

from unigraphy.compiled import kernel
from unigraphy.embeddings.kernels.predictive import Bags, gather
from unigraphy.embeddings.kernels.simd import add, dot, row

Array: TypeAlias = Any
"""A NumPy array on the CPU, or a torch tensor on a GPU."""
Step: TypeAlias = Callable[..., None]
"""It takes a named tuple of flat arrays, and then some numbers."""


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
    repeated: Callable[[Step], Step]
    """Makes a step that takes this device's arrays into one that takes NumPy's, and is quick to call often.
    The arrays may reach it padded with -1.
    """


@kernel
def sum_bags(chosen: np.ndarray, bags: Bags, rows: np.ndarray, sums: np.ndarray) -> None:
    """Write the weighted sum of each chosen bag's rows."""
    for place in range(len(chosen)):
        gather(row(sums, place), rows, bags, chosen[place])


@kernel
def pass_back(chosen: np.ndarray, gradients: np.ndarray, bags: Bags, rows: np.ndarray) -> None:
    """Add each chosen bag's gradient, weighted, to each of its rows."""
    for place in range(len(chosen)):
        for entry in range(bags.starts[chosen[place]], bags.starts[chosen[place] + 1]):
            add(row(rows, bags.rows[entry]), bags.shares[entry], row(gradients, place), rows.shape[1])


@kernel
def adagrad_step(
    chosen: np.ndarray, gradients: np.ndarray, bags: Bags, rows: np.ndarray, squares: np.ndarray, rate: float
) -> None:
    """Like `pass_back`, with each step divided by the root of its row's sum of squared gradients."""
    width = rows.shape[1]
    for place in range(len(chosen)):
        gradient = row(gradients, place)
        squared_length = dot(gradient, gradient, width)
        for entry in range(bags.starts[chosen[place]], bags.starts[chosen[place] + 1]):
            member, share = bags.rows[entry], bags.shares[entry]
            squares[member] += share * share * squared_length
            add(row(rows, member), rate * share / np.sqrt(squares[member]), gradient, width)


CPU = Device(np, np.asarray, np.asarray, sum_bags, pass_back, adagrad_step, repeated=lambda step: step)
