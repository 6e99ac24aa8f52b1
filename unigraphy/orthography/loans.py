"""What the rules must leave alone: loans, the stems of mixed words, and the user's own words."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cached_property, lru_cache
from operator import eq

from unigraphy.orthography import rules
from unigraphy.orthography.profile import LOANS, WORDS, read_words
from unigraphy.orthography.signs import signs_of
from unigraphy.schemas.profile import Profile

SHORTEST_STEM = 4
TAIL = 7  # the shortest stem that needs no foreign letter
LONGEST_MIXED = 60


class Loans:
    """Rules are written in lower case, so letters are hidden from them by putting them in capitals."""

    def __init__(self, profile: Profile) -> None:
        protected, self.exceptions = read_words(profile.files.get(WORDS, ""), WORDS)
        self.names = {word.lower() for word in protected if word != word.lower()}
        listed = re.sub(";.*", "", unicodedata.normalize("NFC", profile.files.get(LOANS, ""))).lower().split()
        self._listed = {
            *listed,
            *(word for word in protected if word == word.lower()),
        } - self.exceptions.keys()
        self._signs = signs = signs_of(profile)
        self._foreign = signs.marking("name") + signs.marking("loan")
        self._name = signs.pattern("name")
        is_prefix, self._is_suffix = (signs.affixes(side).fullmatch for side in ("prefixes", "suffixes"))
        self._prefix_ends = lru_cache(1 << 16)(
            lambda start: [end for end in range(len(start) + 1) if is_prefix(start, 0, end)]
        )

    def is_listed(self, word: str) -> bool:
        return word in self._listed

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
