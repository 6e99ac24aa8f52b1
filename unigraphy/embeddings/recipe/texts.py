"""The corpus's rows, and their translations, as bags of terms that the alignment can move."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from unigraphy.compiled import kernel
from unigraphy.embeddings.model import Model
from unigraphy.embeddings.recipe.pooling import Batch, Pooled
from unigraphy.embeddings.recipe.terms import Side, Terms
from unigraphy.embeddings.recipe.translations import read_translations
from unigraphy.embeddings.vocabulary import Vocabulary

LONGEST_TEXT = 80  # words; a longer text is seen a stretch at a time


class Texts:
    """The corpus's rows are numbered first, and then the distinct translations."""

    def __init__(self, model: Model, vocabulary: Vocabulary) -> None:
        self.table, self._ids = vocabulary.tokens.rows, vocabulary.tokens.all_ids
        is_rare = vocabulary.word_of_type[:-1] < 0
        rare = vocabulary.forms.filter(is_rare).dictionary_encode()
        self._term_of_type = vocabulary.word_of_type[:-1].copy()
        self._term_of_type[is_rare] = len(model.forms) + rare.indices.to_numpy()

        distinct = self.table["translation"].combine_chunks().dictionary_encode()
        self.translation_of_row = distinct.indices.fill_null(-1).to_numpy()
        wanted = distinct.dictionary.to_pylist() if "translations" in model.settings.align else []
        translations = read_translations(wanted, model.settings)
        self.main = Side(model, rare.dictionary.to_pylist())
        self.foreign = self.main.then(translations.model)
        self.terms = Terms.of([self.main, self.foreign])
        self._foreign = translations.words + self.foreign.first_term
        ends = np.append(0, translations.lengths.cumsum())
        self._starts = np.append(self.table["start"].to_numpy(), ends[:-1])
        self.lengths = np.append(self.table["stop"].to_numpy(), ends[1:]) - self._starts

    def model(self) -> Model:
        """The model as it is now."""
        translations = self.terms.model_of(self.foreign) if self.foreign.model.forms else None
        return replace(self.terms.model_of(self.main), translations=translations)

    def words(
        self, texts: np.ndarray, random: np.random.Generator, between: Iterable = (0, 1)
    ) -> tuple[np.ndarray, np.ndarray]:
        """The terms of some texts, `between` two shares of their lengths, and how many each text has."""
        whole = self.lengths[texts]
        first, end = (np.rint(whole * share).astype(np.int64) for share in between)
        first = np.minimum(first, np.maximum(whole - 1, 0))
        room = np.maximum(end - first, whole > 0)
        lengths = np.minimum(room, LONGEST_TEXT)
        starts = self._starts[texts] + first + random.integers(0, room - lengths + 1)
        is_row = texts < len(self.table)
        return _read(starts, lengths, is_row, self._ids, self._term_of_type, self._foreign), lengths

    def vectors(self, texts: np.ndarray, random: np.random.Generator) -> np.ndarray:
        """Some texts' vectors as they are now, in main memory."""
        batch = Batch.of(self.terms, *self.words(texts, random))
        return self.terms.device.download(Pooled(self.terms, batch).vectors)


@kernel
def _read(
    starts: np.ndarray,
    lengths: np.ndarray,
    is_row: np.ndarray,
    types: np.ndarray,
    term_of_type: np.ndarray,
    foreign: np.ndarray,
) -> np.ndarray:
    """The terms of some stretches of the corpus's `types`, or of the translations' `foreign` terms."""
    terms, count = np.empty(lengths.sum(), np.int32), 0
    for text, start in enumerate(starts):
        for place in range(start, start + lengths[text]):
            terms[count] = term_of_type[types[place]] if is_row[text] else foreign[place]
            count += 1
    return terms
