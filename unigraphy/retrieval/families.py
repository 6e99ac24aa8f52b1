"""Telling the forms of one word among a model's words, with no grammar of the language.

A word's stem is the run of its letters that its nearest neighbours hold far more often than other words
do, by the log-likelihood ratio (Dunning, "Accurate Methods for the Statistics of Surprise and Coincidence").
"""

import math

import numpy as np
from rapidfuzz.distance import Levenshtein

from unigraphy.embeddings.model import Model
from unigraphy.embeddings.vectors import lengths

NEIGHBOURS = 100  # whose letters show a stem; a small model has fewer
SHORTEST_STEM, LONGEST_STEM = 3, 12
CLEARLY = 8  # the ratio below which a whole word is its own stem
SAMPLED = 20_000  # words, for how common a run of letters is
FORM_COSINE = 0.35
"""A word that holds the stem, but is less near than this, holds it by chance."""
VARIANT_COSINE, VARIANT_EDITS = 0.8, 0.34
"""Words this near, which differ in at most this share of their letters, are one: cihuatl and sohuatl."""


class Families:
    def __init__(self, model: Model) -> None:
        self._forms, self._vectors, self._lengths = model.forms, model.vectors, lengths(model.vectors)
        self._sample = model.forms[:: len(model.forms) // SAMPLED + 1]
        self._letters = "\n".join(self._sample)

    def cosines(self, vector: np.ndarray, words: np.ndarray | slice = slice(None)) -> np.ndarray:
        return self._vectors[words] @ vector / self._lengths[words]

    def unit(self, word: int | np.ndarray) -> np.ndarray:
        return self._vectors[word] / self._lengths[word, None]

    def forms_of(self, form: str, vector: np.ndarray, words: np.ndarray) -> np.ndarray:
        """Which of `words` are forms, compounds or variants of a word with this form and unit vector."""
        cosines = self.cosines(vector)
        stem = self._stem(form, cosines)
        return np.array(
            [
                other == form
                or (cosine > FORM_COSINE and _holds(other, stem))
                or (cosine > VARIANT_COSINE and Levenshtein.normalized_distance(form, other) <= VARIANT_EDITS)
                for other, cosine in zip(map(self._forms.__getitem__, words), cosines[words], strict=True)
            ],
            bool,
        )

    def _stem(self, form: str, cosines: np.ndarray) -> str:
        near = [self._forms[word] for word in best(cosines, min(NEIGHBOURS, len(cosines) // 5 + 1))]
        ratios = {form: float(CLEARLY)}
        for start in range(len(form)):
            for end in range(start + SHORTEST_STEM, min(len(form), start + LONGEST_STEM) + 1):
                run = form[start:end]
                if (held := sum(run in word for word in near)) < 3:
                    break
                expected = len(near) * (self._letters.count(run) + 1) / len(self._sample)
                ratios[run] = max(ratios.get(run, 0), held * math.log(held / expected))
        stem = max(ratios, key=ratios.__getitem__)
        # The commonest ending goes with the stem so often that it seems to be part of it.
        return stem[:-1] if len(stem) > SHORTEST_STEM + 1 and form.endswith(stem) else stem


def _holds(word: str, stem: str) -> bool:
    """Two letters are in too many words to count anywhere but at the start, or after a short prefix."""
    return stem in (word if len(stem) >= SHORTEST_STEM else word[: len(stem) + 2])


def best(scores: np.ndarray, count: int) -> np.ndarray:
    """The places of the highest scores, the highest first."""
    places = np.argpartition(-scores, count)[:count] if count < len(scores) else np.arange(len(scores))
    return places[np.argsort(-scores[places], kind="stable")]
