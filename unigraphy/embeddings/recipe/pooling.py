"""A batch of texts' vectors, as `Model.encode` makes them, and the way back for their gradient."""

import numpy as np

from unigraphy.embeddings.kernels.bags import Array
from unigraphy.embeddings.kernels.predictive import Bags
from unigraphy.embeddings.recipe.terms import Terms


class Pooled:
    """Texts' vectors, summed from their terms. The arrays are on the terms' device."""

    def __init__(self, terms: Terms, words: np.ndarray, owners: np.ndarray, count: int) -> None:
        """Of `count` texts, text `owners[i]` has the term `words[i]`. The owners are in order."""
        self._device = device = terms.device
        distinct, places = np.unique(words, return_inverse=True)
        starts, weights = np.searchsorted(owners, np.arange(count + 1)), device.upload(terms.weights[words])
        self._bags = Bags(device.upload(starts), device.upload(places.astype(np.int32)), weights, weights)
        self._texts = device.xp.arange(count, device=weights.device)
        self.terms = device.upload(distinct)
        self._term_vectors = terms.vectors(self.terms)

        self.vectors = terms.empty_rows(count)
        device.sum_bags(self._texts, self._bags, self._term_vectors, self.vectors)
        lengths = device.xp.sqrt(self._dots(self.vectors, self.vectors))
        self._scales = (lengths > 1e-6) / lengths.clip(min=1e-6)  # a text without a known word stays zeros
        self.vectors *= self._scales

    def term_gradients(self, gradients: Array) -> Array:
        """From the gradient of each text's vector to that of each of `terms`. It can be called only once."""
        along = self.vectors * self._dots(gradients, self.vectors)  # scaling to length 1 undoes this part
        self._term_vectors[:] = 0
        self._device.pass_back(
            self._texts, (gradients - along) * self._scales, self._bags, self._term_vectors
        )
        return self._term_vectors

    def _dots(self, first: Array, second: Array) -> Array:
        return self._device.xp.einsum("ij,ij->i", first, second)[:, None]
