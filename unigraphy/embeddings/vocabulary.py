"""The words that a model learns."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from unigraphy.embeddings.cache import Arrays, TrainingCache
from unigraphy.embeddings.rivals import with_rivals_apart
from unigraphy.embeddings.tokens import END, Tokens
from unigraphy.errors import UserError
from unigraphy.orthography.normalizer import FOLD, Normalizer
from unigraphy.schemas.settings import Settings

FEWEST_RIVAL_USES = 3
SKIPPED = -2
"""Stands for a stop word, or one that is too rare."""


@dataclass(frozen=True)
class Vocabulary:
    words: list[str]
    """The words in the model's spelling, the commonest first."""
    counts: np.ndarray
    spellings: list[list[str]]
    """How the corpus writes each word, the commonest way first."""
    stop_words: list[str]
    tokens: Tokens
    normalizer: Normalizer
    word_of_type: np.ndarray
    """One longer than the types, so that the index `END` gives `END`."""

    @property
    def forms(self) -> pa.Array:
        """Every type in the model's spelling."""
        return _forms(self.tokens, self.normalizer)

    def stream(self, start: int = 0, stop: int | None = None) -> np.ndarray:
        """A stretch of the corpus as word numbers and `END`s, without the skipped words."""
        words = self.word_of_type.take(self.tokens.ids[start:stop])
        return words[words != SKIPPED]

    def rows(self) -> Iterator[list[str]]:
        stream = self.stream()
        for row in np.split(stream, np.flatnonzero(stream == END)):
            if len(row) > 1:
                yield [self.words[word] for word in row[1:]]


def build_vocabulary(tokens: Tokens, normalizer: Normalizer, cache: TrainingCache) -> Vocabulary:
    arrays = cache.shared("vocabulary", partial(_choose_words, tokens, normalizer, cache.settings))
    words, spellings, stop_words = json.loads(arrays["names"].tobytes())
    return Vocabulary(
        words, arrays["counts"], spellings, stop_words, tokens, normalizer, arrays["word_of_type"]
    )


def _choose_words(tokens: Tokens, normalizer: Normalizer, settings: Settings) -> Arrays:
    is_folded = normalizer.to == FOLD
    least_uses = max(settings.min_count, FEWEST_RIVAL_USES)
    forms = (
        with_rivals_apart(tokens, normalizer.profile, least_uses) if is_folded else _forms(tokens, normalizer)
    )
    forms = forms.dictionary_encode()
    names, form_of_type = forms.dictionary.to_pylist(), forms.indices.to_numpy()
    counts = np.bincount(form_of_type, tokens.counts, len(names)).astype(np.int64)
    stop_words = sorted(
        {form for text in _stop_words(settings, normalizer) for form in normalizer.tokens(text)}
    )
    counts[np.flatnonzero(pc.is_in(forms.dictionary, pa.array(stop_words, pa.string())))] = 0

    if not counts.any():
        raise UserError("the corpus has no words to learn from.")
    if counts.max() < settings.min_count:
        raise UserError(
            f"min_count is {settings.min_count}, but the highest count of any word is {counts.max()}. "
            "Lower it, or add text."
        )
    order = _commonest_first(counts, forms.dictionary, counts >= settings.min_count)
    word_of_form = np.full(len(names), SKIPPED, np.int32)
    word_of_form[order] = np.arange(len(order))
    word_of_type = np.append(word_of_form[form_of_type], np.int32(END))

    spellings = spellings_of(
        pa.array(tokens.types, pa.string()), tokens.counts, word_of_type[:-1], len(order)
    )
    text = json.dumps([[names[form] for form in order], spellings, stop_words]).encode()
    return {"names": np.frombuffer(text, np.uint8), "counts": counts[order], "word_of_type": word_of_type}


def spellings_of(
    types: pa.Array, counts: np.ndarray, word_of_type: np.ndarray, words: int
) -> list[list[str]]:
    """The types of each word, the commonest first."""
    spellings: list[list[str]] = [[] for _ in range(words)]
    by_count = _commonest_first(counts, types, (word_of_type != SKIPPED) & (counts > 0))
    for written, word in zip(types.take(by_count).to_pylist(), word_of_type[by_count].tolist(), strict=True):
        spellings[word].append(written)
    return spellings


def _forms(tokens: Tokens, normalizer: Normalizer) -> pa.Array:
    return tokens.folded if normalizer.to == FOLD else pa.array(normalizer.forms(tokens.types), pa.string())


def _commonest_first(counts: np.ndarray, words: pa.Array, chosen: np.ndarray) -> np.ndarray:
    """Ties go by the alphabet, so that the order does not depend on how the corpus was sharded."""
    table = pa.table({"count": counts, "word": words, "place": np.arange(len(counts))}).filter(chosen)
    return table.sort_by([("count", "descending"), ("word", "ascending")])["place"].to_numpy()


def _stop_words(settings: Settings, normalizer: Normalizer) -> list[str]:
    """`profile`, alone, stands for the profile's own list."""
    return normalizer.profile.stop_words if settings.stop_words == ["profile"] else settings.stop_words
