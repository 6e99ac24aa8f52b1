"""Telling which spelling a text is in."""

from bisect import bisect
from collections.abc import Sequence
from functools import lru_cache, partial
from itertools import accumulate, chain, islice

from unigraphy.orthography import rules
from unigraphy.orthography.loans import loans_of
from unigraphy.orthography.normalizer import (
    UNCHANGED,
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
_BITS = 20  # enough to count anything in a sample


def infer_spellings(texts: Sequence[str], profile: Profile, to: str) -> list[str | None]:
    """For each text, the spelling that the fewest of its letters rule out, or None if it fits none.

    Words that are already as `to` writes them are taken to be in that spelling.
    """
    if not profile.spellings:
        return [None] * len(texts)
    samples = [*map(_sample, texts)]
    return _judge(profile, to).spellings(samples)


def _sample(text: str) -> str:
    """From all over the text."""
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
        self._own_name = to if to in profile.spellings else None
        self._readers = {name: shared_normalizer(profile, to, name) for name in (None, *profile.spellings)}
        self._tallies = partial(remembering, dict[str, int](), self._count)

    def spellings(self, samples: Sequence[str]) -> list[str | None]:
        """The rules are quicker on the new words of all the samples at once."""
        pieces = [mark_quotes(own).lower().replace(", ", " ").replace(". ", " ").split() for own in samples]
        tallies = iter(self._tallies([*chain.from_iterable(pieces)]))
        found = [self._fittest(sum(islice(tallies, len(own)))) for own in pieces]
        own = self._readers[self._own_name]
        written = [at for at, name in enumerate(found) if self._readers[name] is not own]
        for count in (3, 20, SAMPLE_LETTERS):  # most texts show within a few words that they are not
            starts = [self._words(" ".join(samples[at].split(maxsplit=count)[:count])) for at in written]
            own.respell([*chain.from_iterable(starts)])
            written = [at for at, words in zip(written, starts, strict=True) if own.respell(words) == words]
        for at in written:
            found[at] = self._own_name
        return found

    def _fittest(self, tally: int) -> str | None:
        native, *misfits = (tally >> _BITS * at & (1 << _BITS) - 1 for at in range(len(self._signs) + 1))
        return [*self._signs][misfits.index(min(misfits))] if min(misfits) <= MOST_MISFITS * native else None

    def _count(self, pieces: list[str]) -> list[int]:
        """Each piece's native words, then their signs against each spelling, as the digits of one number."""
        by_piece = [*map(self._words, pieces)]
        words = self._loans.hide([*chain.from_iterable(by_piece)])
        owners = (at for at, own in enumerate(by_piece) for _ in own)
        native = {
            place: owner
            for place, (owner, word) in enumerate(zip(owners, words, strict=True))
            if word.islower()
        }
        tallies, owner_of = [0] * len(pieces), [*native.values()]
        for owner in owner_of:
            tallies[owner] += 1
        text = rules.BOUNDARY.join(["", *map(words.__getitem__, native), ""])
        ends = [*accumulate(len(words[place]) + 1 for place in native)]
        for digit, pattern in enumerate(self._signs.values(), 1):
            for sign in pattern.finditer(text):
                tallies[owner_of[bisect(ends, sign.start())]] += 1 << _BITS * digit
        return tallies


_judge = lru_cache(8)(_Judge)
