"""Telling apart the words that only `fold` makes one, such as tletl "fire" and tetl "stone"."""

from collections.abc import Sequence

from unigraphy.orthography.normalizer import FOLD, shared_normalizer
from unigraphy.orthography.patterns import word_pattern
from unigraphy.schemas.profile import Profile

_FIRST_STAND_IN = 0x4E00  # letters that no rule knows keep the contrasts' places while a word is folded


class Contrasts:
    """The profile's `contrasts`: sounds that one variety lacks, and that another never confuses."""

    def __init__(self, profile: Profile) -> None:
        self._sounds = [sound.lower() for sound in profile.contrasts]
        self._folder = shared_normalizer(profile, FOLD)
        self._speller = shared_normalizer(profile, "unigraphy" if self._sounds else FOLD)

    def forms(self, words: Sequence[str]) -> list[str]:
        """Each word under `fold`, but with its contrasts. Spellings of one word share a form."""
        return self._folder.forms(self._protected(words) if self._sounds else words)

    def pattern(self, word: str) -> str:
        """A regular expression for the form of a word that may have wildcards."""
        return word_pattern(self._protected([word])[0], self._folder)

    def may_matter(self, word: str) -> bool:
        """Whether another word could have this one's `fold`."""
        folded, *merged = self._folder.forms([word, *self._sounds])
        return any(sound in folded for sound in merged)

    def _protected(self, words: Sequence[str]) -> list[str]:
        spelt = self._speller.forms(words)
        for number, sound in enumerate(self._sounds):
            spelt = [word.replace(sound, chr(_FIRST_STAND_IN + number)) for word in spelt]
        return spelt
