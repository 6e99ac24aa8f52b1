"""Choosing among a word's candidate forms."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from unigraphy.arrays import spans

HIDDEN = 32
CUE_BITS = 21
EPOCHS = 3
BATCH = 128  # words
RATE, CUE_RATE = 0.1, 0.05


@dataclass(frozen=True)
class Reranker:
    """A form's score is a small network's over its features, plus a weight for each of its cues.

    It is trained by AdaGrad to give the right form the highest softmax among its word's.
    """

    inner: np.ndarray
    outer: np.ndarray
    direct: np.ndarray
    weights: np.ndarray
    """A weight for each context feature, found by the last bits of its hash."""

    @classmethod
    def learn(cls, words: np.ndarray, features: np.ndarray, cues: np.ndarray, is_right: np.ndarray) -> Self:
        random, width = np.random.default_rng(0), features.shape[1]
        inner = random.normal(0, width**-0.5, (width, HIDDEN)).astype(np.float32)
        outer, direct = np.zeros(HIDDEN, np.float32), np.zeros(width, np.float32)
        direct[:4] = -2, -2, 1, 6  # where there is little to learn from: trust the memory, then the n-grams
        self = cls(inner, outer, direct, np.zeros(1 << min(cues.size.bit_length(), CUE_BITS), np.float32))
        places = self._places(cues)
        _, starts, sizes = np.unique(words, return_index=True, return_counts=True)
        solvable = np.flatnonzero(np.isin(words[starts], words[is_right]))
        squares = [np.ones_like(part) for part in (self.inner, self.outer, self.direct, self.weights)]
        for _ in range(EPOCHS):
            order = random.permutation(solvable)
            for start in range(0, len(order), BATCH):
                rows, owners = spans(
                    starts[order[start : start + BATCH]], sizes[order[start : start + BATCH]]
                )
                self._step(features[rows], places[rows], owners, is_right[rows], squares)
        return self

    def scores(self, features: np.ndarray, cues: np.ndarray) -> np.ndarray:
        return self._scores(features, self._places(cues))[0]

    def _places(self, cues: np.ndarray) -> np.ndarray:
        return cues.astype(np.int32) & len(self.weights) - 1

    def _scores(self, features: np.ndarray, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        hidden = np.tanh(features @ self.inner)
        return hidden @ self.outer + features @ self.direct + self.weights[places].sum(axis=1), hidden

    def _step(
        self,
        features: np.ndarray,
        places: np.ndarray,
        owners: np.ndarray,
        is_right: np.ndarray,
        squares: list,
    ) -> None:
        scores, hidden = self._scores(features, places)
        odds = np.exp(scores, dtype=np.float64)
        errors = (is_right - odds / np.bincount(owners, odds)[owners]).astype(np.float32)
        gradients = (
            features.T @ (np.outer(errors, self.outer) * (1 - hidden**2)),
            errors @ hidden,
            errors @ features,
        )
        for part, square, gradient in zip(
            (self.inner, self.outer, self.direct), squares, gradients, strict=False
        ):
            square += gradient**2
            part += RATE * gradient / np.sqrt(square)
        cues, at = np.unique(places, return_inverse=True)
        gradient = np.bincount(at.ravel(), np.repeat(errors, places.shape[1]))
        squares[-1][cues] += gradient**2
        self.weights[cues] += CUE_RATE * gradient / np.sqrt(squares[-1][cues])
