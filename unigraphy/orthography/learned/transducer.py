"""The joint n-gram model: from a word that was never seen to its likeliest standard forms."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple, Self

import numpy as np

from unigraphy.arrays import sizes_of, spans
from unigraphy.orthography.learned.chunks import Chunk
from unigraphy.orthography.learned.ngrams import END, FIRST_SYMBOL, MAX_ORDER, UNKNOWN, Ngrams

BEAM = 8
BEAM_DEPTH = 7  # in log probability, below a word's best path
RAREST_CHUNK = 6e-4  # among its letter's


class Guess(NamedTuple):
    form: str
    forward: float
    backward: float
    """The log probability of its chunks, read from each end of the word."""


@dataclass(frozen=True)
class Transducer:
    letters: list[str]
    outputs: list[str]
    """The two sides of each chunk, in the order of the letters. Chunk n is the symbol FIRST_SYMBOL + n."""
    is_tried: np.ndarray
    forward: Ngrams
    backward: Ngrams

    @classmethod
    def learn(cls, aligned: Sequence[Sequence[Chunk]]) -> Self:
        counts = Counter(chain.from_iterable(aligned))
        totals = Counter(letter for letter, _ in counts.elements())
        symbols = {chunk: symbol for symbol, chunk in enumerate(sorted(counts), FIRST_SYMBOL)}
        sequences = [[symbols[chunk] for chunk in word] for word in aligned] or [[]]
        return cls(
            [letter for letter, _ in symbols],
            [output for _, output in symbols],
            np.array([counts[chunk] >= RAREST_CHUNK * totals[chunk[0]] for chunk in symbols], bool),
            Ngrams.estimate(sequences, MAX_ORDER),
            Ngrams.estimate([sequence[::-1] for sequence in sequences], MAX_ORDER),
        )

    def guesses(self, words: Sequence[str]) -> list[list[Guess]]:
        """Each word's distinct forms, the likeliest first. A letter that was never seen stays."""
        found: list[dict[str, Guess]] = [{} for _ in words]
        owners, paths, scores = self._search(words)
        outputs = ["", "", *self.outputs]
        backward = self.backward.score([path[::-1] for path in paths]).tolist()
        for owner, path, *both in zip(owners, paths, scores, backward, strict=True):
            pieces = zip(words[owner], path, strict=True)
            form = "".join([letter if symbol == UNKNOWN else outputs[symbol] for letter, symbol in pieces])
            if form := " ".join(form.split()):
                found[owner].setdefault(form, Guess(form, *both))
        return [list(forms.values()) for forms in found]

    def _search(self, words: Sequence[str]) -> tuple[list[int], list[list[int]], list[float]]:
        """A beam search, for all the words at once. Each path's word, symbols and log probability."""
        choices, by_letter = self._choices
        first, count = (
            np.array([by_letter.get(c, (1, 1)) for word in words for c in (*word, "")]).reshape(-1, 2).T
        )
        lengths = sizes_of(words)
        starts = np.cumsum(lengths + 1) - lengths - 1
        owners, states = np.arange(len(words)), self.forward.start(len(words))
        scores, paths = np.zeros(len(words), np.float32), np.zeros((len(words), 0), np.int32)
        ended: tuple[list, list, list] = [], [], []
        while len(owners):
            at = starts[owners] + paths.shape[1]
            places, parents = spans(first[at], count[at])
            states, gained = self.forward.step(states[parents], choices[places])
            kept = _best(owners[parents], scores[parents] + gained)
            parents, symbols, states = parents[kept], choices[places[kept]], states[kept]
            owners, scores, paths = owners[parents], scores[parents] + gained[kept], paths[parents]
            ends = symbols == END
            for gathered, values in zip(ended, (owners, paths, scores), strict=True):
                gathered += values[ends].tolist()
            paths = np.column_stack([paths, symbols])
            owners, states, scores, paths = (values[~ends] for values in (owners, states, scores, paths))
        return ended

    @cached_property
    def _choices(self) -> tuple[np.ndarray, dict[str, tuple[int, int]]]:
        """The symbols to try, and where each letter's begin and how many they are."""
        tried, by_letter = np.flatnonzero(self.is_tried), {"": (0, 1)}
        for place, chunk in enumerate(tried.tolist(), 2):
            first, count = by_letter.get(self.letters[chunk], (place, 0))
            by_letter[self.letters[chunk]] = first, count + 1
        return np.array([END, UNKNOWN, *tried + FIRST_SYMBOL]), by_letter


def _best(owners: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """The places of each owner's best scores, in order. The owners are sorted."""
    _, starts, sizes = np.unique(owners, return_index=True, return_counts=True)
    near = np.flatnonzero(scores > np.repeat(np.maximum.reduceat(scores, starts), sizes) - BEAM_DEPTH)
    near = near[np.lexsort((-scores[near], owners[near]))]
    return near[np.arange(len(near)) - np.searchsorted(owners[near], owners[near]) < BEAM]
