"""What the rules must leave alone: loans, the stems of mixed words, and the user's own words."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import chain, filterfalse
from operator import eq

from unigraphy.orthography import rules
from unigraphy.orthography.languages.evidence import judge_of
from unigraphy.orthography.profile import LETTERS, LOANS, WORDS, read_words
from unigraphy.orthography.signs import signs_of
from unigraphy.schemas.profile import Profile

SHORTEST_STEM = 4
TAIL = 7  # the shortest stem that needs no foreign letter
LONGEST_MIXED = 60
CLEARLY_LENT, LIKELY_LENT, NOT_PLAINLY_NATIVE = 6.5, 2, -10
"""How many bits likelier a word is in Spanish. The more that its signs say, the less is asked of this."""


class Loans:
    """Rules are written in lower case, so letters are hidden from them by putting them in capitals."""

    def __init__(self, profile: Profile) -> None:
        protected, self.exceptions = read_words(profile.files.get(WORDS, ""), WORDS)
        listed = re.sub(";.*", "", unicodedata.normalize("NFC", profile.files.get(LOANS, ""))).split()
        self._profile, self._own_names = profile, {word.lower() for word in protected if word != word.lower()}
        self._names = {word.lower() for word in filterfalse(str.islower, listed)}
        self._listed = {*filter(str.islower, chain(listed, protected))} - self.exceptions.keys()
        self._signs = signs = signs_of(profile)
        self._foreign = signs.marking("name") + signs.marking("loan")
        self._name = signs.pattern("name")
        is_prefix, self._is_suffix = (signs.affixes(side).fullmatch for side in ("prefixes", "suffixes"))
        self._prefix_ends = lru_cache(1 << 16)(
            lambda start: [end for end in range(len(start) + 1) if is_prefix(start, 0, end)]
        )

    def is_listed(self, word: str) -> bool:
        return word in self._listed

    def is_name(self, word: str) -> bool:
        """Whether a word, given in lower case, stays when it has a capital."""
        if word in self._own_names or word in self.exceptions:
            return word in self._own_names
        if word in self._names:
            return True
        if self.looks_native(word):
            return self.looks_foreign(word) and self._for_lender(word) > LIKELY_LENT
        has_sign = self._capitalized.search(f"\n{word}\n") is not None
        return self._for_lender(word) > (NOT_PLAINLY_NATIVE if has_sign else CLEARLY_LENT)

    def colon_after_loan(self, word: str) -> int:
        """Where a loan is followed by a colon that marks no length, as in `nota:cihuatl`; or else 0."""
        start, _, rest = word.partition(":")
        start = start.lower()
        if min(len(start), len(rest)) < SHORTEST_STEM or ":" in rest or self._is_suffix(rest):
            return 0
        return len(start) * (start in self._listed or self._for_lender(start) > LIKELY_LENT)

    def looks_foreign(self, word: str) -> bool:
        return rules.rewrite(self._foreign, [word]) != word

    def looks_native(self, word: str) -> bool:
        return self._native.search(f"\n{word}\n") is not None

    def hide(self, words: Sequence[str]) -> list[str]:
        """Lower-case words, with the letters that must stay in capitals."""
        listed, tails = self._listed, self._tails
        marked = rules.rewrite(self._foreign, words).split(rules.BOUNDARY)
        return [
            self._hide(word, signs) if word != signs or word in listed or word[-TAIL:] in tails else word
            for word, signs in zip(words, marked, strict=False)
        ]

    def _hide(self, word: str, signs: str) -> str:
        if word in self._listed or len(word) > LONGEST_MIXED:
            return rules.hidden(word)
        if word in self.exceptions:
            return word
        if word == signs:
            return self._hide_after_prefix(word)
        if self._name.search(f"\n{word}\n"):
            return rules.hidden(word)
        return self._hide_stem(word, list(map(eq, word, signs)).index(False))

    def _for_lender(self, word: str) -> float:
        return judge_of(self._profile).for_a_lender(word) if LETTERS in self._profile.files else 0

    @cached_property
    def _capitalized(self) -> re.Pattern[str]:
        return self._signs.pattern("capitalized")

    @cached_property
    def _native(self) -> re.Pattern[str]:
        return self._signs.pattern("native")

    @cached_property
    def _tails(self) -> set[str]:
        return {word[-TAIL:] for word in self._listed if len(word) >= TAIL}

    def _hide_after_prefix(self, word: str) -> str:
        """A long listed word is a stem even without a sign: no-licencia."""
        for start in self._prefix_ends(word[:-TAIL]):
            if word[start:] in self._listed:
                return word[:start] + rules.hidden(word[start:])
        return word

    def _hide_stem(self, word: str, sign: int) -> str:
        """A listed stem between native affixes; or else whatever the affixes leave, if that is a loan."""
        starts = self._prefix_ends(word[: sign + 1])
        ends = [
            end for end in range(max(sign + 1, SHORTEST_STEM), len(word) + 1) if self._is_suffix(word, end)
        ]
        stems = [
            (start, end)
            for end in ends
            for start in starts
            if word[start:end] in self._listed and end - start >= SHORTEST_STEM
        ]
        if stems:
            start, end = max(stems, key=lambda stem: stem[1] - stem[0])
        elif not self.looks_native(word):
            return rules.hidden(word)
        else:
            start = max(start for start in starts if start <= sign)
            end = next((end for end in ends if end - start >= SHORTEST_STEM), len(word))
            if self.looks_native(word[start:end]):
                return word
        return word[:start] + rules.hidden(word[start:end]) + word[end:]


loans_of = lru_cache(8)(Loans)
