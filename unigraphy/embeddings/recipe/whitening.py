"""Centring and partial whitening."""

from dataclasses import replace

import numpy as np

from unigraphy.embeddings.model import Model

COMMONEST = 30_000
WHITENING = 0.3
TYPICAL = 5_000  # the commonest words, whose mean length becomes 1


def whiten(model: Model) -> Model:
    """Centre the vectors, and scale each principal axis by its variance to the power -WHITENING.

    On a mixed corpus the mean and the widest axes mostly say which variety a text is in. The map is
    affine, so it is applied to the rows, and a word's vector stays the mean of its rows.
    """
    sample = model.vectors[:COMMONEST].astype(np.float64)
    mean = sample.mean(axis=0) * (len(sample) > 1)
    variances, axes = np.linalg.eigh((sample - mean).T @ (sample - mean))
    # The floor keeps axes that hold only rounding noise from being blown up.
    scales = (np.maximum(variances, 0) / max(variances[-1], 1e-30) + 1e-4) ** -WHITENING
    scales /= np.linalg.norm((sample[:TYPICAL] - mean) @ axes * scales, axis=1).mean() or 1
    centre, matrix = mean.astype(np.float32), (axes * scales).astype(np.float32)
    subwords = model.subwords and replace(model.subwords, rows=(model.subwords.rows[:] - centre) @ matrix)
    return replace(model, vectors=(model.vectors - centre) @ matrix, subwords=subwords)
