"""What the default tagger sees of a word and its neighbours, as hashes."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from unigraphy.arrays import combine, hashes, numbered, shifted, sizes_of
from unigraphy.orthography.loans import Loans, loans_of
from unigraphy.orthography.normalizer import FOLD, shared_normalizer
from unigraphy.schemas.profile import Profile

LONGEST_AFFIX = 5
LONGEST_WORD = 60  # only the ends of a longer one are looked at


class Features(NamedTuple):
    of_word: np.ndarray
    starts: np.ndarray
    """Word type n has `own[starts[n] : starts[n + 1]]`."""
    types: np.ndarray
    context: np.ndarray
    """A row for each word, with the features that come from its neighbours."""


def features_of(sentences: Sequence[Sequence[str]], profile: Profile) -> Features:
    """The profile lets spellings of one word share their features, and tells which words look like loans."""
    words, types = numbered(chain.from_iterable(sentences))
    words = [word[: LONGEST_WORD // 2] + word[LONGEST_WORD // 2 :][-LONGEST_WORD // 2 :] for word in words]
    lower = ["_".join(word.lower().split()) or "_" for word in words]
    folded, loans = shared_normalizer(profile, FOLD).forms(lower), loans_of(profile)
    origins = [_origin(word, hidden, loans) for word, hidden in zip(lower, loans.hide(lower), strict=True)]
    shapes = [*map(_shape, words)]
    of_word = [[*_word_features(*views)] for views in zip(lower, folded, shapes, origins, strict=True)]

    form, start, end, shape, origin = (
        hashes(view)[types]
        for view in (folded, (f[:2] for f in folded), (f[-2:] for f in folded), shapes, origins)
    )
    sizes = sizes_of(sentences)
    context: list[tuple] = [(form, shifted(form, sizes, 1), shifted(form, sizes, -1))]
    for by in (-1, 1):
        near = [shifted(view, sizes, by) for view in (form, start, end, shape, origin)]
        context += [(view,) for view in (*near, shifted(form, sizes, 2 * by))]
        context += [(form, view) for view in near] + [(shape, near[3]), (origin, near[4]), (end, near[0])]
        context += [(shape, origin, near[3], near[4])]
    hashed = np.column_stack([combine(template, *parts) for template, parts in enumerate(context)])
    return Features(hashes(chain.from_iterable(of_word)), np.cumsum([0, *map(len, of_word)]), types, hashed)


def _word_features(word: str, folded: str, shape: str, origin: str) -> Iterator[str]:
    yield from (
        "any",
        f"word {word}",
        f"form {folded}",
        f"shape {shape}",
        f"length {min(len(folded), 12) // 2}",
    )
    yield from (f"origin {origin}", f"origin {origin} {shape}", f"origin {origin} {word[-1]}")
    # Several times, so that rare letters do not drown it.
    yield from (f"origin {origin} {shape[:1]} {copy}" for copy in range(4))
    yield f"origin {origin} {min(len(word), 6)}"
    for size in range(1, LONGEST_AFFIX + 1):
        yield from (f"start {folded[:size]}", f"end {folded[-size:]}", f"written end {word[-size:]}")
    yield f"ends {folded[:2]} {folded[-2:]}"
    for size in (1, 2):
        yield from dict.fromkeys(f"written {word[at : at + size]}" for at in range(len(word) - size + 1))
    for size in (3, 4):
        yield from dict.fromkeys(f"inner {folded[at : at + size]}" for at in range(len(folded) - size + 1))


def _shape(word: str) -> str:
    kinds = ("X" if c.isupper() else "x" if c.isalpha() else "9" if c.isdigit() else "." for c in word)
    return re.sub(r"(.)\1+", r"\1", "".join(kinds))


def _origin(word: str, hidden: str, loans: Loans) -> str:
    protected = "none" if hidden == word else "all" if hidden.isupper() else "part"
    return f"{protected} {loans.is_listed(word)} {loans.looks_foreign(word)} {loans.looks_native(word)}"
