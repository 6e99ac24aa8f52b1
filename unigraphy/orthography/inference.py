"""Telling which spelling a text is in."""

import re
from collections.abc import Sequence
from functools import lru_cache, partial
from itertools import chain, count, repeat

from unigraphy.orthography import rules
from unigraphy.orthography.loans import loans_of
from unigraphy.orthography.normalizer import (
    UNCHANGED,
    Normalizer,
    remembering,
    shared_normalizer,
    split_comments,
)
from unigraphy.orthography.signs import signs_of
from unigraphy.orthography.tokenizer import mark_quotes
from unigraphy.schemas.profile import Profile

SAMPLE_LETTERS = 24_000
STRETCHES = 24
MOST_MISFITS = 0.04  # for each word; a text with more in every spelling is mixed
AT_ONCE = 200  # texts, whose words then stay in the cache
_BITS = 20  # enough to count anything in a sample


def infer_spellings(texts: Sequence[str], profile: Profile, to: str) -> list[str | None]:
    """For each text, the spelling that the fewest of its letters rule out, or None if it fits none.

    Words that are already as `to` writes them are taken to be in that spelling.
    """
    if not profile.spellings:
        return [None] * len(texts)
    runs = (texts[start : start + AT_ONCE] for start in range(0, len(texts), AT_ONCE))
    return [found for run in runs for found in _judge(profile, to).spellings([*map(_sample, run)])]


def _sample(text: str) -> str:
    """Take a sample from all over the text, not only from its start."""
    text = "".join(split_comments(text)[::2])
    if len(text) > SAMPLE_LETTERS:
        starts = range(0, len(text), len(text) // STRETCHES)
        stretches = (text[start : start + SAMPLE_LETTERS // STRETCHES].split()[1:-1] for start in starts)
        text = " ".join(word for stretch in stretches for word in stretch)
    return text


class _Judge:
    def __init__(self, profile: Profile, to: str) -> None:
        self._loans, self._words = loans_of(profile), shared_normalizer(profile, UNCHANGED).tokenizer.words
        self._signs = {name: signs_of(profile).pattern(f"not {name}") for name in profile.spellings}
        self._target_spelling = to if to in profile.spellings else None
        self._readers = {name: shared_normalizer(profile, to, name) for name in (None, *profile.spellings)}
        self._tallies = partial(remembering, dict[str, int](), self._count)

    def spellings(self, samples: Sequence[str]) -> list[str | None]:
        """The rules are quicker on the new words of all the samples at once."""
        pieces = [
            mark_quotes(sample).lower().replace(", ", " ").replace(". ", " ").split() for sample in samples
        ]
        distinct = [*set(chain.from_iterable(pieces))]
        tallies = dict(zip(distinct, self._tallies(distinct), strict=True))
        found = [self._fittest(sum(map(tallies.__getitem__, words))) for words in pieces]
        target_reader = self._readers[self._target_spelling]
        written = [at for at, name in enumerate(found) if self._readers[name] is not target_reader]
        for first in (3, 20, SAMPLE_LETTERS):  # most texts show within a few words that they are not
            starts = [self._words(" ".join(samples[at].split(maxsplit=first)[:first])) for at in written]
            target_reader.respell([*chain.from_iterable(starts)])
            written = [
                at for at, words in zip(written, starts, strict=True) if target_reader.respell(words) == words
            ]
        for at in written:
            found[at] = self._target_spelling
        return found

    def _fittest(self, tally: int) -> str | None:
        native, *misfits = (tally >> _BITS * at & (1 << _BITS) - 1 for at in range(len(self._signs) + 1))
        return [*self._signs][misfits.index(min(misfits))] if min(misfits) <= MOST_MISFITS * native else None

    def _count(self, pieces: list[str]) -> list[int]:
        others = {piece: self._words(piece) for piece in pieces if not piece.isalpha()}
        words = [*dict.fromkeys(chain(filter(str.isalpha, pieces), *others.values()))]
        tallies = dict(zip(words, self._count_words(words), strict=True))
        return [
            sum(map(tallies.__getitem__, others[piece])) if piece in others else tallies[piece]
            for piece in pieces
        ]

    def _count_words(self, words: list[str]) -> list[int]:
        """Whether each is native, then its signs against each spelling, as the digits of one number."""
        native = [word if word.islower() else "" for word in self._loans.hide(words)]
        tallies: list[int] = [*map(bool, native)]
        text = rules.BOUNDARY.join(["", *native, ""])
        owners = [*chain.from_iterable(map(repeat, count(), (len(word) + 1 for word in native)))]
        for digit, pattern in enumerate(self._signs.values(), 1):
            one = 1 << _BITS * digit
            for start in map(re.Match.start, pattern.finditer(text)):
                tallies[owners[start]] += one
        return tallies


_judge = lru_cache(8)(_Judge)


def normalizer_for(text: str, profile: Profile, to: str, spelling: str | None) -> Normalizer:
    """The normalizer from the text's `spelling`, which is inferred if it is not given."""
    to = to.casefold()
    spelling = spelling.casefold() if spelling else infer_spellings([text], profile, to)[0]
    return shared_normalizer(profile, to, spelling)
