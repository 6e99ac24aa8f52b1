"""What every kind of normalizer learns from, and what it can then do."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol, Self

from unigraphy.orthography.learned.units import Unit
from unigraphy.schemas.hyperparameters import Hyperparameters


@dataclass(frozen=True)
class TrainingData:
    passages: Sequence[Sequence[Unit]]
    standard_texts: Sequence[str] = ()
    """More words or sentences in the standard spelling, in lower case."""
    hyperparameters: Hyperparameters = field(default_factory=Hyperparameters)


class Learned(Protocol):
    @classmethod
    def learn(cls, data: TrainingData) -> Self: ...

    def units(self, sentences: Sequence[Sequence[str]]) -> list[list[Unit]]:
        """From sentences of lower-case words, none of them empty, to units that hold every word in order."""


def sides(passage: Sequence[Unit]) -> tuple[str, str]:
    """The passage as it was written, and in the standard spelling."""
    originals, standards = zip(*passage, strict=True)
    return " ".join(originals), " ".join(standards)
