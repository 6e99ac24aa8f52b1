"""The default normalizer: memory and a joint n-gram model propose forms, and context chooses."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Self

import numpy as np

from unigraphy.arrays import cut, sizes_of
from unigraphy.orthography.learned.chunks import align_chunks
from unigraphy.orthography.learned.data import TrainingData
from unigraphy.orthography.learned.evidence import Evidence
from unigraphy.orthography.learned.reranker import Reranker
from unigraphy.orthography.learned.units import TOKEN, Unit

FOLDS = 3
ALONE = 2  # one passage in so many is also tried a word at a time, as a word list will be
LONGEST_PHRASE = 4
MOST_HELD_OUT = 1000  # passages in a fold: more teach the reranker little


@dataclass(frozen=True)
class WordModel:
    evidence: Evidence
    reranker: Reranker
    phrases: list[str]
    """Words that are oftener respelt together than apart."""

    @classmethod
    def learn(cls, data: TrainingData) -> Self:
        """The reranker learns from passages that the evidence has not seen, as new text will be."""
        passages, folds = data.passages, max(FOLDS, len(data.passages) // MOST_HELD_OUT)
        aligned = align_chunks(list(dict.fromkeys(chain.from_iterable(passages))))
        lexicon = sorted({word for text in data.standard_texts for word in TOKEN.findall(text)})
        trials, offset = [], 0
        for fold in range(min(FOLDS, len(passages))):
            held, rest = (
                passages[fold::folds],
                [passage for at, passage in enumerate(passages) if at % folds != fold],
            )
            held = [*held, *([unit] for passage in held[::ALONE] for unit in passage)]
            originals = [[original for original, _ in passage] for passage in held]
            choices = Evidence.gather(rest or held, aligned, lexicon).choices(originals)
            gold = [standard for passage in held for _, standard in passage]
            right = [
                gold[word] == form for word, form in zip(choices.words.tolist(), choices.forms, strict=True)
            ]
            trials.append((choices.words + offset, choices.features, choices.cues, np.array(right, bool)))
            offset += len(gold)
        reranker = Reranker.learn(*map(np.concatenate, zip(*trials, strict=True)))
        return cls(Evidence.gather(passages, aligned, lexicon), reranker, _phrases(passages))

    def units(self, sentences: Sequence[Sequence[str]]) -> list[list[Unit]]:
        originals = [self._joined(words) for words in sentences]
        choices = self.evidence.choices(originals)
        forms = choices.likeliest
        worst_first = np.argsort(self.reranker.scores(choices.features, choices.cues), kind="stable")
        for word, row in zip(choices.words[worst_first].tolist(), worst_first.tolist(), strict=True):
            forms[word] = choices.forms[row]
        return cut(list(zip(chain.from_iterable(originals), forms, strict=True)), sizes_of(originals))

    def _joined(self, words: Sequence[str]) -> list[str]:
        found, at = [], 0
        while at < len(words):
            fitting = (
                phrase
                for phrase in self._by_first_word.get(words[at], ())
                if phrase == words[at : at + len(phrase)]
            )
            phrase = next(fitting, words[at : at + 1])
            found.append(" ".join(phrase))
            at += len(phrase)
        return found

    @cached_property
    def _by_first_word(self) -> dict[str, list[list[str]]]:
        found: dict[str, list[list[str]]] = {}
        for words in sorted(map(str.split, self.phrases), key=len, reverse=True):
            found.setdefault(words[0], []).append(words)
        return found


def _phrases(passages: Sequence[Sequence[Unit]]) -> list[str]:
    together = Counter(original for passage in passages for original, _ in passage if " " in original)
    sizes = {phrase.count(" ") + 1 for phrase in together} & {*range(LONGEST_PHRASE + 1)}
    words = " ".join(original for passage in passages for original, _ in passage).split()
    runs = (" ".join(words[at : at + size]) for size in sizes for at in range(len(words)))
    return [
        phrase
        for phrase, count in Counter(filter(together.get, runs)).items()
        if 2 * together[phrase] > count
    ]
