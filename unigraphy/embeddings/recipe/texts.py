"""The corpus's rows, and their translations, as bags of terms that the alignment can move."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import chain
from typing import Self

import numpy as np
import pyarrow as pa

from unigraphy.embeddings.kernels.bags import sum_bags
from unigraphy.embeddings.kernels.predictive import Bags
from unigraphy.embeddings.model import SMOOTHING, Model
from unigraphy.embeddings.trainers.common import zero_rows
from unigraphy.embeddings.vocabulary import Vocabulary
from unigraphy.learning.arrays import spans

LONGEST_TEXT = 80  # words; a longer text is seen a stretch at a time
STEM = 6  # letters of a translation's word, so that its endings do not split it


@dataclass(frozen=True)
class Terms:
    """The model's words, then the rarer ones, which have only n-grams, then the translations' words."""

    bags: Bags
    rows: np.ndarray
    """Each word's own row, then those of the n-grams, then one for each word of the translations."""
    weights: np.ndarray
    of_type: np.ndarray
    foreign_rows: np.ndarray

    @classmethod
    def of(cls, model: Model, vocabulary: Vocabulary, foreign_counts: np.ndarray) -> Self:
        words, dim = model.vectors.shape
        is_rare = vocabulary.word_of_type[:-1] < 0
        rare = vocabulary.forms.filter(is_rare).dictionary_encode()
        names = model.words + rare.dictionary.to_pylist()
        of_type = vocabulary.word_of_type[:-1].copy()
        of_type[is_rare] = words + rare.indices.to_numpy()

        owners, entries, sizes = np.zeros(0, np.int32), np.zeros(0, np.int32), np.zeros(len(names))
        ngram_rows = model.subwords.rows if model.subwords else model.vectors[:0]
        if model.subwords:
            owners, entries, sizes = model.subwords.entries(names)
        foreign = np.arange(len(foreign_counts))
        rows = zero_rows(words + len(ngram_rows) + len(foreign), dim)
        rows[words : words + len(ngram_rows), :dim] = ngram_rows
        sizes = np.append(sizes, np.ones(len(foreign))).astype(np.float32)
        sizes[:words] += 1
        owners = np.concatenate([np.arange(words), owners, len(names) + foreign])
        entries = np.concatenate([np.arange(words), words + entries, words + len(ngram_rows) + foreign])
        bags = Bags.counted(owners, entries, sizes)

        from_ngrams = zero_rows(words, dim)  # a word's own row is what its vector has beside these
        sum_bags(np.arange(words), bags, rows, from_ngrams)
        rows[:words, :dim] = sizes[:words, None] * (model.vectors - from_ngrams[:, :dim])
        is_word = ~np.isin(np.array(names[words:], object), model.stop_words)
        foreign_weights = SMOOTHING / (SMOOTHING + foreign_counts / max(1, foreign_counts.sum()))
        return cls(
            bags,
            rows,
            np.concatenate([model.weights, is_word, foreign_weights]).astype(np.float32),
            of_type,
            rows[words + len(ngram_rows) :],
        )

    def vectors(self, terms: np.ndarray) -> np.ndarray:
        vectors = np.empty((len(terms), self.rows.shape[1]), np.float32)
        sum_bags(terms, self.bags, self.rows, vectors)
        return vectors

    def into(self, model: Model) -> Model:
        words, dim = model.vectors.shape
        subwords = model.subwords and replace(
            model.subwords, rows=self.rows[words:][: len(model.subwords.rows), :dim]
        )
        return replace(model, vectors=self.vectors(np.arange(words))[:, :dim], subwords=subwords)


class Texts:
    """The corpus's rows are numbered first, and then the distinct translations."""

    def __init__(self, model: Model, vocabulary: Vocabulary) -> None:
        rows, self._ids = vocabulary.tokens.rows, vocabulary.tokens.all_ids
        translations = rows["translation"].combine_chunks().dictionary_encode()
        stems = [_stems(text) for text in translations.dictionary.to_pylist()]
        foreign = pa.array(chain.from_iterable(stems), pa.string()).dictionary_encode().indices.to_numpy()
        self.terms = Terms.of(model, vocabulary, np.bincount(foreign))
        self.first_foreign = len(self.terms.weights) - (foreign.max(initial=-1) + 1)
        self._foreign = np.append(foreign, 0) + self.first_foreign
        self.table = rows
        self.translation_of_row = translations.indices.fill_null(-1).to_numpy()
        ends = np.cumsum([0, *map(len, stems)])
        self._starts = np.append(rows["start"].to_numpy(), ends[:-1])
        self.lengths = np.append(rows["stop"].to_numpy(), ends[1:]) - self._starts

    def words(
        self, texts: np.ndarray, random: np.random.Generator, between: Iterable = (0, 1)
    ) -> tuple[np.ndarray, np.ndarray]:
        """The terms of some texts, `between` two shares of their lengths, and each one's place in `texts`."""
        whole = self.lengths[texts]
        first, end = (np.rint(whole * share).astype(np.int64) for share in between)
        first = np.minimum(first, np.maximum(whole - 1, 0))
        room = np.maximum(end - first, whole > 0)
        lengths = np.minimum(room, LONGEST_TEXT)
        starts = self._starts[texts] + first + random.integers(0, room - lengths + 1)
        places, owners = spans(starts, lengths)
        own = self.terms.of_type[self._ids.take(places, mode="clip")]
        return np.where(
            (texts < len(self.table))[owners], own, self._foreign.take(places, mode="clip")
        ), owners


def _stems(text: str) -> list[str]:
    unaccented = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text.lower()))
    return [word[:STEM] for word in re.findall(r"\w+", unaccented)]
