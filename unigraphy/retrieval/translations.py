"""The words of a corpus's translations, to which none of the profile's rules apply."""

import re
import unicodedata
from functools import cache

import pyarrow as pa

from unigraphy.orthography.columns import Column
from unigraphy.orthography.tokenizer import Tokenizer
from unigraphy.pipelines.corpus.index import Index
from unigraphy.schemas.profile import Profile

_ACCENTS = re.compile("[\u0300-\u0302\u0304-\u036f]")  # all but the tilde: año is not ano


@cache
def translation_tokenizer() -> Tokenizer:
    return Tokenizer(Profile(name="translations"))


def without_accents(text: str) -> str:
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", text)))


def translation_index(translations: pa.ChunkedArray) -> Index:
    """Its `folded` words lack their accents. A text that several rows share is tokenized once."""
    distinct = translations.combine_chunks().fill_null("").dictionary_encode()
    words = Column(distinct.dictionary, translation_tokenizer()).words
    types = {"written": words.types, "folded": [*map(without_accents, words.types)]}
    rows = pa.LargeListArray.from_arrays(words.offsets, words.ids).take(distinct.indices)
    return Index(pa.table({name: pa.array(column, pa.string()) for name, column in types.items()}), rows)
