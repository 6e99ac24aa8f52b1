"""The tokenizer and the rules over Arrow columns.

Arrow cuts the texts at their spaces and finds the distinct pieces. Python sees each piece once,
and Arrow puts the results back in place.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex
import xxhash

from unigraphy.orthography.normalizer import COMMENT, FOLD, Normalizer, shared_normalizer
from unigraphy.orthography.tokenizer import QUOTES, Tokenizer, mark_quotes
from unigraphy.schemas.profile import Profile

_CUT = "\ufdd1"  # follows a space that we put in; Unicode reserves it for such use
_NOT_IN_KEY = regex.compile(r"[^\p{L}\p{M}\p{N}]")


@dataclass(frozen=True)
class Words:
    """The words of a column. Row i is `types[ids[offsets[i] : offsets[i + 1]]]`."""

    types: list[str]
    ids: np.ndarray
    offsets: np.ndarray

    def rows(self) -> np.ndarray:
        """The row of each word."""
        return np.repeat(np.arange(len(self.offsets) - 1), np.diff(self.offsets))

    def keys(self, folder: Normalizer) -> pa.Array:
        """Each row's folded letters and the numbers, without spaces or punctuation."""
        letters = [form if form.isalpha() else _in_key(form) for form in folder.forms(self.types)]
        rows = pa.LargeListArray.from_arrays(self.offsets, pa.array(letters, pa.string()).take(self.ids))
        return pc.binary_join(rows, "")


class Column:
    """Texts, tokenized once for every use."""

    def __init__(self, texts: pa.Array | pa.ChunkedArray, tokenizer: Tokenizer) -> None:
        if isinstance(texts, pa.ChunkedArray):
            texts = texts.combine_chunks()
        self.texts = texts.fill_null("")
        quoted = pc.match_substring_regex(self.texts, f"[{QUOTES}]")
        marked = pa.array(map(mark_quotes, self.texts.filter(quoted).to_pylist()), self.texts.type)
        texts = pc.replace_with_mask(self.texts, quoted, marked)
        for mark in ",.":  # so that `atl,` and `atl.` are not two more pieces
            texts = pc.replace_substring(texts, f"{mark} ", f" {_CUT}{mark} ")
        rows = pc.split_pattern(texts, " ")
        pieces = rows.flatten().dictionary_encode()
        is_plain = pc.utf8_is_alpha(pieces.dictionary)  # such a piece is one word
        self._plain: list[str] = pieces.dictionary.filter(is_plain).to_pylist()
        self._others: list[str] = pieces.dictionary.filter(pc.invert(is_plain)).to_pylist()
        places = pc.sort_indices(pc.sort_indices(pc.invert(is_plain))).cast(pa.int32())
        self._offsets, self._ids = rows.offsets, places.take(pieces.indices)
        self._tokenizer = tokenizer

    def normalized(self, normalizer: Normalizer) -> pa.Array:
        """What `normalizer.normalize` gives for each text."""
        others = normalizer.respell_marked(" ".join(self._others)).split(" ") if self._others else []
        pieces = pa.array(normalizer.respell(self._plain) + others, pa.string())
        rows = pc.binary_join(pa.ListArray.from_arrays(self._offsets, pieces.take(self._ids)), " ")
        joined = pc.replace_substring(rows, f" {_CUT}", "")
        return pc.if_else(pc.starts_with(self.texts, COMMENT), self.texts, joined)

    @cached_property
    def words(self) -> Words:
        """The words as written, in lower case."""
        by_piece = [self._tokenizer.words(piece) for piece in self._others]
        found = map(str.lower, chain(self._plain, *by_piece))
        types = pa.array(found, pa.string()).dictionary_encode()
        ends = np.cumsum([0, *[1] * len(self._plain), *map(len, by_piece)])
        pieces = pa.LargeListArray.from_arrays(ends, types.indices).take(self._ids)
        offsets = pieces.offsets.to_numpy()[self._offsets.to_numpy()]
        return Words(types.dictionary.to_pylist(), pieces.flatten().to_numpy(), offsets)


def _in_key(form: str) -> str:
    return _NOT_IN_KEY.sub("", form) + "." * form[-1].isdigit()  # 1 23 is not 12 3


def digests(keys: pa.Array) -> np.ndarray:
    """128 bits for each key, as two columns. An empty key gives zeros, and matches nothing."""
    hashed = (xxhash.xxh3_128_digest(key) if key else bytes(16) for key in keys.cast(pa.binary()).to_pylist())
    return np.frombuffer(b"".join(hashed), "<u8").reshape(-1, 2)


def fingerprints(texts: Sequence[str], profile: Profile) -> np.ndarray:
    """What a corpus's `fingerprint` column would hold for these texts."""
    folder = shared_normalizer(profile, FOLD)
    return digests(Column(pa.array(texts, pa.string()), folder.tokenizer).words.keys(folder))[:, 0]


def normalize_lines(text: str, normalizer: Normalizer) -> list[str]:
    """The lines of what `normalizer.normalize` gives."""
    return (
        Column(pc.split_pattern([text], "\n").flatten(), normalizer.tokenizer)
        .normalized(normalizer)
        .to_pylist()
    )
