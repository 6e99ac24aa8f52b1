"""The tokenizer and the rules over Arrow columns.

Arrow cuts the texts at their spaces and finds the distinct pieces. Python sees only those that the
process has not met before, and Arrow puts the results back in place.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from string import ascii_letters

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex
import xxhash

from unigraphy.orthography.lookups import lookup
from unigraphy.orthography.normalizer import COMMENT, FOLD, Normalizer, shared_normalizer
from unigraphy.orthography.tokenizer import CLOSING, QUOTES, STOPS, Tokenizer, mark_quotes
from unigraphy.schemas.profile import Profile

_NOT_IN_KEY = regex.compile(r"[^\p{L}\p{M}\p{N}]")


@dataclass(frozen=True)
class Words:
    """The words of a column. Row i is `distinct[ids[offsets[i] : offsets[i + 1]]]`."""

    distinct: pa.Array
    ids: np.ndarray
    offsets: np.ndarray

    @cached_property
    def types(self) -> list[str]:
        return self.distinct.to_pylist()

    def rows(self) -> np.ndarray:
        """The row of each word."""
        return np.repeat(np.arange(len(self.offsets) - 1), np.diff(self.offsets))

    def forms(self, normalizer: Normalizer) -> pa.Array:
        """What `normalizer.forms` gives for the distinct words."""
        return lookup(normalizer.compute_forms)(self.distinct)

    def keys(self, folded: pa.Array) -> pa.Array:
        """Each row's letters and numbers, without spaces or punctuation, from the words' `folded` forms."""
        letters = _beyond(folded, pc.ascii_is_alpha(folded), _in_key)
        return joined(letters, self.ids, self.offsets)


class Column:
    """Texts, tokenized once for every use.

    A plain piece is ASCII letters, perhaps before a stop. Any other goes through the tokenizer.
    """

    def __init__(self, texts: pa.Array | pa.ChunkedArray, tokenizer: Tokenizer) -> None:
        if isinstance(texts, pa.ChunkedArray):
            texts = texts.combine_chunks()
        self.texts = texts.fill_null("")
        is_unquoted = pc.invert(pc.or_(*(pc.match_substring_regex(self.texts, quote) for quote in QUOTES)))
        rows = pc.split_pattern(_beyond(self.texts, is_unquoted, mark_quotes), " ")
        pieces = rows.flatten().dictionary_encode()
        bare = pc.ascii_rtrim(pieces.dictionary, STOPS)
        is_plain = pc.ascii_is_alpha(bare)
        is_other = pc.invert(is_plain)
        self._stops = pc.ascii_ltrim(pieces.dictionary.filter(is_plain), ascii_letters)
        self._others = pieces.dictionary.filter(is_other)
        places = pc.inverse_permutation(pc.sort_indices(is_other).cast(pa.int32()))  # the plain come first
        self._offsets, self._ids = rows.offsets.to_numpy(), places.take(pieces.indices).to_numpy()

        self._parts = lookup(tokenizer.split_each, pa.list_(pa.string()))(self._others)
        starts = self._parts.offsets.to_numpy()
        self._is_word = (np.arange(starts[-1]) - np.repeat(starts[:-1], np.diff(starts))) % 2 == 1
        written = [bare.filter(is_plain), self._parts.values.filter(self._is_word)]
        self._written = pa.concat_arrays(written).dictionary_encode()

    def normalized(self, normalizer: Normalizer) -> pa.Array:
        """What `normalizer.normalize` gives for each text."""
        respelt = lookup(normalizer.compute_respelt)(self._written.dictionary).take(self._written.indices)
        plain = pc.binary_join_element_wise(respelt[: len(self._stops)], self._stops, "")
        parts = pc.replace_with_mask(self._parts.values, pa.array(self._is_word), respelt[len(plain) :])
        others = pc.binary_join(pa.ListArray.from_arrays(self._parts.offsets, parts), "")
        pieces = pa.concat_arrays([plain, pc.replace_substring(others, CLOSING, "")])
        ids, offsets = self._ids.copy(), self._offsets
        ids[offsets[1:] - 1] += len(pieces)  # no space follows a row's last piece
        rows = joined(pa.concat_arrays([pc.binary_join_element_wise(pieces, "", " "), pieces]), ids, offsets)
        is_comment = pc.starts_with(self.texts, COMMENT)
        return pc.if_else(is_comment, self.texts, rows) if is_comment.true_count else rows

    @cached_property
    def words(self) -> Words:
        """The words as written, in lower case."""
        written = self._written.dictionary
        types = _beyond(pc.ascii_lower(written), pc.string_is_ascii(written), str.lower).dictionary_encode()
        counts = np.append(np.ones(len(self._stops), int), np.diff(self._parts.offsets) // 2)
        ends, ids = np.append(0, np.cumsum(counts)), types.indices.take(self._written.indices)
        pieces = pa.LargeListArray.from_arrays(ends, ids).take(self._ids)
        offsets = pieces.offsets.to_numpy()[self._offsets]
        return Words(types.dictionary, pieces.flatten().to_numpy(), offsets)

    def have_piece(self, pattern: str) -> np.ndarray:
        """Whether each text has a piece with this pattern. A plain piece's letters are not searched."""
        pieces = self._beside_letters
        matches = pc.match_substring_regex(pieces.dictionary, pattern).take(pieces.indices)
        found = np.zeros(len(self.texts), bool)
        if matches.true_count:
            tokens = np.flatnonzero(matches.to_numpy(zero_copy_only=False).take(self._ids))
            found[np.searchsorted(self._offsets, tokens, "right") - 1] = True
        return found

    @cached_property
    def _beside_letters(self) -> pa.DictionaryArray:
        return pa.concat_arrays([self._stops, self._others]).dictionary_encode()


def joined(strings: pa.Array, ids: np.ndarray, offsets: np.ndarray) -> pa.Array:
    """Row i is `strings[ids[offsets[i] : offsets[i + 1]]]` run together, as it already lies once taken."""
    _, ends, letters = strings.take(ids).buffers()
    row_ends = np.frombuffer(ends, np.int32, len(ids) + 1)[offsets]
    return pa.StringArray.from_buffers(len(offsets) - 1, pa.py_buffer(row_ends), letters)


def _beyond(strings: pa.Array, is_done: pa.Array, finish: Callable[[str], str]) -> pa.Array:
    """Python finishes the strings that Arrow could not."""
    if not is_done.false_count:
        return strings
    is_left = pc.invert(is_done)
    finished = pa.array([*map(finish, strings.filter(is_left).to_pylist())], strings.type)
    return pc.replace_with_mask(strings, is_left, finished)


def _in_key(form: str) -> str:
    if form.isalpha():
        return form
    return _NOT_IN_KEY.sub("", form) + "." * form[-1].isdigit()  # 1 23 is not 12 3


def digests(keys: pa.Array) -> np.ndarray:
    """128 bits for each key, as two columns. An empty key gives zeros, and matches nothing."""
    hashed = b"".join(map(xxhash.xxh3_128_digest, keys.cast(pa.binary()).to_pylist()))
    return np.frombuffer(hashed, "<u8").reshape(-1, 2) * (pc.binary_length(keys).to_numpy() > 0)[:, None]


def fingerprints(texts: Sequence[str], profile: Profile) -> np.ndarray:
    """What a corpus's `fingerprint` column would hold for these texts."""
    folder = shared_normalizer(profile, FOLD)
    words = Column(pa.array(texts, pa.string()), folder.tokenizer).words
    return digests(words.keys(words.forms(folder)))[:, 0]


def normalize_lines(lines: Sequence[str], normalizer: Normalizer) -> list[str]:
    """What `normalizer.normalize` gives for each line."""
    return Column(pa.array(lines, pa.string()), normalizer.tokenizer).normalized(normalizer).to_pylist()
