"""The keys by which rows are duplicates. docs/corpora.md has the rules that they stand for."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex

from unigraphy.formats.registry import PLACE_COLUMNS
from unigraphy.orthography.columns import Words, digests
from unigraphy.orthography.wording import wording_of
from unigraphy.schemas.profile import Profile
from unigraphy.schemas.tables import REMOVED, SENTENCE_WORDS

# Symbols, minus signs, and the punctuation inside numbers: 1.5 is not 1/5.
_SIGNS = regex.compile(r"[\p{Sm}\p{Sc}\p{So}%]|(?<=\p{N})\p{P}(?=\p{N})|(?<!\S)-(?=\p{N})")
_MAY_HAVE_SIGNS = r"[\p{Sm}\p{Sc}\p{So}%]|\pP\pN"


def duplicate_keys(rows: pa.Table, texts: pa.Array, words: Words, profile: Profile) -> dict[str, pa.Array]:
    """Columns for the `rows` of a shard, whose readable `texts` have these `words`.

    - `wording`: the row's sounds and meaningful signs, without spaces.
    - `exact`: a hash of that and, for a short row, of its glosses. Rows that share it are copies.
    - `loose`: a hash of the wording alone for a short row, and without its particles for a long one.
    - `is_short` and `has_gloss`: what decides whether sharing `loose` is enough.
    """
    wording, is_short = wording_of(profile), np.diff(words.offsets) < SENTENCE_WORDS
    # A word type has two forms, and only those that occur are computed.
    slots = words.ids + len(words.types) * np.repeat(is_short, np.diff(words.offsets))
    is_used = np.bincount(slots, minlength=2 * len(words.types)).reshape(2, -1) > 0
    in_long, in_short = ([words.types[at] for at in np.flatnonzero(used).tolist()] for used in is_used)
    lenient, strict = (
        pa.array(wording.lenient(in_long), pa.string()),
        pa.array(wording.strict(in_short), pa.string()),
    )
    substance = pc.if_else(pc.is_in(lenient, pa.array(wording.particles, pa.string())), "", lenient)
    places, signs = (np.cumsum(is_used) - 1)[slots], _signs(texts)

    def joined(long_forms: pa.Array) -> pa.Array:
        forms = pa.concat_arrays([long_forms, strict]).take(places)
        return _followed(pc.binary_join(pa.LargeListArray.from_arrays(words.offsets, forms), ""), signs)

    whole, glosses = joined(lenient), _glosses(rows, is_short)
    exact = digests(_followed(whole, glosses))
    loose = digests(_followed(joined(substance), pc.if_else(is_short, "\nshort", "")))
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
    return pc.if_else(pc.equal(keys, ""), "", pc.binary_join_element_wise(keys, more, ""))


def _signs(texts: pa.Array) -> pa.Array:
    chosen = pc.match_substring_regex(texts, _MAY_HAVE_SIGNS)
    found = pa.array(
        ["".join(_SIGNS.findall(text)) for text in texts.filter(chosen).to_pylist()], pa.string()
    )
    is_question = pc.or_(pc.match_substring(texts, "?"), pc.match_substring(texts, "¿"))
    signs = pc.replace_with_mask(pa.repeat("", len(texts)), chosen, found)
    return pc.binary_join_element_wise(signs, pc.if_else(is_question, "?", ""), "")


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
