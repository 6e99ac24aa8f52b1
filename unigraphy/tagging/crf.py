"""The default tagger: a CRF over letters, neighbours and what the profile knows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Self

import numpy as np

from unigraphy.arrays import cut, find, sizes_of
from unigraphy.progress import warn_once
from unigraphy.schemas.profile import Profile
from unigraphy.tagging.data import TrainingData
from unigraphy.tagging.features import features_of
from unigraphy.tagging.outliers import outliers


@dataclass(frozen=True)
class Crf:
    tags: list[str]
    profile: Profile
    features: np.ndarray
    weights: np.ndarray
    """A row for each of the sorted features, and last a row of zeros for any other."""
    moves: np.ndarray

    @classmethod
    def learn(cls, data: TrainingData) -> Self:
        from unigraphy.tagging.crf_training import fit

        odd = outliers(data.sentences)
        for source, tag in odd.items():
            warn_once(
                f"{source} is not learned from: it lacks the tag {tag} on most words that have it elsewhere."
            )
        data = replace(
            data, sentences=[sentence for sentence in data.sentences if sentence.source not in odd]
        )
        words, profile = [sentence.words for sentence in data.sentences], data.profile
        tags, found = np.fromiter(chain.from_iterable(data.numbers), np.int64), features_of(words, profile)
        keys, rows = np.unique(np.concatenate([found.of_word, found.context.ravel()]), return_inverse=True)
        of_word, context = rows[: len(found.of_word)], rows[len(found.of_word) :].reshape(found.context.shape)
        fitted = fit(
            found._replace(of_word=of_word, context=context),
            tags,
            sizes_of(words),
            len(keys),
            data.hyperparameters.seed,
        )
        weights, moves = np.split(fitted, [len(keys)])
        matters = np.abs(weights).max(axis=1) > 0.01
        return cls(
            data.tags, profile, keys[matters], np.pad(weights[matters], ((0, 1), (0, 0))), moves.copy()
        )

    def tag(self, sentences: Sequence[Sequence[str]]) -> list[list[str]]:
        found, sizes = features_of(sentences, self.profile), sizes_of(sentences)
        scores = np.add.reduceat(self.weights[find(self.features, found.of_word)], found.starts[:-1])[
            found.types
        ]
        for column in found.context.T:
            scores += self.weights[find(self.features, column)]
        return cut([self.tags[tag] for tag in _viterbi(scores, self.moves, sizes).tolist()], sizes)


def _viterbi(scores: np.ndarray, moves: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """The best tags of all the sentences, which go a word at a time together. `scores` is used up."""
    ends = np.cumsum(sizes)
    for depth in range(1, sizes.max(initial=0)):
        at = (ends - sizes + depth)[sizes > depth]
        scores[at] += (scores[at - 1][:, :, None] + moves).max(axis=1)
    tags = scores.argmax(axis=1)
    for depth in range(1, sizes.max(initial=0)):
        at = (ends - 1 - depth)[sizes > depth]
        tags[at] = (scores[at] + moves.T[tags[at + 1]]).argmax(axis=1)
    return tags
