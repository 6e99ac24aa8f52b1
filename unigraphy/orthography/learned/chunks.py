"""Aligning pairs of words: each letter of the original writes a chunk of the standard form."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

import numpy as np

from unigraphy.arrays import spans

LONGEST_CHUNK = 4
LONGEST_WORD = 60
ROUNDS = 3

Chunk = tuple[str, str]
"""A letter, and the letters, perhaps none, that it stands for."""


def align_chunks(pairs: Sequence[tuple[str, str]]) -> dict[tuple[str, str], list[Chunk]]:
    """The likeliest chunks of each pair that has any, with their odds learned by expectation maximization."""
    by_length, same = defaultdict(list), [original for original, standard in pairs if original == standard]
    for original, standard in pairs:
        if (
            original != standard
            and len(standard) <= LONGEST_CHUNK * len(original) <= LONGEST_CHUNK * LONGEST_WORD
        ):
            by_length[len(original)].append((original, standard))
    letters: dict[str, int] = {}
    pieces = {"": 0}
    lattices = [_Lattice(same_length, letters, pieces) for same_length in by_length.values()]

    odds = np.tile([0.03 ** max(1, len(piece)) for piece in pieces] + [0], (len(letters), 1))
    copies, copied = np.zeros(odds.shape), Counter("".join(same))
    for letter in letters.keys() & pieces.keys():
        odds[letters[letter], pieces[letter]], copies[letters[letter], pieces[letter]] = 1, copied[letter]
    for _ in range(ROUNDS):
        counts = sum((lattice.expected_counts(odds) for lattice in lattices), copies)
        odds = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1e-300)
    found = {pair: chunks for lattice in lattices for pair, chunks in lattice.best_paths(odds).items()}
    return found | {(word, word): list(zip(word, word, strict=True)) for word in same}


class _Lattice:
    """Every way to align pairs whose originals have one length.

    Arrays run over the original's letters, the chunk's length, the place where it ends, and the pairs.
    """

    def __init__(self, pairs: list[tuple[str, str]], letters: dict[str, int], pieces: dict[str, int]) -> None:
        self.pairs, self.ends = pairs, np.array([len(standard) for _, standard in pairs])
        rows = [[letters.setdefault(letter, len(letters)) for letter in original] for original, _ in pairs]
        self.letters = np.array(rows).T
        self.pieces = np.full((LONGEST_CHUNK + 1, self.ends.max() + 1, len(pairs)), -1)
        ends, owners = spans(np.zeros(len(pairs), np.int64), self.ends + 1)
        for size, by_end in enumerate(self.pieces):
            found = (form[at : at + size] for _, form in pairs for at in range(len(form) + 1 - size))
            by_end[ends[ends >= size], owners[ends >= size]] = [
                pieces.setdefault(p, len(pieces)) for p in found
            ]

    def expected_counts(self, odds: np.ndarray) -> np.ndarray:
        arriving, pairs = self._arriving(odds, np.sum), np.arange(len(self.pairs))
        leaving = np.zeros(self.pieces.shape[1:])
        leaving[self.ends, pairs] = 1 / np.maximum(arriving[-1].sum(axis=0)[self.ends, pairs], 1e-300)
        counts = np.zeros(odds.shape)
        for letters, paths in zip(self.letters[::-1], arriving[::-1], strict=True):
            shares = paths * leaving
            size, end, pair = likely = np.nonzero(shares > 1e-6)
            np.add.at(counts, (letters[pair], self.pieces[size, end, pair]), shares[likely])
            steps, leaving = odds[letters, self.pieces] * leaving, np.zeros(leaving.shape)
            for length, step in enumerate(steps[: len(leaving)]):
                leaving[: len(leaving) - length] += step[length:]
        return counts

    def best_paths(self, odds: np.ndarray) -> dict[tuple[str, str], list[Chunk]]:
        arriving, pairs = self._arriving(odds, np.max), np.arange(len(self.pairs))
        cuts = [self.ends]
        for paths in arriving[::-1]:
            cuts.insert(0, cuts[0] - paths[:, cuts[0], pairs].argmax(axis=0))
        return {
            (original, standard): [(letter, standard[at[n] : at[n + 1]]) for n, letter in enumerate(original)]
            for (original, standard), at in zip(self.pairs, np.array(cuts).T.tolist(), strict=True)
            if not at[0]
        }

    def _arriving(self, odds: np.ndarray, merge: Callable) -> list[np.ndarray]:
        """For each letter, the odds of the paths that end with each of its chunks."""
        reached = np.zeros(self.pieces.shape[1:])
        reached[0] = 1
        found = []
        for letters in self.letters:
            paths = odds[letters, self.pieces]
            for length, path in enumerate(paths[: len(reached)]):
                path[length:] *= reached[: len(reached) - length]
            found.append(paths)
            reached = merge(paths, axis=0)
        return found
