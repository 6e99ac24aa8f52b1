"""Rows that a program made from one template, such as Wikipedia's page for each year."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from unigraphy.arrays import Counts, combine

FEWEST_WORDS = 5
USES, SHARE = 50, 0.6
"""A row with a number is from a template if this share of its word pairs are this common in such rows."""


def is_template_copy(types: pa.ChunkedArray, ids: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """For each row of words, whether it is such a row. Of those, `USES` from all over are let pass."""
    is_number = pc.utf8_is_numeric(types).to_numpy(zero_copy_only=False)[ids]
    sizes = np.diff(offsets)
    rows = np.repeat(np.arange(len(sizes)), sizes)
    is_candidate = (np.bincount(rows[is_number], minlength=len(sizes)) > 0) & (sizes >= FEWEST_WORDS)
    places = np.flatnonzero(is_candidate[rows])
    words, rows = np.where(is_number[places], -1, ids[places]), rows[places]
    within = rows[1:] == rows[:-1]
    pairs = combine(0, words[:-1][within], words[1:][within])
    common = np.bincount(rows[1:][within], Counts.of(pairs)[pairs] >= USES, len(sizes)) if len(pairs) else 0
    is_copy = is_candidate & (common >= SHARE * (sizes - 1))
    copies = np.flatnonzero(is_copy)
    is_copy[copies[:: max(1, len(copies) // USES)]] = False
    return is_copy
