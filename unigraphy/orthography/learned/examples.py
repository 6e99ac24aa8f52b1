"""A sentence normalizer: an LLM that is shown the nearest examples."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Self

from unigraphy.orthography.learned.data import TrainingData, sides
from unigraphy.orthography.learned.units import Unit, is_plausible, units
from unigraphy.supervised.fewshot import MOST_EXAMPLES, FewShot, LlmSettings

TASK = (
    "Respell each text in the standard spelling that the examples show. Split and join words as they do. "
    "Do not translate, and do not add or drop a word."
)


@dataclass(frozen=True)
class Examples:
    pairs: list[tuple[str, str]]
    llm_settings: LlmSettings | None = field(default=None, compare=False)

    @classmethod
    def learn(cls, data: TrainingData) -> Self:
        chosen = Random(data.hyperparameters.seed).sample(
            data.passages, min(MOST_EXAMPLES, len(data.passages))
        )
        return cls([*map(sides, chosen)])

    def units(self, sentences: Sequence[Sequence[str]]) -> list[list[Unit]]:
        """A text without a valid answer stays as it is."""
        texts = [" ".join(words) for words in sentences]
        answers = FewShot(TASK, self.pairs, is_plausible).answers(texts, self.llm_settings)
        return [units(text, answer or text) for text, answer in zip(texts, answers, strict=True)]
