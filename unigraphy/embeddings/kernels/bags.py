"""Sums over bags of rows, and their gradients. A word is a bag of n-grams, and a text a bag of words."""

import numpy as np

from unigraphy.compiled import kernel
from unigraphy.embeddings.kernels.predictive import Bags, gather
from unigraphy.embeddings.kernels.simd import add, dot, row


@kernel
def sum_bags(chosen: np.ndarray, bags: Bags, rows: np.ndarray, sums: np.ndarray) -> None:
    for place in range(len(chosen)):
        gather(row(sums, place), rows, bags, chosen[place])


@kernel
def pass_back(gradients: np.ndarray, bags: Bags, row_gradients: np.ndarray) -> None:
    """From the gradient of every bag to those of their rows, which start as zeros."""
    for bag in range(len(gradients)):
        for entry in range(bags.starts[bag], bags.starts[bag + 1]):
            add(
                row(row_gradients, bags.rows[entry]),
                bags.shares[entry],
                row(gradients, bag),
                gradients.shape[1],
            )


@kernel
def climb(
    chosen: np.ndarray, gradients: np.ndarray, bags: Bags, rows: np.ndarray, squares: np.ndarray, rate: float
) -> None:
    """AdaGrad, with one sum of squares for a row."""
    width = rows.shape[1]
    for place in range(len(chosen)):
        gradient = row(gradients, place)
        size = dot(gradient, gradient, width)
        for entry in range(bags.starts[chosen[place]], bags.starts[chosen[place] + 1]):
            own, share = bags.rows[entry], bags.shares[entry]
            squares[own] += share * share * size
            add(row(rows, own), rate * share / np.sqrt(squares[own]), gradient, width)
