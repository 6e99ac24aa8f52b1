"""How a corpus was respelt, beyond its profile. It travels with the corpus and its models, for queries."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from unigraphy.orthography.contrasts import Contrasting
from unigraphy.orthography.normalizer import FOLD, UNCHANGED, Normalizer, shared_normalizer
from unigraphy.schemas.profile import Profile

if TYPE_CHECKING:  # a model without a learned normalizer need not import one
    from unigraphy.orthography.learned.normalizer import LearnedNormalizer


@dataclass(frozen=True)
class Respelling:
    """Its fields are plain JSON values: `Respelling(**values)` undoes `dataclasses.asdict`."""

    to: str = UNCHANGED
    spellings: list[str | None] = field(default_factory=list)
    """Those that the corpus's rows were read in."""
    normalizers: list[dict[str, str]] = field(default_factory=list, repr=False)
    """The sources' learned normalizers, as `pack_normalizer` gives them."""

    def corrections(self, texts: Sequence[str]) -> list[list[str]]:
        """For each text, what the learned normalizers make of it, if that is anything else."""
        made = zip(texts, *(normalizer.correct(texts) for normalizer in self._learned), strict=True)
        return [[new for new in dict.fromkeys(others) if new != text] for text, *others in made]

    def normalizer(self, profile: Profile, form: str, known: Collection[str]) -> Normalizer:
        """A model's normalizer into its `form`. A word whose form it does not know is corrected first."""
        return (
            _Correcting(profile, form, self, known) if self.normalizers else Contrasting(profile, form, known)
        )

    def normalized(self, words: Sequence[str], profile: Profile) -> list[list[str]]:
        """For each of the corpus's words, the ways that its `normalized` column may write it.

        Where the sources' spellings read a word differently, those count that `fold` takes for that word.
        """
        readers = {shared_normalizer(profile, self.to, name): None for name in self.spellings or [None]}
        found = [[*dict.fromkeys(ways)] for ways in zip(*(one.forms(words) for one in readers), strict=True)]
        doubtful = [at for at, ways in enumerate(found) if len(ways) > 1]
        asked = [word for at in doubtful for word in (words[at], *found[at])]
        folded = dict(zip(asked, shared_normalizer(profile, FOLD).forms(asked), strict=True))
        for at in doubtful:
            found[at] = [way for way in found[at] if folded[way] == folded[words[at]]] or found[at]
        return found

    @cached_property
    def _learned(self) -> list[LearnedNormalizer]:
        if not self.normalizers:
            return []
        from unigraphy.orthography.learned.normalizer import unpack_normalizer

        return [*map(unpack_normalizer, self.normalizers)]


class _Correcting(Contrasting):
    """A word is corrected alone, so a text's vector stays the sum of its words'."""

    def __init__(self, profile: Profile, to: str, respelling: Respelling, known: Collection[str]) -> None:
        super().__init__(profile, to, known)
        self._respelling, self._is_known = respelling, known.__contains__

    def compute_forms(self, words: Sequence[str]) -> list[str]:
        forms = super().compute_forms(words)
        unknown = [at for at, form in enumerate(forms) if not self._is_known(form)]
        for at, made in zip(
            unknown, self._respelling.corrections([words[at] for at in unknown]), strict=True
        ):
            candidates = super().compute_forms([word for word in made if " " not in word])
            forms[at] = next(filter(self._is_known, candidates), next(iter(candidates), forms[at]))
        return forms
