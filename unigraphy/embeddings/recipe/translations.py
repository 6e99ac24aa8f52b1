"""The translations' side of a model, before the alignment gives its words their places.

It is a model of its own, in which all the translations' languages share one vocabulary.
"""

import unicodedata
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from unigraphy.arrays import distinct, numbered, sizes_of
from unigraphy.embeddings.model import Model
from unigraphy.embeddings.subwords import Subwords, bucket_count, ngram_hashes
from unigraphy.embeddings.vocabulary import spellings_of
from unigraphy.orthography.normalizer import FOLD, Normalizer
from unigraphy.schemas.profile import Profile, Target
from unigraphy.schemas.settings import Settings

_ACCENTED = "áàâäāéèêëēíìîïīóòôöōúùûüū"
_PLAIN = [unicodedata.normalize("NFD", letter)[0] for letter in _ACCENTED]
PROFILE = Profile(
    name="translations",
    targets={FOLD: Target(rules=[FOLD], as_printed=True)},
    files={f"rules/{FOLD}.txt": f"{' '.join(_ACCENTED)} > {' '.join(_PLAIN)}\n"},
)
"""Vowels lose their accents, which old books set otherwise and queries often lack."""
SHORTEST_NGRAM, LONGEST_NGRAM = 4, 5
FEWEST_WORDS = 3  # that have an n-gram, for it to get a row


class Translations(NamedTuple):
    model: Model
    """All its vectors are zeros."""
    words: np.ndarray
    """The words of all the texts, as their places in the model."""
    lengths: np.ndarray
    """How many of them each text has."""


def read_translations(texts: Sequence[str], main: Settings) -> Translations:
    normalizer = Normalizer(PROFILE, FOLD)
    by_text = [normalizer.tokenizer.words(text.lower()) for text in texts]
    types, ids = numbered(chain.from_iterable(by_text))
    forms, form_of_type = numbered(normalizer.forms(types))
    counts = np.bincount(form_of_type[ids], minlength=len(forms))
    order = np.array(sorted(range(len(forms)), key=lambda form: (-counts[form], forms[form])), np.int64)
    words, word_of_type = [forms[form] for form in order], np.argsort(order)[form_of_type]
    spellings = spellings_of(pa.array(types, pa.string()), np.bincount(ids), word_of_type, len(words))
    settings = Settings(
        dim=main.dim, pooling=main.pooling, min_count=1, min_ngram=SHORTEST_NGRAM, max_ngram=LONGEST_NGRAM
    )
    vectors, subwords = np.zeros((len(words), main.dim), np.float32), _shared_ngrams(words, main.dim)
    no_rows = np.zeros(0, np.uint64)
    model = Model(settings, PROFILE, words, spellings, [], counts[order], vectors, subwords, no_rows)
    return Translations(model, word_of_type[ids], sizes_of(by_text))


def _shared_ngrams(words: Sequence[str], dim: int) -> Subwords:
    hashes, counts = np.unique(ngram_hashes(words, SHORTEST_NGRAM, LONGEST_NGRAM)[1], return_counts=True)
    hashes = hashes[counts >= FEWEST_WORDS]
    row_of_bucket = np.full(bucket_count(hashes), -1, np.int32)
    used = distinct(hashes % len(row_of_bucket))
    row_of_bucket[used] = np.arange(len(used))
    rows = np.zeros((len(used), dim), np.float32)
    return Subwords(SHORTEST_NGRAM, LONGEST_NGRAM, row_of_bucket, hashes, rows)
