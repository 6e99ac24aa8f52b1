"""The tagger to beat."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from unigraphy.tagging.data import TrainingData


@dataclass(frozen=True)
class Frequent:
    """Each word's commonest tag, and for a word that was never seen, the tag that most words have."""

    tags: dict[str, str]
    otherwise: str

    @classmethod
    def learn(cls, data: TrainingData) -> Self:
        pairs = (
            zip(map(str.lower, sentence.words), sentence.tags, strict=True) for sentence in data.sentences
        )
        counts = Counter(pair for tagged in pairs for pair in tagged)
        tags = dict(pair for pair, _ in reversed(counts.most_common()))
        return cls(tags, Counter(tags.values()).most_common(1)[0][0])

    def tag(self, sentences: Sequence[Sequence[str]]) -> list[list[str]]:
        return [[self.tags.get(word.lower(), self.otherwise) for word in words] for words in sentences]
