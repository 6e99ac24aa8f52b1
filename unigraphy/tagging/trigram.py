"""The trigram objective: the sum of log P(word | tag) + log P(tag | the two tags before it)."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Self

import numpy as np

from unigraphy.arrays import cut, find, hashes, shifted, sizes_of
from unigraphy.errors import UserError
from unigraphy.tagging.data import TrainingData
from unigraphy.tagging.harmony import decode
from unigraphy.tagging.searches import EXACT, named_search

MOST_TAGS = 250
SMOOTHING = 5  # a context's counts give way to the shorter context's as if to this many words


@dataclass(frozen=True)
class Trigram:
    tags: list[str]
    words: np.ndarray
    emissions: np.ndarray
    """For each of the sorted hashes of words, and last for an unknown word. -inf rules a tag out."""
    likeliest: np.ndarray
    moves: np.ndarray
    """By the two tags before, each plus one, or 0 before the sentence's start."""
    search: str = EXACT
    seed: int = 1

    @classmethod
    def learn(cls, data: TrainingData) -> Self:
        if (width := len(data.tags)) > MOST_TAGS:
            raise UserError(f"the trigram taggers take at most {MOST_TAGS} tags, not {width}.")
        tags, sizes = np.fromiter(chain.from_iterable(data.numbers), np.int64), sizes_of(data.numbers)
        words, ids = np.unique(_hashes([sentence.words for sentence in data.sentences]), return_inverse=True)
        counts = np.zeros((len(words) + 1, width))
        np.add.at(counts, (ids, tags), 1)
        counts[-1] = counts[counts.sum(axis=1) == 1].sum(axis=0) + 0.1  # unknown words are like rare ones
        with np.errstate(divide="ignore"):
            emissions = np.log(counts / counts.sum(axis=0))

        trigrams = np.zeros((width + 1, width + 1, width))
        np.add.at(trigrams, (shifted(tags + 1, sizes, -2), shifted(tags + 1, sizes, -1), tags), 1)
        moves = np.bincount(tags) / len(tags)
        for seen in (trigrams.sum(axis=0), trigrams):
            moves = (seen + SMOOTHING * moves) / (seen.sum(axis=-1, keepdims=True) + SMOOTHING)
        tables = emissions.astype(np.float32), counts.argmax(axis=1), np.log(moves).astype(np.float32)
        return cls(data.tags, words, *tables, seed=data.hyperparameters.seed)

    def __post_init__(self) -> None:
        """Compiled code checks no index."""
        width = len(self.tags)
        fits = self.moves.shape == (width + 1, width + 1, width) and self.emissions.shape[1:] == (width,)
        if not (
            fits
            and (self.emissions > -np.inf).any(axis=1).all()
            and np.isin(self.likeliest, range(width)).all()
        ):
            raise ValueError("its tables do not match its tags")
        if self.search != EXACT:
            named_search(self.search)

    def tag(self, sentences: Sequence[Sequence[str]]) -> list[list[str]]:
        rows, sizes = find(self.words, _hashes(sentences)), sizes_of(sentences)
        search = None if self.search == EXACT else named_search(self.search)
        tags = decode(self.emissions[rows], self.likeliest[rows], self.moves, sizes, search, self.seed)
        return cut([self.tags[tag] for tag in tags.tolist()], sizes)


def _hashes(sentences: Sequence[Sequence[str]]) -> np.ndarray:
    return hashes(map(str.lower, chain.from_iterable(sentences)))
