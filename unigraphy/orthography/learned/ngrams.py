"""An n-gram model of sequences of numbers, which scores many sequences at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Self

import numpy as np

from unigraphy.arrays import find, sizes_of, spans

END, UNKNOWN, FIRST_SYMBOL = 0, 1, 2
_START = 1  # the state after END, which also stands before each sequence
_BITS = 24
MAX_ORDER = 6


@dataclass(frozen=True)
class Ngrams:
    """Interpolated, modified Kneser-Ney smoothing, stored as an automaton.

    A state is an n-gram, and state 0 is the empty one. Its key is its prefix's state and its last symbol.
    """

    keys: np.ndarray
    log_odds: np.ndarray
    log_backoff: np.ndarray
    shorter: np.ndarray
    """The state without its first symbol."""

    @classmethod
    def estimate(cls, sequences: Sequence[Sequence[int]], order: int) -> Self:
        symbols, depths, _ = _padded(sequences)
        keys, shorter, counts, opens = [np.array([-1])], [np.array([0])], [np.array([0])], [np.array([False])]
        states = np.zeros(len(symbols), np.int64)
        for size in range(1, order + 1):
            at = np.flatnonzero(depths >= size - 1)
            found, first, places, seen = np.unique(states[at - 1] << _BITS | symbols[at], True, True, True)
            shorter.append(states[at[first]])
            opens.append((depths[at[first]] == size - 1) & (size > 1) | (size == order))
            states[at] = sum(map(len, keys)) + places
            keys.append(found)
            counts.append(seen)
        ends = np.cumsum([*map(len, keys)])
        all_keys, all_shorter = np.concatenate(keys), np.concatenate(shorter)
        # A shorter n-gram counts once for each symbol that precedes it, unless none can.
        kinds = np.bincount(all_shorter, minlength=len(all_keys))
        count = np.maximum(np.where(np.concatenate(opens), np.concatenate(counts), kinds), 1)

        odds, backoff = np.full(len(all_keys), 1 / (len(keys[1]) + 1)), np.ones(len(all_keys))
        for level in map(slice, ends, ends[1:]):
            prefix, discount = all_keys[level] >> _BITS, _discounts(count[level])
            total = np.bincount(prefix, count[level])[prefix]
            backoff[prefix] = np.bincount(prefix, discount)[prefix] / total
            odds[level] = (count[level] - discount) / total + backoff[prefix] * odds[all_shorter[level]]
        log_odds, log_backoff = np.log([odds, backoff]).astype(np.float32)
        return cls(all_keys, log_odds, log_backoff, all_shorter.astype(np.int32))

    @staticmethod
    def start(count: int) -> np.ndarray:
        return np.full(count, _START)

    def step(self, states: np.ndarray, symbols: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The state that each symbol leads to, and its log probability."""
        reached, scores = np.zeros(len(states), np.int64), np.zeros(len(states), np.float32)
        left = np.arange(len(states))
        for _ in range(MAX_ORDER + 1):
            if not len(left):
                break
            wanted = symbols[left]
            may_follow = np.flatnonzero(self._followers[states] >> (wanted & 63) & 1)
            found = find(self.keys, states[may_follow].astype(np.int64) << _BITS | wanted[may_follow])
            hits = may_follow[found >= 0]
            reached[left[hits]] = found[found >= 0]
            costs, goes_on = self.log_backoff[states], states > 0
            costs[hits] = goes_on[hits] = 0
            scores[left] += costs
            left, states = left[goes_on], self.shorter[states[goes_on]]
        return reached, scores + self.log_odds[reached]

    @cached_property
    def _followers(self) -> np.ndarray:
        """For each state, a bit for each symbol that has followed it. Most searches would find nothing."""
        bits = np.zeros(len(self.keys), np.int64)
        np.bitwise_or.at(bits, self.keys[1:] >> _BITS, 1 << (self.keys[1:] & 63))
        return bits

    def score(self, sequences: Sequence[Sequence[int]]) -> np.ndarray:
        symbols, depths, owners = _padded(sequences)
        states, scores = self.start(len(sequences)), np.zeros(len(sequences), np.float32)
        for depth in range(1, depths.max(initial=0) + 1):
            at = np.flatnonzero(depths == depth)
            states[owners[at]], gained = self.step(states[owners[at]], symbols[at])
            scores[owners[at]] += gained
        return scores


def _padded(sequences: Sequence[Sequence[int]]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The symbols of all the sequences, each between two ENDs, with their places and their sequences."""
    symbols = np.fromiter(chain.from_iterable([(END, *sequence, END) for sequence in sequences]), np.int64)
    return symbols, *spans(np.zeros(len(sequences), np.int64), sizes_of(sequences) + 2)


def _discounts(counts: np.ndarray) -> np.ndarray:
    """Chen and Goodman's estimates, for counts of one, two, and more."""
    have = np.bincount(counts, minlength=5)[1:5] + 1
    steps = np.arange(1, 4)
    estimates = steps - (steps + 1) * have[0] / (have[0] + 2 * have[1]) * have[1:] / have[:3]
    return np.clip(estimates, 0.3, steps - 0.05)[np.minimum(counts, 3) - 1]
