"""Phonetisaurus and CRFsuite, as their users set them up. Run alone, it trains Phonetisaurus: PAIRS MODEL."""

import gzip
import sys
import tempfile
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

import phonetisaurus
import pycrfsuite

SPACE = "÷"


def read(file: Path) -> list[tuple[str, str]]:
    """NFC and lower case, without the pairs that have no letter."""
    with gzip.open(file, "rt", encoding="utf-8") as lines:
        rows = [unicodedata.normalize("NFC", line.lower()).strip("\n").split("\t") for line in lines]
    return [(row[0], row[1]) for row in rows if len(row) == 2 and any(map(str.isalpha, row[0]))]


def memory(pairs: Sequence[tuple[str, str]]) -> dict[str, Counter[str]]:
    forms = defaultdict(Counter)
    for old, new in pairs:
        forms[old][new] += 1
    return forms


def phonetisaurus_forms(train: Path, model: Path, words: Sequence[str]) -> list[str]:
    """A word that was seen gets its commonest form."""
    seen = memory(read(train))
    guessed = dict(phonetisaurus.predict({word.replace(" ", SPACE) for word in words}, model))
    return [
        seen[word].most_common(1)[0][0]
        if word in seen
        else "".join(guessed.get(word.replace(" ", SPACE), word)).replace(SPACE, " ")
        for word in words
    ]


def crf_tags(train: Sequence, test: Sequence) -> list[list[str]]:
    trainer, tagger = pycrfsuite.Trainer(verbose=False), pycrfsuite.Tagger()
    for sentence in train:
        trainer.append(_features(sentence.words), sentence.tags)
    trainer.set_params({"c1": 0.1, "c2": 0.1, "max_iterations": 100})
    with tempfile.NamedTemporaryFile() as file:
        trainer.train(file.name)
        tagger.open(file.name)
        return [tagger.tag(_features(sentence.words)) for sentence in test]


def _features(words: Sequence[str]) -> list[list[str]]:
    lower = ["<", *map(str.lower, words), ">"]
    return [
        [
            f"w={own}",
            f"before={before}",
            f"after={after}",
            f"title={word.istitle()}",
            f"alpha={word.isalpha()}",
        ]
        + [feature for n in range(1, 5) for feature in (f"start={own[:n]}", f"end={own[-n:]}")]
        for word, before, own, after in zip(words, lower, lower[1:], lower[2:], strict=False)
    ]


if __name__ == "__main__":
    forms = memory(read(Path(sys.argv[1])))
    lexicon = {
        old.replace(" ", SPACE): [[*new.replace(" ", SPACE)] for new in own] for old, own in forms.items()
    }
    phonetisaurus.train(lexicon, sys.argv[2])
