"""Scaling and summing rows."""

import numpy as np

from unigraphy.embeddings.ngrams import WORTH_COMPILING
from unigraphy.embeddings.packing import Rounded


def lengths(vectors: np.ndarray) -> np.ndarray:
    """None is zero, so that they can divide."""
    return np.maximum(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)), np.float32(1e-30))


def unit_length(vectors: np.ndarray) -> np.ndarray:
    """Rows of zeros stay zeros."""
    return vectors / lengths(vectors)[:, None]


def weighted_sums(
    matrix: np.ndarray | Rounded,
    rows: np.ndarray,
    weights: np.ndarray,
    sizes: np.ndarray,
    onto: np.ndarray | None = None,
) -> np.ndarray:
    """For each run of `sizes` entries, the sum of `weights[i] * matrix[rows[i]]`, added `onto` a row."""
    if isinstance(matrix, Rounded):
        return weighted_sums(matrix.steps, rows, weights * matrix.scales[rows], sizes, onto)
    ends, weights = sizes.cumsum(), weights.astype(np.float32, copy=False)
    sums = np.zeros((len(sizes), matrix.shape[1]), np.float32) if onto is None else onto
    if len(rows) + 10 * np.count_nonzero(sizes) > WORTH_COMPILING:
        from unigraphy.embeddings.kernels.sums import sum_runs

        sum_runs(matrix, rows.astype(np.int64, copy=False), weights, ends, sums)
        return sums
    start = 0
    for run, end in enumerate(ends.tolist()):
        if end > start:
            sums[run] += weights[start:end] @ matrix.take(rows[start:end], 0)
        start = end
    return sums
