"""Scaling and summing rows."""

import numpy as np

WORTH_SCIPY = 20_000  # entries: SciPy is quicker, but takes as long to import as this many take


def lengths(vectors: np.ndarray) -> np.ndarray:
    """None is zero, so that they can divide."""
    return np.maximum(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)), np.float32(1e-30))


def unit_length(vectors: np.ndarray) -> np.ndarray:
    """Rows of zeros stay zeros."""
    return vectors / lengths(vectors)[:, None]


def weighted_sums(matrix: np.ndarray, rows: np.ndarray, weights: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """For each run of `sizes` entries, the sum of `weights[i] * matrix[rows[i]]`."""
    ends, weights = sizes.cumsum(), weights.astype(np.float32)
    if len(rows) + 10 * len(sizes) > WORTH_SCIPY:
        from scipy.sparse import csr_array

        return csr_array((weights, rows, np.append(0, ends)), (len(sizes), len(matrix))) @ matrix
    sums, start = np.empty((len(sizes), matrix.shape[1]), np.float32), 0
    for run, end in enumerate(ends.tolist()):
        sums[run], start = weights[start:end] @ matrix.take(rows[start:end], 0), end
    return sums
