"""Cutting a text and its standard form into the smallest pieces that stand for each other."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise

import regex
from rapidfuzz.distance import Levenshtein

Unit = tuple[str, str]
"""A word as it was written, and its standard form. Either may be several words."""

_SIGN = r"[\p{P}--[\p{Pd}'’]]"
_OTHER = rf"[\S--{_SIGN}]"
TOKEN = regex.compile(rf"{_OTHER}++(?:{_SIGN}++{_OTHER}++)*+|\S", regex.V1)
"""Old texts make letters of odd signs, so only spaces, and punctuation at its ends, bound a word."""


def units(original: str, standard: str) -> list[Unit]:
    """In lower case. Together the units hold all of both texts, neither of which may be blank."""
    if original.isalpha() and standard.isalpha():
        return [(original.lower(), standard.lower())]
    words, standard = TOKEN.findall(original.lower()), " ".join(standard.lower().split())
    if len(words) == 1:
        return [(words[0], standard)]
    forms = list(TOKEN.finditer(standard))
    cuts = shared_cuts(words, [form[0] for form in forms])
    return [
        (" ".join(words[start:end]), standard[forms[first].start() : forms[last - 1].end()])
        for (start, first), (end, last) in pairwise(cuts)
    ]


def shared_cuts(first: Sequence[str], second: Sequence[str]) -> list[tuple[int, int]]:
    """The places, in both lists of words, of the spaces that the fewest edits keep; and the two ends."""
    spaces = [
        {end - 1: at for at, end in enumerate(accumulate(len(w) + 1 for w in side), 1)}
        for side in (first, second)
    ]
    same = Levenshtein.editops(" ".join(first), " ".join(second)).as_matching_blocks()
    kept = (
        (spaces[0][block.a + at], spaces[1][block.b + at])
        for block in same
        for at in range(block.size)
        if block.a + at in spaces[0] and block.b + at in spaces[1]
    )
    return [(0, 0), *kept, (len(first), len(second))]


def covering(found: Sequence[Unit], sizes: Iterable[int]) -> list[Sequence[Unit]]:
    """The units of each run of so many original words, or none if one of them reaches outside the run."""
    unit_ends = accumulate((original.count(" ") + 1 for original, _ in found), initial=0)
    places = {end: place for place, end in enumerate(unit_ends)}
    runs = pairwise(accumulate(sizes, initial=0))
    return [
        found[places[start] : places[end]] if start in places and end in places else [] for start, end in runs
    ]


def is_plausible(original: str, standard: object) -> bool:
    """Whether a generated text is a respelling, and not a refusal, a loop or a fragment."""
    if not isinstance(standard, str) or not standard.strip():
        return False
    return Levenshtein.distance(original, standard.lower()) <= 3 + len(original) // 2
