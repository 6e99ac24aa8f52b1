"""A sentence normalizer: T5, taught to undo synthetic errors and then real ones.

It reads and writes a letter at a time, with a vocabulary of the data's own letters. T5's own
tokenizer would turn ſ into s and ā into nothing.
"""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, groupby
from random import Random
from typing import Any, Self

from unigraphy.orthography.learned.data import TrainingData, sides
from unigraphy.orthography.learned.synthetic import KINDS, with_error
from unigraphy.orthography.learned.units import TOKEN, Unit, is_plausible, units
from unigraphy.progress import track
from unigraphy.supervised import networks
from unigraphy.supervised.networks import Batch, Network

BASE, HEAD = "google-t5/t5-small", "T5ForConditionalGeneration"
END, FIRST_LETTER = 1, 2  # T5 pads with 0
LONGEST = 100  # letters read at once
BATCH_LETTERS = 600
LEAST_STEPS, EPOCHS = 600, 3
SYNTHETIC_SHARE = 0.25
RATE = 1e-3


@dataclass(frozen=True)
class T5:
    letters: str
    lasting: str
    """The letters that T5's tokenizer lacks, and that no pair changes."""
    network: Network

    @classmethod
    def learn(cls, data: TrainingData) -> Self:
        clean = [[(word, word) for word in TOKEN.findall(text)] for text in data.standard_texts]
        pairs = [text for passage in data.passages for text in sides(passage)]
        letters = "".join(sorted({" ", *chain(*pairs, *data.standard_texts)}))
        hyperparameters = data.hyperparameters
        module, tokenizer = networks.pretrained(
            hyperparameters.base or BASE, HEAD, hyperparameters.seed, dropout_rate=0.0
        )
        vocabulary = tokenizer.get_vocab()
        _keep_letters(module, vocabulary, letters)
        changed = {letter for unit in chain(*data.passages) for letter in _lost(unit)}
        lasting = "".join(sorted(set(letters) - vocabulary.keys() - changed - {" "}))
        module.to(networks.choose_device(hyperparameters.device))
        steps = hyperparameters.steps or max(LEAST_STEPS, EPOCHS * sum(map(len, pairs[::2])) // BATCH_LETTERS)

        def batches() -> Iterator[Batch]:
            random, standard = Random(hyperparameters.seed), [*data.passages, *filter(None, clean)]
            for step in range(steps):
                is_synthetic = step < SYNTHETIC_SHARE * steps
                texts = _draw(standard if is_synthetic else data.passages, random)
                if is_synthetic:
                    texts = [(with_error(new, random.choice(KINDS), random), new) for _, new in texts]
                old, new = ([_encode(text, letters) for text in side] for side in zip(*texts, strict=True))
                yield networks.inputs(old, module) | {
                    "labels": networks.padded(new, networks.IGNORED, module)
                }

        return cls(letters, lasting, networks.fine_tune(module, batches(), steps, RATE))

    def units(self, sentences: Sequence[Sequence[str]]) -> list[list[Unit]]:
        """A word with a letter that the data lacked stays as it is, and so does what T5 garbles."""
        pieces = [[*self._pieces(words)] for words in sentences]
        respelt = self._generate(
            sorted({text for texts in pieces for text in texts if self._can_read(text)}, key=len)
        )
        return [
            [self._whole(unit) for text in texts for unit in units(text, respelt.get(text, text))]
            for texts in pieces
        ]

    def _whole(self, unit: Unit) -> Unit:
        return unit if _lost(unit).isdisjoint(self.lasting) else (unit[0], unit[0])

    def _can_read(self, text: str) -> bool:
        return len(text) <= LONGEST and not text.strip(self.letters)

    def _pieces(self, words: Sequence[str]) -> Iterator[str]:
        for _, group in groupby(words, self._can_read):
            run = list(group)
            yield from (" ".join(run[window]) for window in networks.windows(run, LONGEST))

    def _generate(self, texts: list[str], at_once: int = 64) -> dict[str, str]:
        found, starts = {}, range(0, len(texts), at_once)
        with track("T5", len(starts)) as advance:
            for some in (texts[start : start + at_once] for start in starts):
                batch = networks.inputs([_encode(text, self.letters) for text in some], self._module)
                longest = len(some[-1]) * 3 // 2 + 5
                rows = self._module.generate(**batch, max_new_tokens=longest, decoder_start_token_id=0)
                for text, row in zip(some, rows.tolist(), strict=True):
                    new = "".join(self.letters[code - FIRST_LETTER] for code in row if code >= FIRST_LETTER)
                    if END in row and is_plausible(text, new):
                        found[text] = new
                advance()
        return found

    @cached_property
    def _module(self) -> Any:
        return self.network.build("AutoModelForSeq2SeqLM")


def _lost(unit: Unit) -> set[str]:
    return set(Counter(unit[0]) - Counter(unit[1]))


def _encode(text: str, letters: str) -> list[int]:
    return [FIRST_LETTER + letters.index(letter) for letter in text] + [END]


def _keep_letters(module: Any, vocabulary: dict[str, int], letters: str) -> None:
    """Each letter starts from T5's vector for it, or else from its base letter's and some noise."""
    import torch

    bases = (unicodedata.normalize("NFKD", letter)[0].replace(" ", "▁") for letter in letters)
    rows = [
        0,
        END,
        *(
            vocabulary.get(letter, vocabulary.get(base, 2))
            for letter, base in zip(letters, bases, strict=True)
        ),
    ]
    layers = (module.get_input_embeddings, module.get_output_embeddings)
    kept = [layer().weight.detach()[rows] for layer in layers]
    module.resize_token_embeddings(len(rows))
    is_new = torch.tensor(
        [False, False, *(letter not in vocabulary and letter != " " for letter in letters)]
    )[:, None]
    for layer, vectors in zip(layers, kept, strict=True):
        layer().weight.data.copy_(vectors + is_new * vectors.std() * torch.randn_like(vectors))


def _draw(passages: Sequence[Sequence[Unit]], random: Random) -> list[tuple[str, str]]:
    """Stretches of about one length, so that little of a batch is padding."""
    length, found = int(LONGEST * random.uniform(0.3, 1) ** 2), []
    for passage in random.choices(passages, k=BATCH_LETTERS // length):
        words = [original for original, _ in passage]
        last_start = len(words) - next(networks.windows(words[::-1], length)).stop
        start = random.choice([0, last_start, *random.choices(range(last_start + 1), k=3)])
        old, new = sides(passage[start:][next(networks.windows(words[start:], length))])
        found.append((old[: 2 * LONGEST], new[: 2 * LONGEST]))
    return found
