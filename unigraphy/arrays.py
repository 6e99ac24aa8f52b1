"""Strings as hashes, and runs of different lengths as flat arrays."""

from collections.abc import Iterable, Sequence, Sized
from dataclasses import dataclass
from itertools import count
from typing import Self

import numpy as np
import xxhash


def hashes(texts: Iterable[str]) -> np.ndarray:
    return np.fromiter(map(xxhash.xxh3_64_intdigest, map(str.encode, texts)), np.uint64)


def combine(template: int, *parts: np.ndarray) -> np.ndarray:
    """One hash for each row of the parts, which no other template gives."""
    mixed = np.full(len(parts[0]), template + 1, np.uint64)
    for part in parts:
        mixed = mixed * np.uint64(0x9E3779B97F4A7C15) ^ part.astype(np.uint64)
        mixed ^= mixed >> np.uint64(29)
    return mixed


def distinct(values: np.ndarray) -> np.ndarray:
    """Like `np.unique`, which hashes integers and so takes many times as long as a sort."""
    ordered = np.sort(values)
    return np.append(ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]])


def find(keys: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The place of each wanted value among the sorted keys, or -1."""
    if not len(keys):
        return np.full(wanted.shape, -1)
    order, places = np.argsort(wanted), np.empty(len(wanted), np.int64)  # in order, the keys stay in cache
    places[order] = np.searchsorted(keys, wanted[order])
    return np.where(keys.take(places, mode="clip") == wanted, places, -1)


def numbered(items: Iterable[str]) -> tuple[list[str], np.ndarray]:
    """The distinct items, and the place among them of each item."""
    every = list(items)
    places = dict(zip(dict.fromkeys(every), count()))
    return list(places), np.fromiter(map(places.__getitem__, every), np.int64, len(every))


def sizes_of(runs: Sequence[Sized]) -> np.ndarray:
    return np.fromiter(map(len, runs), np.int64, len(runs))


def spans(starts: np.ndarray, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every place in the runs that have these starts and sizes, and the run that each is in."""
    runs = np.repeat(np.arange(len(sizes)), sizes)
    return np.arange(len(runs)) + (starts - (np.cumsum(sizes) - sizes))[runs], runs


def shifted(values: np.ndarray, sizes: np.ndarray, by: int) -> np.ndarray:
    """For each value, the one `by` places on in its own run, or 0 past the run's ends."""
    places, runs = spans(np.full(len(sizes), by), sizes)
    return np.where((places >= 0) & (places < sizes[runs]), np.roll(values, -by), 0)


def cut(values: list, sizes: np.ndarray) -> list[list]:
    ends = np.cumsum(sizes)
    return [values[start:end] for start, end in zip((ends - sizes).tolist(), ends.tolist(), strict=True)]


@dataclass(frozen=True)
class Counts:
    """How often each hash was seen."""

    keys: np.ndarray
    counts: np.ndarray

    @classmethod
    def of(cls, seen: np.ndarray) -> Self:
        keys, counts = np.unique(seen, return_counts=True)
        return cls(keys, counts.astype(np.float32))

    def __getitem__(self, wanted: np.ndarray) -> np.ndarray:
        places = find(self.keys, wanted)
        return np.where(places < 0, 0, self.counts[places])
