"""Telling apart the words that only `fold` makes one, such as tletl "fire" and tetl "stone"."""

from collections.abc import Collection, Sequence
from functools import cached_property

from unigraphy.orthography.normalizer import FOLD, Normalizer, shared_normalizer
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

    def distinct_forms(self, words: Sequence[str]) -> list[str]:
        """As `forms`, in letters, but for a contrast that ends a word: varieties differ too much there."""
        forms = self.forms(words)
        for number, (sound, merged) in enumerate(
            zip(self._sounds, self._folder.forms(self._sounds), strict=True)
        ):
            stand_in = chr(_FIRST_STAND_IN + number)
            forms = [
                (form[:-1] + form[-1:].replace(stand_in, merged)).replace(stand_in, sound) for form in forms
            ]
        return forms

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


class Contrasting(Normalizer):
    """A model's normalizer. Under `fold`, those of its `forms` that still hold a contrast are kept apart."""

    def __init__(self, profile: Profile, to: str, forms: Collection[str]) -> None:
        super().__init__(profile, to)
        self._sounds = [sound.lower() for sound in profile.contrasts] if to == FOLD else []
        self._apart = {form for sound in self._sounds for form in forms if sound in form}

    def compute_forms(self, words: Sequence[str]) -> list[str]:
        forms = super().compute_forms(words)
        if not self._apart:
            return forms
        places = [
            at
            for at, form in enumerate(forms)
            if form in self._merged and any(map(words[at].lower().count, self._sounds))
        ]
        for at, form in zip(
            places, self._contrasts.distinct_forms([words[at] for at in places]), strict=True
        ):
            forms[at] = form if form in self._apart else forms[at]
        return forms

    @cached_property
    def _contrasts(self) -> Contrasts:
        return Contrasts(self.profile)

    @cached_property
    def _merged(self) -> set[str]:
        merged = self._apart
        for sound in self._sounds:
            (folded,) = super().compute_forms([sound])
            merged = {form.replace(sound, folded) for form in merged}
        return merged
