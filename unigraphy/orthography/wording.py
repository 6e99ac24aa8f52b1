"""The spellings in which rows are compared as duplicates. They keep apart words that `fold` merges.

`fold` makes tletl "fire" and tetl "stone" one word, which suits a search but must never delete a row.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from unigraphy.orthography import rules
from unigraphy.orthography.normalizer import FOLD, composed, read_rules, shared_normalizer
from unigraphy.orthography.patterns import word_pattern
from unigraphy.orthography.tokenizer import numerals_and_addresses
from unigraphy.schemas.profile import Profile, Target

_NO_BRACKETS = str.maketrans("", "", "[]")
# A grave, a macron, a breve, a diaeresis, a dot or a line below, or a colon: marks that rules tend to drop.
_MARKED_LETTER = re.compile(
    "(\\w)[\u0301\u0302\u0303]*[\u0300\u0304\u0306\u0308\u0323\u0331\u0332:\u02d0\ua789]"
)


class Wording:
    """Each method takes lower-case words, and gives their sounds as the profile reads them."""

    def __init__(self, profile: Profile) -> None:
        merging = profile.duplicates.rules or profile.targets.get("unigraphy", Target()).rules
        self._sounds = read_rules(profile, (*profile.reading, *merging))
        self._respellings = read_rules(profile, tuple(profile.duplicates.long_rows))
        self._folder = shared_normalizer(profile, FOLD)
        self._decisive = re.compile("|".join(word_pattern(word, self._folder) for word in profile.decisive))
        self.particles = self.lenient([word.lower() for word in profile.duplicates.particles])
        """The lenient forms of the words that a long row can gain or lose and still say the same."""

    def strict(self, words: Sequence[str]) -> list[str]:
        """For short rows, where one sound or one mark of length can be all that tells two apart."""
        return self._read(_plain(words))

    def lenient(self, words: Sequence[str]) -> list[str]:
        """For long rows. The ways to write a loan or a name, such as Juan and Hwan, give one form."""
        words = _plain(words)
        respelt = rules.apply(self._respellings, words)
        untouched = numerals_and_addresses(words)
        if self._decisive.pattern:
            folded = enumerate(self._folder.forms(words))
            untouched += [place for place, form in folded if self._decisive.fullmatch(form)]
        for place in untouched:
            respelt[place] = words[place]
        return self._read(respelt)

    def _read(self, words: list[str]) -> list[str]:
        """A lone letter stays as it is, since it may be a label, as in clause C and clause K."""
        forms = [
            word if len(word) == 1 else form if word.isascii() and word.isalpha() else form + _marks(word)
            for word, form in zip(words, rules.apply(self._sounds, words), strict=True)
        ]
        for place in numerals_and_addresses(words):
            forms[place] = words[place] + "." * words[place][-1:].isdigit()  # 1 23 is not 12 3
        return forms


def _plain(words: Sequence[str]) -> list[str]:
    return [word if word.isalpha() else word.translate(_NO_BRACKETS) for word in rules.plain(composed(words))]


def _marks(word: str) -> str:
    """Each marked letter, with the number of such letters before it: tlātia gives a0, and tlatiā a1."""
    letters = unicodedata.normalize("NFD", word)
    return "".join(
        f"{found[1]}{letters.count(found[1], 0, found.start())}" for found in _MARKED_LETTER.finditer(letters)
    )


wording_of = lru_cache(4)(Wording)
