"""Weighted sums of a model's rows, whether they are floats or rounded to bytes."""

import numpy as np

from unigraphy.compiled import kernel


@kernel
def sum_runs(
    matrix: np.ndarray, rows: np.ndarray, weights: np.ndarray, ends: np.ndarray, sums: np.ndarray
) -> None:
    """Add each run's weighted rows to its row of `sums`. Four at a time, that row is written less often."""
    start = 0
    for run, end in enumerate(ends):
        total, rest = sums[run], end - (end - start) % 4
        for entry in range(start, rest, 4):
            four = (
                matrix[rows[entry]],
                matrix[rows[entry + 1]],
                matrix[rows[entry + 2]],
                matrix[rows[entry + 3]],
            )
            a, b, c, d = weights[entry], weights[entry + 1], weights[entry + 2], weights[entry + 3]
            for at in range(len(total)):
                total[at] += a * four[0][at] + b * four[1][at] + c * four[2][at] + d * four[3][at]
        for entry in range(rest, end):
            row, weight = matrix[rows[entry]], weights[entry]
            for at in range(len(total)):
                total[at] += weight * row[at]
        start = end
