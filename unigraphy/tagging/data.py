"""What every kind of tagger learns from, and what it can then do."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Protocol, Self

from unigraphy.schemas.hyperparameters import Hyperparameters
from unigraphy.schemas.profile import Profile


class Tagged(NamedTuple):
    words: list[str]
    tags: list[str]
    source: str = ""


@dataclass(frozen=True)
class TrainingData:
    sentences: Sequence[Tagged]
    profile: Profile
    hyperparameters: Hyperparameters = field(default_factory=Hyperparameters)

    @cached_property
    def tags(self) -> list[str]:
        """The tags of the training sentences, the commonest first."""
        return [
            tag for tag, _ in Counter(t for sentence in self.sentences for t in sentence.tags).most_common()
        ]

    @cached_property
    def numbers(self) -> list[list[int]]:
        """Each word's tag, as its place in `tags`."""
        places = {tag: place for place, tag in enumerate(self.tags)}
        return [[places[tag] for tag in sentence.tags] for sentence in self.sentences]


class Learned(Protocol):
    @classmethod
    def learn(cls, data: TrainingData) -> Self: ...

    def tag(self, sentences: Sequence[Sequence[str]]) -> list[list[str]]:
        """Give a tag for each word. The caller passes no empty sentence."""
