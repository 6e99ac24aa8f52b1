"""Evidence that a word of one source means the same as a word of another."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property

import numpy as np
import pyarrow.compute as pc
from scipy.sparse import csr_array, diags_array

from unigraphy.arrays import distinct, find, hashes
from unigraphy.orthography.induction.sources import Source, incidence, words_of
from unigraphy.schemas.profile import Profile

Encode = Callable[[Sequence[str]], np.ndarray]
"""Gives a model's vector for each word."""

WORDS = 2500  # of each source are compared
FEWEST_KEYS = 30
BUCKETS = 1 << 16  # for hashed features


class Meanings:
    """A source's commonest words, each described by what it occurs with."""

    def __init__(self, source: Source, encode: Encode | None) -> None:
        self.source, self.words, self._encode = source, source.words[:WORDS], encode

    @cached_property
    def keys(self) -> tuple[np.ndarray, csr_array]:
        """The sorted hashes of the keys, and the words that each key's rows have."""
        column = self.source.rows["key"]
        keys, places = np.unique(hashes(column.drop_null().to_pylist()), return_inverse=True)
        rows = incidence(places, np.flatnonzero(column.is_valid()), (len(keys), len(column)))
        return keys, (rows @ self.source.occurrences[:WORDS].T).sign()

    @cached_property
    def translations(self) -> csr_array | None:
        """Words by the words of their rows' translations."""
        column = self.source.rows["translation"]
        if pc.mean(column.is_valid().cast("int8")).as_py() < 0.5:
            return None
        found = words_of(column, Profile(name="translations"))
        rows = incidence(found.rows(), _buckets(found.types)[found.ids], (len(column), BUCKETS))
        return _associations(self.source.occurrences[:WORDS] @ rows)

    @cached_property
    def vectors(self) -> np.ndarray | None:
        return None if self._encode is None else self._encode(self.words)

    def neighbours(self, forms: Sequence[str]) -> csr_array:
        """Words by the words just before and after them. `forms` respells the source's commonest words."""
        tokens, rows, buckets = self.source.tokens, self.source.token_rows, _buckets(forms)
        at = np.flatnonzero((rows[1:] == rows[:-1]) & (np.maximum(tokens[1:], tokens[:-1]) < len(forms)))
        before, after = tokens[at], tokens[at + 1]
        cells = np.r_[before, after], np.r_[buckets[after], buckets[before] ^ 1]
        return _associations(csr_array((np.ones(2 * len(at), np.float32), cells), (len(forms), BUCKETS)))


def by_keys(first: Meanings, second: Meanings) -> np.ndarray | None:
    """The Dice coefficient of the keys under which two words occur, if the sources are parallel."""
    (ours, our_words), (theirs, their_words) = first.keys, second.keys
    places = find(theirs, ours)
    if (shared := places >= 0).sum() < FEWEST_KEYS:
        return None
    our_words, their_words = our_words[np.flatnonzero(shared)], their_words[places[shared]]
    lengths = np.array([our_words.sum(axis=1), their_words.sum(axis=1)])
    if lengths.std(axis=1).all() and np.corrcoef(lengths)[0, 1] < 0.2:  # unrelated texts, numbered alike
        return None
    together = (our_words.T @ their_words).toarray()
    together /= (our_words.sum(axis=0)[:, None] + their_words.sum(axis=0) + 1) / 2
    return together


def by_use(
    first: Meanings,
    second: Meanings,
    forms: Mapping[Meanings, Sequence[str]],
    rows: np.ndarray,
    columns: np.ndarray,
) -> tuple[str, np.ndarray]:
    """The best evidence that sources without shared keys have, and its cosine for each pair of words."""
    if first.translations is not None and second.translations is not None:
        return "translations", _cosines(first.translations, second.translations, rows, columns)
    cosines = _cosines(first.neighbours(forms[first]), second.neighbours(forms[second]), rows, columns)
    if first.vectors is None or second.vectors is None:
        return "neighbours", cosines
    # Words that look alike are near in any model with subwords, so only a very high cosine tells.
    by_model = np.einsum("ij,ij->i", first.vectors[rows], second.vectors[columns])
    return "a model", np.maximum(cosines, 2 * by_model - 1)


def _cosines(first: csr_array, second: csr_array, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Over the features that both sources have: the others may only be spelt differently."""
    shared = np.intersect1d(distinct(first.indices), distinct(second.indices), assume_unique=True)
    first, second = (_unit(side[:, shared]).sorted_indices() for side in (first, second))
    return (first[rows] * second[columns]).sum(axis=1)


def _buckets(words: Sequence[str]) -> np.ndarray:
    return (hashes(words) % BUCKETS).astype(np.int64)


def _associations(counts: csr_array) -> csr_array:
    """Positive pointwise mutual information, weighted by the log of the count, so that flukes weigh less."""
    cells = counts.tocoo()
    expected = counts.sum(axis=1)[cells.row] * counts.sum(axis=0)[cells.col] / max(1, counts.sum())
    cells.data = np.log(cells.data / expected).clip(0) * np.log1p(cells.data)
    cells.eliminate_zeros()
    return cells.tocsr()


def _unit(rows: csr_array) -> csr_array:
    return diags_array(1 / np.sqrt(rows.power(2).sum(axis=1)).clip(1e-9)) @ rows
