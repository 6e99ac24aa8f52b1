"""Weighted sums of a model's rows, whether they are floats or rounded to bytes."""

import numpy as np

from unigraphy.compiled import kernel


@kernel
def sum_runs(
    matrix: np.ndarray, rows: np.ndarray, weights: np.ndarray, ends: np.ndarray, sums: np.ndarray
) -> None:
    start = 0
    for run, end in enumerate(ends):
        total = sums[run]
        total[:] = 0
        for entry in range(start, end):
            row, weight = matrix[rows[entry]], weights[entry]
            for at in range(len(total)):
                total[at] += weight * np.float32(row[at])
        start = end
