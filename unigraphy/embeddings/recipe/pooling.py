"""A batch of texts' vectors, as `Model.encode` makes them, and the way back for their gradient."""

from typing import NamedTuple, Self

import numpy as np

from unigraphy.arrays import distinct
from unigraphy.embeddings.kernels.bags import Array
from unigraphy.embeddings.kernels.predictive import Bags
from unigraphy.embeddings.recipe.terms import Terms


class Batch(NamedTuple):
    """Text i sums `terms[places[j]]` times `weights[j]`, for j from `starts[i]` to `starts[i + 1]`."""

    terms: Array
    starts: Array
    places: Array
    weights: Array

    @classmethod
    def of(cls, terms: Terms, words: np.ndarray, sizes: np.ndarray) -> Self:
        """From the terms of texts with these sizes, one text after another. It is on the terms' device."""
        used, place_of_term = distinct(words), np.empty(len(terms.weights), np.int32)
        used = used[np.argsort(terms.ranks[used])]
        place_of_term[used] = np.arange(len(used))
        arrays = used, np.append(0, sizes.cumsum()), place_of_term.take(words), terms.weights.take(words)
        return cls(*map(terms.device.upload, arrays))


class Pooled:
    """The vectors of a batch's texts. All the arrays are on the terms' device."""

    def __init__(self, terms: Terms, batch: Batch) -> None:
        self._device = device = terms.device
        count = len(batch.starts) - 1
        self._bags = Bags(batch.starts, batch.places, batch.weights, batch.weights)
        self._texts = device.xp.arange(count, device=batch.weights.device)
        self._term_vectors = terms.vectors(batch.terms)

        self.vectors = terms.empty_rows(count)
        device.sum_bags(self._texts, self._bags, self._term_vectors, self.vectors)
        lengths = device.xp.sqrt(self._dots(self.vectors, self.vectors))
        self._scales = (lengths > 1e-6) / lengths.clip(min=1e-6)  # a text without a known word stays zeros
        self.vectors *= self._scales

    def term_gradients(self, gradients: Array) -> Array:
        """From the gradient of each text's vector to that of each term. It uses up both arrays."""
        self.vectors *= self._dots(gradients, self.vectors)  # scaling to length 1 undoes this part
        gradients -= self.vectors
        gradients *= self._scales
        self._term_vectors[:] = 0
        self._device.pass_back(self._texts, gradients, self._bags, self._term_vectors)
        return self._term_vectors

    def _dots(self, first: Array, second: Array) -> Array:
        return self._device.xp.linalg.vecdot(first, second)[:, None]
