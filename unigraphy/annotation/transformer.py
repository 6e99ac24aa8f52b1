"""A pretrained transformer, fine-tuned to label the first piece of each word."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from random import Random
from typing import Any, NamedTuple, Self

from unigraphy.annotation.lesson import Lesson
from unigraphy.learning import networks
from unigraphy.learning.arrays import cut, sizes_of
from unigraphy.learning.networks import Batch, Network

BASE, HEAD = "google-bert/bert-base-multilingual-cased", "AutoModelForTokenClassification"
LONGEST, LONGEST_WORD = 400, 40  # letters read at once
MOST_PIECES = 512
BATCH = 16
LEAST_STEPS, EPOCHS = 100, 4
RATE = 5e-5


class Stretch(NamedTuple):
    pieces: list[int]
    firsts: list[int]
    """The place of each word's first piece, or 0 for a word that has none."""


@dataclass(frozen=True)
class Transformer:
    tags: list[str]
    tokenizer: str
    """As JSON."""
    network: Network

    @classmethod
    def learn(cls, lesson: Lesson) -> Self:
        tuning = lesson.tuning
        module, own = networks.pretrained(tuning.base or BASE, HEAD, tuning.seed, num_labels=len(lesson.tags))
        module.to(networks.choose_device(tuning.device)).get_input_embeddings().requires_grad_(False)
        tokenizer = own.backend_tokenizer.to_str()
        stretches = _stretches([sentence.words for sentence in lesson.sentences], _opened(tokenizer))
        numbers = cut(list(chain(*lesson.numbers)), sizes_of([own.firsts for own in stretches]))
        examples = sorted(zip(stretches, numbers, strict=True), key=lambda own: len(own[0].pieces))
        groups = [examples[start : start + BATCH] for start in range(0, len(examples), BATCH)]

        def batches() -> Iterator[Batch]:
            random = Random(tuning.seed)
            while True:
                for group in random.sample(groups, len(groups)):
                    labels = networks.padded(
                        [_labels(*example) for example in group], networks.IGNORED, module
                    )
                    yield networks.inputs([own.pieces for own, _ in group], module) | {"labels": labels}

        steps = tuning.steps or max(LEAST_STEPS, EPOCHS * len(groups))
        return cls(lesson.tags, tokenizer, networks.fine_tune(module, batches(), steps, RATE))

    def tag(self, sentences: Sequence[Sequence[str]]) -> list[list[str]]:
        (module, tokenizer), found = self._opened, []
        stretches = _stretches(sentences, tokenizer)
        for some in (stretches[start : start + BATCH] for start in range(0, len(stretches), BATCH)):
            best = module(**networks.inputs([own.pieces for own in some], module)).logits.argmax(-1).tolist()
            found += [self.tags[row[at]] for own, row in zip(some, best, strict=True) for at in own.firsts]
        return cut(found, sizes_of(sentences))

    @cached_property
    def _opened(self) -> tuple[Any, Any]:
        return self.network.build(HEAD), _opened(self.tokenizer)


def _opened(text: str) -> Any:
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_str(text)
    tokenizer.enable_truncation(MOST_PIECES)
    tokenizer.no_padding()
    return tokenizer


def _stretches(sentences: Sequence[Sequence[str]], tokenizer: Any) -> list[Stretch]:
    short = ([word[:LONGEST_WORD] for word in words] for words in sentences)
    runs = [words[window] for words in short for window in networks.windows(words, LONGEST)]
    return [
        Stretch(encoded.ids, [(encoded.word_to_tokens(word) or [0])[0] for word in range(len(run))])
        for run, encoded in zip(runs, tokenizer.encode_batch(runs, is_pretokenized=True), strict=True)
    ]


def _labels(stretch: Stretch, tags: list[int]) -> list[int]:
    by_place = dict(zip(stretch.firsts, tags, strict=True))
    return [by_place.get(at, networks.IGNORED) for at in range(len(stretch.pieces))]
