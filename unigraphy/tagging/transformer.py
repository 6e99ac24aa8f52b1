"""A pretrained transformer, fine-tuned to label the first piece of each word."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from random import Random
from typing import Any, NamedTuple, Self

from unigraphy.arrays import cut, sizes_of
from unigraphy.supervised import networks
from unigraphy.supervised.networks import Batch, Network
from unigraphy.tagging.data import TrainingData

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
    """The transformer's subword tokenizer, as JSON."""
    network: Network

    @classmethod
    def learn(cls, data: TrainingData) -> Self:
        hyperparameters = data.hyperparameters
        module, pretrained_tokenizer = networks.pretrained(
            hyperparameters.base or BASE, HEAD, hyperparameters.seed, num_labels=len(data.tags)
        )
        module.to(networks.choose_device(hyperparameters.device)).get_input_embeddings().requires_grad_(False)
        tokenizer = pretrained_tokenizer.backend_tokenizer.to_str()
        stretches = _stretches([sentence.words for sentence in data.sentences], _opened(tokenizer))
        numbers = cut(list(chain(*data.numbers)), sizes_of([stretch.firsts for stretch in stretches]))
        examples = sorted(zip(stretches, numbers, strict=True), key=lambda example: len(example[0].pieces))
        groups = [examples[start : start + BATCH] for start in range(0, len(examples), BATCH)]

        def batches() -> Iterator[Batch]:
            random = Random(hyperparameters.seed)
            while True:
                for group in random.sample(groups, len(groups)):
                    labels = networks.padded(
                        [_labels(*example) for example in group], networks.IGNORED, module
                    )
                    yield networks.inputs([stretch.pieces for stretch, _ in group], module) | {
                        "labels": labels
                    }

        steps = hyperparameters.steps or max(LEAST_STEPS, EPOCHS * len(groups))
        return cls(data.tags, tokenizer, networks.fine_tune(module, batches(), steps, RATE))

    def tag(self, sentences: Sequence[Sequence[str]]) -> list[list[str]]:
        (module, tokenizer), found = self._opened, []
        stretches = _stretches(sentences, tokenizer)
        for some in (stretches[start : start + BATCH] for start in range(0, len(stretches), BATCH)):
            best = (
                module(**networks.inputs([stretch.pieces for stretch in some], module))
                .logits.argmax(-1)
                .tolist()
            )
            found += [
                self.tags[row[at]] for stretch, row in zip(some, best, strict=True) for at in stretch.firsts
            ]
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
