"""A sentence normalizer: an LLM that is shown the nearest examples."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Self

from unigraphy.learning.fewshot import MOST_EXAMPLES, Asker, FewShot
from unigraphy.orthography.learned.lesson import Lesson, sides
from unigraphy.orthography.learned.units import Unit, is_plausible, units

TASK = (
    "Respell each text in the standard spelling that the examples show. Split and join words as they do. "
    "Do not translate, and do not add or drop a word."
)


@dataclass(frozen=True)
class Examples:
    pairs: list[tuple[str, str]]
    asker: Asker | None = field(default=None, compare=False)

    @classmethod
    def learn(cls, lesson: Lesson) -> Self:
        chosen = Random(lesson.tuning.seed).sample(lesson.passages, min(MOST_EXAMPLES, len(lesson.passages)))
        return cls([*map(sides, chosen)])

    def units(self, sentences: Sequence[Sequence[str]]) -> list[list[Unit]]:
        """A text without a valid answer stays as it is."""
        texts = [" ".join(words) for words in sentences]
        answers = FewShot(TASK, self.pairs, is_plausible).answers(texts, self.asker)
        return [units(text, answer or text) for text, answer in zip(texts, answers, strict=True)]
