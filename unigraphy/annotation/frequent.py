"""The tagger to beat."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from unigraphy.annotation.lesson import Lesson


@dataclass(frozen=True)
class Frequent:
    """Each word's commonest tag, and for a word that was never seen, the tag that most words have."""

    tags: dict[str, str]
    otherwise: str

    @classmethod
    def learn(cls, lesson: Lesson) -> Self:
        pairs = (zip(map(str.lower, own.words), own.tags, strict=True) for own in lesson.sentences)
        counts = Counter(pair for sentence in pairs for pair in sentence)
        tags = dict(pair for pair, _ in reversed(counts.most_common()))
        return cls(tags, Counter(tags.values()).most_common(1)[0][0])

    def tag(self, sentences: Sequence[Sequence[str]]) -> list[list[str]]:
        return [[self.tags.get(word.lower(), self.otherwise) for word in words] for words in sentences]
