"""The kinds of benchmark, and how each scores a text's vectors."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, Literal, NamedTuple

import numpy as np

from unigraphy.arrays import spans
from unigraphy.eval.metrics import TIE, Statistic, kendall_tau, spearman_rho
from unigraphy.storage import content_key

Vectors = Any
"""A row of length 1 or 0 for each of a benchmark's texts and then of its translations, dense or sparse."""

QUERIES_AT_ONCE = 2048


@dataclass(frozen=True, eq=False)
class Benchmark(ABC):
    name: str
    note: str | None
    key: str
    texts: list[str]
    """Each once. The other fields refer to them by their place here."""
    translations: list[str] = field(default_factory=list, kw_only=True)
    """Any texts that are in the translations' language, each once."""

    metric: ClassVar[Literal["tau", "rho", "top1"]]
    lowest: ClassVar[float] = -1

    @cached_property
    def texts_key(self) -> str:
        """Unlike `key`, it depends on neither the name nor the answers."""
        return content_key(sorted(self.texts))

    @abstractmethod
    def __len__(self) -> int:
        """The number of independent units: blocks, pairs or keys."""

    @abstractmethod
    def measure(self, vectors: Vectors) -> np.ndarray:
        """A number for each unit, from which the score and its interval follow."""

    @abstractmethod
    def chance(self) -> tuple[float, float]:
        """The mean and the standard deviation of a random scorer's score."""

    def statistic(self, measures: np.ndarray) -> Statistic:
        return lambda units: float(measures[units].mean())


@dataclass(frozen=True, eq=False)
class Block:
    name: str
    reference: int
    candidates: np.ndarray
    ranks: np.ndarray
    """The mean over the annotators, which is their consensus."""


@dataclass(frozen=True, eq=False)
class Ranking(Benchmark):
    blocks: list[Block]
    metric = "tau"

    def __len__(self) -> int:
        return len(self.blocks)

    def measure(self, vectors: Vectors) -> np.ndarray:
        sizes = [len(block.candidates) for block in self.blocks]
        references = np.repeat([block.reference for block in self.blocks], sizes)
        cosines = _cosines(vectors, references, np.concatenate([block.candidates for block in self.blocks]))
        by_block = zip(np.split(cosines, np.cumsum(sizes)[:-1]), self.blocks, strict=True)
        return np.array([kendall_tau(similarities, block.ranks) for similarities, block in by_block])

    def chance(self) -> tuple[float, float]:
        n = np.array([len(block.candidates) for block in self.blocks])
        return 0, float(np.sqrt((2 * (2 * n + 5) / (9 * n * (n - 1))).sum()) / len(n))


@dataclass(frozen=True, eq=False)
class Pairs(Benchmark):
    first: np.ndarray
    second: np.ndarray
    ratings: np.ndarray
    metric = "rho"

    def __len__(self) -> int:
        return len(self.ratings)

    def measure(self, vectors: Vectors) -> np.ndarray:
        return _cosines(vectors, self.first, self.second)

    def statistic(self, measures: np.ndarray) -> Statistic:
        return lambda units: spearman_rho(measures[units], self.ratings[units])

    def chance(self) -> tuple[float, float]:
        return 0, (len(self) - 1) ** -0.5


@dataclass(frozen=True, eq=False)
class Variety:
    name: str
    texts: np.ndarray
    keys: np.ndarray


class Rows(NamedTuple):
    """The rows of all the varieties of a parallel benchmark, in the order of their keys."""

    texts: np.ndarray
    keys: np.ndarray
    varieties: np.ndarray


@dataclass(frozen=True, eq=False)
class Parallel(Benchmark):
    """Each text is a query in every other variety that has its key."""

    varieties: list[Variety]
    queries: np.ndarray
    """How many each key has. Keys that have none are numbered after these."""
    metric = "top1"
    lowest = 0

    def __len__(self) -> int:
        return len(self.queries)

    def measure(self, vectors: Vectors) -> np.ndarray:
        hits = np.zeros(len(self))
        for _, queries, found in self.retrieve(vectors):
            np.add.at(hits, self.rows.keys[queries], found)
        return hits

    def retrieve(self, vectors: Vectors) -> Iterator[tuple[Variety, np.ndarray, np.ndarray]]:
        """For a run of queries in one variety: their places in `rows`, and whether each found its key.

        Texts that tie for the nearest share the credit.
        """
        for target, asked in self._searches():
            candidates = vectors[target.texts].T
            for run in np.split(asked, range(QUERIES_AT_ONCE, len(asked), QUERIES_AT_ONCE)):
                nearest = _nearest(vectors[self.rows.texts[run]] @ candidates)
                right = nearest & (self.rows.keys[run, None] == target.keys)
                yield target, run, right.sum(axis=1) / nearest.sum(axis=1)

    def statistic(self, measures: np.ndarray) -> Statistic:
        return lambda units: float(measures[units].sum() / self.queries[units].sum())

    def chance(self) -> tuple[float, float]:
        queries, expected, variance = 0, 0.0, 0.0
        for target, asked in self._searches():
            keys, counts = np.unique(target.keys, return_counts=True)
            odds = counts[np.searchsorted(keys, self.rows.keys[asked])] / len(target.keys)
            queries, expected, variance = (
                queries + len(odds),
                expected + odds.sum(),
                variance + odds @ (1 - odds),
            )
        return float(expected / queries), float(np.sqrt(variance) / queries)

    @cached_property
    def rows(self) -> Rows:
        owners = np.repeat(np.arange(len(self.varieties)), [len(one.keys) for one in self.varieties])
        texts = np.concatenate([one.texts for one in self.varieties])
        keys = np.concatenate([one.keys for one in self.varieties])
        order = np.argsort(keys, kind="stable")
        return Rows(texts[order], keys[order], owners[order])

    def _searches(self) -> Iterator[tuple[Variety, np.ndarray]]:
        """Each variety, with the rows of all the others whose keys it has."""
        for number, target in enumerate(self.varieties):
            starts, ends = (
                np.searchsorted(self.rows.keys, np.unique(target.keys), side) for side in ("left", "right")
            )
            places, _ = spans(starts, ends - starts)
            if len(asked := places[self.rows.varieties[places] != number]):
                yield target, asked


@dataclass(frozen=True, eq=False)
class Translated(Benchmark):
    """Each translation is a query among all the texts. If it translates several, any of them is right."""

    pairs: np.ndarray
    """The places of a translation and of its text, each such pair once."""
    metric = "top1"
    lowest = 0

    def __len__(self) -> int:
        return len(self.translations)

    def measure(self, vectors: Vectors) -> np.ndarray:
        candidates, queries = vectors[: len(self.texts)].T, vectors[len(self.texts) :]
        hits = np.zeros(len(self))
        for start in range(0, len(self), QUERIES_AT_ONCE):
            nearest = _nearest(queries[start : start + QUERIES_AT_ONCE] @ candidates)
            asked, right = self.pairs[self.pairs[:, 0] // QUERIES_AT_ONCE == start // QUERIES_AT_ONCE].T
            np.add.at(hits, asked, nearest[asked - start, right] / nearest.sum(axis=1)[asked - start])
        return hits

    def chance(self) -> tuple[float, float]:
        odds = np.bincount(self.pairs[:, 0]) / len(self.texts)
        return float(odds.mean()), float(np.sqrt(odds @ (1 - odds)) / len(odds))


def _nearest(cosines: Vectors) -> np.ndarray:
    """In each row, which columns tie for the highest cosine."""
    cosines = cosines if isinstance(cosines, np.ndarray) else cosines.toarray()
    return cosines >= cosines.max(axis=1, keepdims=True) - TIE


def _cosines(vectors: Vectors, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return (vectors[first].astype(np.float64) * vectors[second]).sum(axis=1)
