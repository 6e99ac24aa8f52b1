"""Pairing the rows of two texts that run in the same order, between pairs that are sure."""

from bisect import bisect_left
from collections.abc import Callable

import numpy as np

WIDEST_GAP = 100
"""Where both texts have more rows than this between two sure pairs, their order tells too little."""


def in_order(places: np.ndarray) -> np.ndarray | None:
    """The longest rising subsequence of the places, if it is too long to be chance and holds most of them."""
    ends: list[int] = []  # of the subsequence of each length that ends lowest
    before = []
    for at, place in enumerate(places.tolist()):
        length = bisect_left(ends, place, key=places.__getitem__)
        before.append(ends[length - 1] if length else -1)
        ends[length : length + 1] = [at]
    # That of a shuffled list is about twice the root of its length.
    if len(ends) < max(4, 0.7 * len(places), min(len(places), 2 * len(places) ** 0.5 + 1)):
        return None
    chain = [ends[-1]]
    while before[chain[-1]] >= 0:
        chain.append(before[chain[-1]])
    return np.array(chain[::-1])


def match_in_order(
    first: np.ndarray,
    second: np.ndarray,
    sizes: tuple[int, int],
    evidence: Callable[[np.ndarray, np.ndarray], np.ndarray],
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The rows between the sure pairs `first` and `second` that may be pairs too, with their chances.

    `evidence` gives pairs' log likelihood ratios. How often a row has no partner is estimated in rounds.
    """
    starts = np.column_stack([np.append(0, rows + 1) for rows in (first, second)])
    shapes = np.column_stack([np.append(first, sizes[0]), np.append(second, sizes[1])]) - starts
    is_open = (shapes.min(axis=1) > 0) & (shapes.prod(axis=1) <= WIDEST_GAP * shapes.sum(axis=1))
    starts, shapes = starts[is_open], shapes[is_open]
    grids = [np.indices(shape).reshape(2, -1).T + start for start, shape in zip(starts, shapes, strict=True)]
    if not grids:
        return first[:0], second[:0], np.zeros(0)
    rows, others = np.concatenate(grids).T
    ratios = np.split(evidence(rows, others), shapes.prod(axis=1).cumsum()[:-1])
    paired = float(len(first))
    for _ in range(4):
        # Rows before the first sure pair and after the last may be a preface, and are not counted.
        inner = [min(size, side[-1] - side[0] + 1) for size, side in zip(sizes, (first, second), strict=True)]
        alone = [max(size - paired, 0) + 1 + 0.01 * paired for size in inner]
        prior = np.log(paired * (paired + sum(alone)) / (alone[0] * alone[1]))
        chances = np.concatenate(
            [
                _posterior(own.reshape(shape) + prior).ravel()
                for own, shape in zip(ratios, shapes, strict=True)
            ]
        )
        paired = len(first) + chances[(rows > first[0]) & (rows < first[-1])].sum()
    is_possible = chances > 0.01
    return rows[is_possible], others[is_possible], chances[is_possible]


def _posterior(weights: np.ndarray) -> np.ndarray:
    """Each cell's chance, over all sets of cells that do not cross, by the forward-backward algorithm."""
    if len(weights) > weights.shape[1]:
        return _posterior(weights.T).T
    before, after = _forward(weights), _forward(weights[::-1, ::-1])[::-1, ::-1]
    return np.exp(before[:-1, :-1] + weights + after[1:, 1:] - before[-1, -1])


def _forward(weights: np.ndarray) -> np.ndarray:
    """At [i, j], the log of the summed weights of all such sets within the first i rows and j columns."""
    totals = np.zeros(np.add(weights.shape, 1))
    for row, own in enumerate(weights):
        totals[row + 1, 1:] = np.logaddexp(totals[row, 1:], np.logaddexp.accumulate(totals[row, :-1] + own))
    return totals
