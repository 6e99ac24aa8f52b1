"""The keys by which rows are duplicates. docs/corpora.md has the rules that they stand for."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex

from unigraphy.formats.registry import PLACE_COLUMNS
from unigraphy.orthography.columns import Column, digests, joined
from unigraphy.orthography.lookups import lookup
from unigraphy.orthography.wording import wording_of
from unigraphy.schemas.profile import Profile
from unigraphy.schemas.tables import REMOVED, SENTENCE_WORDS

# Symbols, minus signs, and the punctuation inside numbers: 1.5 is not 1/5.
_SIGNS = regex.compile(r"[\p{Sm}\p{Sc}\p{So}%]|(?<=\p{N})\p{P}(?=\p{N})|(?<!\S)-(?=\p{N})")
_MAY_HAVE_SIGNS = r"[\p{Sm}\p{Sc}\p{So}%]|\pP\pN"


def duplicate_keys(rows: pa.Table, column: Column, profile: Profile) -> dict[str, pa.Array]:
    """Columns for the `rows` of a shard, whose readable texts are the `column`.

    - `wording`: the row's sounds and meaningful signs, without spaces.
    - `exact`: a hash of that and, for a short row, of its glosses. Rows that share it are copies.
    - `loose`: a hash of the wording alone for a short row, and without its particles for a long one.
    - `is_short` and `has_gloss`: what decides whether sharing `loose` is enough.
    """
    words, wording = column.words, wording_of(profile)
    lengths = np.diff(words.offsets)
    is_short = lengths < SENTENCE_WORDS
    # A word type has two forms, and only those that occur are computed.
    slots = words.ids + np.repeat(is_short * np.int32(len(words.distinct)), lengths)
    is_used = np.zeros(2 * len(words.distinct), bool)
    is_used[slots] = True
    in_long, in_short = map(words.distinct.filter, is_used.reshape(2, -1))
    lenient, strict = lookup(wording.lenient)(in_long), lookup(wording.strict)(in_short)
    places = pa.LargeListArray.from_arrays(
        words.offsets, (np.cumsum(is_used, dtype=np.int32) - 1).take(slots)
    )
    signs, glosses = _signs(column), _glosses(rows, is_short)

    def worded(long_forms: pa.Array, rows: pa.Array) -> pa.Array:
        return joined(pa.concat_arrays([long_forms, strict]), rows.values.to_numpy(), rows.offsets.to_numpy())

    whole = _followed(worded(lenient, places), signs)
    exact = digests(_followed(whole, glosses))
    # For a long row without a particle, the two hashes are the same.
    is_particle = pc.is_in(lenient, pa.array(wording.particles, pa.string()))
    differs, loose = is_short.copy(), exact.copy()
    particles = np.flatnonzero(np.append(is_particle, np.zeros(len(strict), bool)).take(places.values))
    differs[np.searchsorted(words.offsets, particles, "right") - 1] = True
    substance = worded(pc.if_else(is_particle, "", lenient), places.filter(differs))
    substance = _followed(substance, signs.filter(differs))
    loose[differs] = digests(_followed(substance, pc.if_else(is_short[differs], "\nshort", "")))
    return {
        "wording": whole,
        "exact": exact[:, 0],
        "exact_check": exact[:, 1],
        "loose": loose[:, 0],
        "loose_check": loose[:, 1],
        "is_short": is_short,
        "has_gloss": pc.not_equal(glosses, ""),
    }


def _followed(keys: pa.Array, more: pa.Array) -> pa.Array:
    """An empty key stays empty, and so matches nothing."""
    return pc.binary_join_element_wise(keys, pc.if_else(pc.equal(keys, ""), "", more), "")


def _signs(column: Column) -> pa.Array:
    chosen = pa.array(column.have_piece(_MAY_HAVE_SIGNS))
    found = ["".join(_SIGNS.findall(text)) for text in column.texts.filter(chosen).to_pylist()]
    signs = pc.replace_with_mask(pa.repeat("", len(chosen)), chosen, pa.array(found, pa.string()))
    return pc.binary_join_element_wise(signs, pc.if_else(column.have_piece("[?¿]"), "?", ""), "")


def _glosses(rows: pa.Table, is_short: np.ndarray) -> pa.Array:
    """For each short row, its translation and the letters of its other cells, which may define it too."""
    others = sorted(set(rows.column_names) - {*REMOVED.names, *PLACE_COLUMNS})
    short = rows.select(["translation", *others]).filter(is_short)
    cells = [
        _letters(short["translation"], r"\pL\pM\pN"),
        *(_letters(short[name], r"\pL\pM") for name in others),
    ]
    glosses = pc.binary_join_element_wise(*cells, "").combine_chunks()
    return pc.replace_with_mask(pa.repeat("", len(rows)), pa.array(is_short), glosses)


def _letters(cells: pa.ChunkedArray, kept: str) -> pa.ChunkedArray:
    """Each cell's letters on a line of their own, or nothing if it has none."""
    letters = pc.replace_substring_regex(pc.utf8_lower(cells.fill_null("")), f"[^{kept}]+", "")
    return pc.if_else(pc.equal(letters, ""), "", pc.binary_join_element_wise("", letters, "\n"))
