"""Estimate the letter models that tell languages apart: python scripts/letter_models.py

Nahuatl's comes from Axolotl, without its Spanish words, and respelt as other writers and varieties would
have it. The others come from pyspellchecker's dictionaries, and from elotl's Otomi and Mixtec corpora.
"""

import csv
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from spellchecker import SpellChecker

from unigraphy.jobs.demo import NAHUATL, SPANISH, axolotl_file, axolotl_rows
from unigraphy.orthography.languages.letters import estimate
from unigraphy.orthography.normalizer import Normalizer
from unigraphy.orthography.profile import BUILT_IN, load_profile

KNOWN = BUILT_IN.parent / "languages/known"
DICTIONARIES = {"spa": "es", "eng": "en", "por": "pt", "fra": "fr", "ita": "it", "deu": "de", "eus": "eu"}
ONLY_POOLED = ["nl", "lv"]
CORPORA = {"oto": "tsunkua.csv", "mig": "kolo.csv"}
COMMONEST = 20_000  # words of each language
FROM_DICTIONARY = "the dictionaries of pyspellchecker (Tyler Barrus, MIT licence)"
FROM_CORPORA = "the corpora of elotl: Axolotl (Gutierrez-Vasques, Sierra and Pompa), Kolo and Tsunkua"

VARIANTS = [
    ("unigraphy", {}),
    ("inali", {"tl": "t"}),
    ("sep", {}),
    ("ack", {}),
    ("ack", {"z": "ç", "hu": "v", "qui": "quj", "cua": "qua", r"\bi": "y"}),  # colonial
    ("ack", {"(?<!t)z": "s", "c(?=[ei])": "s", "(?<![cu])h(?!u)": "j"}),  # practical
    ("ilv", {}),
    ("ilv", {r"tl\b": "l", "tl": "t", "o": "u", "(?<!c)h": "'"}),
]
"""A target, and further changes to it."""

profile = load_profile("nahuatl")


def counted(texts: Iterable[str]) -> Counter[str]:
    words = Normalizer(profile, "none").tokenizer.words
    return Counter(word.lower() for text in texts for word in words(text))


def weights(counts: Mapping[str, float]) -> dict[str, float]:
    """Square roots, so that the function words tell and do not drown the rest. The rarest weighs 1."""
    commonest = Counter(counts).most_common(COMMONEST)
    return {word: (count / commonest[-1][1]) ** 0.5 for word, count in commonest}


def nahuatl() -> dict[str, float]:
    loans, rows = Normalizer(profile).loans, axolotl_rows()
    counts, spanish = (counted(row[side] for row in rows) for side in (NAHUATL, SPANISH))
    words = [
        word
        for word, hidden in zip(counts, loans.hide([*counts]), strict=True)
        if word == hidden and spanish[word] < 3 * counts[word]
    ]
    found = defaultdict(float, {word: counts[word] ** 0.5 for word in words})
    for to, changes in VARIANTS:
        text = "\n".join(Normalizer(profile, to).forms(words))
        for old, new in changes.items():
            text = re.sub(old, new, text)
        for word, form in zip(words, text.split("\n"), strict=True):
            found[form] += counts[word] ** 0.5 / 4
    return found


def other_languages() -> dict[str, dict[str, float]]:
    found = {
        code: weights(SpellChecker(language=name).word_frequency.dictionary)
        for code, name in (DICTIONARIES | dict(zip(ONLY_POOLED, ONLY_POOLED, strict=True))).items()
    }
    spanish = counted(row[SPANISH] for row in axolotl_rows())
    for code, name in CORPORA.items():
        with (axolotl_file().parent / name).open(encoding="utf-8", newline="") as stream:
            counts = counted(row[1] for row in csv.reader(stream))
        found[code] = weights({word: count for word, count in counts.items() if count > spanish[word]})
    return found


def with_credit(model: str, source: str) -> bytes:
    return f"; Made by scripts/letter_models.py from {source}.\n{model}".encode()


def main() -> None:
    (BUILT_IN / "nahuatl/letters.txt").write_bytes(with_credit(estimate(nahuatl()), FROM_CORPORA))
    languages = other_languages()
    for code in DICTIONARIES:
        model = estimate(languages[code], most=8000 if code in ("spa", "eng") else 4000)
        (KNOWN / f"{code}.txt").write_bytes(with_credit(model, FROM_DICTIONARY))
    pooled: defaultdict[str, float] = defaultdict(float)
    for words in languages.values():
        total = sum(words.values())
        for word, weight in words.items():
            pooled[word] += 100_000 * weight / total
    (KNOWN / "und.txt").write_bytes(
        with_credit(estimate(pooled, order=2), f"{FROM_DICTIONARY},\n; and {FROM_CORPORA}")
    )


if __name__ == "__main__":
    main()
