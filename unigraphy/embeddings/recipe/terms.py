"""The rows that the alignment moves, and the terms that are made of them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from unigraphy.embeddings.kernels.bags import CPU, Array, Device
from unigraphy.embeddings.kernels.predictive import Bags
from unigraphy.embeddings.model import Model
from unigraphy.embeddings.trainers.common import zero_rows


class Side(NamedTuple):
    """One side of a model. Its terms are its words, and then the rarer ones, which have only n-grams."""

    model: Model
    rare: list[str]
    first_term: int = 0
    first_row: int = 0
    """Each word's own row comes first, and then those of the n-grams."""

    @property
    def ngram_rows(self) -> slice:
        start = self.first_row + len(self.model.forms)
        return slice(start, start + (len(self.model.subwords.rows) if self.model.subwords else 0))

    @property
    def words(self) -> np.ndarray:
        return self.first_term + np.arange(len(self.model.forms))

    def then(self, model: Model) -> Side:
        """The side whose terms and rows follow this one's."""
        return Side(model, [], self.first_term + len(self.model.forms) + len(self.rare), self.ngram_rows.stop)

    def entries(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The term and the row of each entry of the side's bags, and each bag's size."""
        names, own = self.model.forms + self.rare, np.arange(len(self.model.forms))
        owners, rows, sizes = own[:0], own[:0], np.zeros(len(names), np.int64)
        if self.model.subwords:
            owners, rows, sizes = self.model.subwords.entries(names)
        sizes[own] += 1
        rows = np.append(self.first_row + own, self.ngram_rows.start + rows.astype(np.int64))
        return self.first_term + np.append(own, owners), rows, sizes.astype(np.float32)

    def weights(self) -> np.ndarray:
        return np.append(self.model.weights, ~np.isin(np.array(self.rare, object), self.model.stop_words))


@dataclass(frozen=True)
class Terms:
    device: Device
    """Where `bags` and `rows` are."""
    bags: Bags
    rows: Array
    weights: np.ndarray
    ranks: np.ndarray
    """Each term's place in alphabetical order, in which neighbours share many n-grams."""
    width: int

    @classmethod
    def of(cls, sides: Sequence[Side]) -> Self:
        settings, device = sides[0].model.settings, CPU
        rows, dim = zero_rows(sides[-1].ngram_rows.stop, settings.dim), settings.dim
        if settings.device == "cuda":
            from unigraphy.embeddings.gpu.bags import open_gpu

            device = open_gpu(rows)
        bags = Bags.counted(*map(np.concatenate, zip(*map(Side.entries, sides), strict=True)))
        weights = np.concatenate([side.weights() for side in sides]).astype(np.float32)
        names = pa.array([name for side in sides for name in side.model.forms + side.rare], pa.large_string())
        ranks = pc.rank(names).to_numpy().astype(np.int32)
        terms = cls(
            device, Bags(*map(device.upload, bags)), device.upload(rows), weights, ranks, rows.shape[1]
        )
        for side in sides:
            if side.model.subwords:
                terms.rows[side.ngram_rows, :dim] = device.upload(side.model.subwords.rows[:])
            words = device.upload(side.words)
            # A word's own row is what its vector has beside its n-grams.
            own = device.upload(side.model.vectors) - terms.vectors(words)[:, :dim]
            own *= terms.bags.sizes[words][:, None]
            terms.rows[side.first_row : side.ngram_rows.start, :dim] = own
        return terms

    @contextmanager
    def in_stripes(self) -> Iterator[Self]:
        """The same terms, with rows that only the device's kernels can read and move."""
        striped = replace(self, rows=self.device.in_stripes(self.rows))
        yield striped
        self.device.from_stripes(striped.rows, self.rows)

    def empty_rows(self, count: int) -> Array:
        return self.device.empty(count, self.width)

    def vectors(self, terms: Array) -> Array:
        vectors = self.empty_rows(len(terms))
        self.device.sum_bags(terms, self.bags, self.rows, vectors)
        return vectors

    def model_of(self, side: Side) -> Model:
        """The side's model, with these rows in place of its own."""
        model, dim, download = side.model, side.model.settings.dim, self.device.download
        subwords = model.subwords and replace(model.subwords, rows=download(self.rows[side.ngram_rows, :dim]))
        vectors = download(self.vectors(self.device.upload(side.words))[:, :dim])
        return replace(model, vectors=vectors, subwords=subwords)
