"""What a learned normalizer has to beat."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Self

from unigraphy.orthography.learned.data import TrainingData
from unigraphy.orthography.learned.units import Unit


@dataclass(frozen=True)
class Memorized:
    """A word that was seen gets its commonest form, and any other stays."""

    forms: dict[str, str]

    @classmethod
    def learn(cls, data: TrainingData) -> Self:
        counts = Counter(chain.from_iterable(data.passages))
        return cls(dict(unit for unit, _ in reversed(counts.most_common())))

    def units(self, sentences: Sequence[Sequence[str]]) -> list[list[Unit]]:
        return [[(word, self.forms.get(word, word)) for word in words] for words in sentences]


class Unchanged(Memorized):
    @classmethod
    def learn(cls, data: TrainingData) -> Self:
        return cls({})
