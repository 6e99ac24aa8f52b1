"""A tagger that is an LLM, shown the nearest examples."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any, Self

from unigraphy.supervised.fewshot import MOST_EXAMPLES, FewShot, LlmSettings
from unigraphy.tagging.data import TrainingData
from unigraphy.tagging.tagged import UNTAGGED

TASK = (
    "Each input is a list of words. Its output is a list of [word, label] pairs, with the very same words. "
    "Label the words as the examples do. The labels are {tags}."
)


@dataclass(frozen=True)
class Examples:
    tags: list[str]
    sentences: list[list[tuple[str, str]]]
    llm_settings: LlmSettings | None = field(default=None, compare=False)

    @classmethod
    def learn(cls, data: TrainingData) -> Self:
        chosen = Random(data.hyperparameters.seed).sample(
            data.sentences, min(MOST_EXAMPLES, len(data.sentences))
        )
        return cls(data.tags, [list(zip(sentence.words, sentence.tags, strict=True)) for sentence in chosen])

    def tag(self, sentences: Sequence[Sequence[str]]) -> list[list[str]]:
        """The words of a sentence without a valid answer have the tag `_`."""
        examples = [([word for word, _ in pairs], pairs) for pairs in self.sentences]
        task = FewShot(TASK.format(tags=json.dumps(self.tags, ensure_ascii=False)), examples, self._is_valid)
        return [
            [tag for _, tag in answer] if answer else [UNTAGGED] * len(words)
            for words, answer in zip(sentences, task.answers(sentences, self.llm_settings), strict=True)
        ]

    def _is_valid(self, words: Sequence[str], answer: Any) -> bool:
        if not isinstance(answer, list) or len(answer) != len(words):
            return False
        return all(
            pair in [[word, tag] for tag in self.tags] for word, pair in zip(words, answer, strict=True)
        )
