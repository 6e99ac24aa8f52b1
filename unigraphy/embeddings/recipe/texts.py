"""The corpus's rows, and their translations, as bags of terms that the alignment can move."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import chain

import numpy as np
import pyarrow as pa

from unigraphy.arrays import spans
from unigraphy.embeddings.model import Model
from unigraphy.embeddings.recipe.pooling import Pooled
from unigraphy.embeddings.recipe.terms import Terms
from unigraphy.embeddings.vocabulary import Vocabulary

LONGEST_TEXT = 80  # words; a longer text is seen a stretch at a time
STEM = 6  # letters of a translation's word, so that its endings do not split it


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
        term_ids = self.terms.of_type[self._ids.take(places, mode="clip")]
        return np.where(
            (texts < len(self.table))[owners], term_ids, self._foreign.take(places, mode="clip")
        ), owners

    def vectors(self, texts: np.ndarray, random: np.random.Generator) -> np.ndarray:
        """Some texts' vectors as they are now, in main memory."""
        pooled = Pooled(self.terms, *self.words(texts, random), len(texts))
        return self.terms.device.download(pooled.vectors)


def _stems(text: str) -> list[str]:
    unaccented = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text.lower()))
    return [word[:STEM] for word in re.findall(r"\w+", unaccented)]
