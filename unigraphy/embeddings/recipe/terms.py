"""The rows that the alignment moves, and the terms that are made of them."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from unigraphy.embeddings.kernels.bags import CPU, Array, Device, sum_bags
from unigraphy.embeddings.kernels.predictive import Bags
from unigraphy.embeddings.model import SMOOTHING, Model
from unigraphy.embeddings.trainers.common import zero_rows
from unigraphy.embeddings.vocabulary import Vocabulary


@dataclass(frozen=True)
class Terms:
    """The model's words, then the rarer ones, which have only n-grams, then the translations' words."""

    device: Device
    """Where `bags` and `rows` are."""
    bags: Bags
    rows: Array
    """Each word's own row, then those of the n-grams, then one for each word of the translations."""
    weights: np.ndarray
    of_type: np.ndarray
    """The term of each of the corpus's word types."""

    @classmethod
    def of(cls, model: Model, vocabulary: Vocabulary, foreign_counts: np.ndarray) -> Self:
        """`foreign_counts` says how often the translations use each of their words."""
        words, dim = model.vectors.shape
        is_rare = vocabulary.word_of_type[:-1] < 0
        rare = vocabulary.forms.filter(is_rare).dictionary_encode()
        names = model.forms + rare.dictionary.to_pylist()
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
        weights = np.concatenate([model.weights, is_word, foreign_weights]).astype(np.float32)

        device = CPU
        if model.settings.device == "cuda":
            from unigraphy.embeddings.gpu.bags import open_gpu

            device = open_gpu(rows)
        return cls(device, Bags(*map(device.upload, bags)), device.upload(rows), weights, of_type)

    def empty_rows(self, count: int) -> Array:
        shape = count, self.rows.shape[1]
        return self.device.xp.empty(shape, dtype=self.rows.dtype, device=self.rows.device)

    def vectors(self, terms: Array) -> Array:
        vectors = self.empty_rows(len(terms))
        self.device.sum_bags(terms, self.bags, self.rows, vectors)
        return vectors

    def into(self, model: Model) -> Model:
        """The model with these rows in place of its own."""
        (words, dim), upload, download = model.vectors.shape, self.device.upload, self.device.download
        subwords = model.subwords and replace(
            model.subwords, rows=download(self.rows[words : words + len(model.subwords.rows)])[:, :dim]
        )
        vectors = download(self.vectors(upload(np.arange(words))))[:, :dim]
        return replace(model, vectors=vectors, subwords=subwords)
