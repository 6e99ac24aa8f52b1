"""The two word benchmarks: MEN's ratings of English pairs, carried over to Nahuatl by Wiktionary."""

import json
import random
import re
from collections import defaultdict
from pathlib import Path

from tables import BLOCK_HEADER, format_tsv, read_numbers, read_tsv

CHOSEN_ENTRIES = Path(__file__).with_name("word_entries.txt")
CANDIDATES = 5
SEED = 7


def read_entries(dictionary: Path) -> list[tuple[str, set[str]]]:
    """List the Nahuatl headwords in the file's order, each with the English terms that gloss it."""
    entries = json.loads(dictionary.read_bytes())["words"]
    return [
        (headword, {term for sense in entry["senses"] for term in gloss_terms(sense["gloss"])})
        for headword, entry in entries.items()
    ]


def gloss_terms(gloss: str) -> list[str]:
    """Split a gloss such as "(transitive) To leave, to stop." into "leave" and "stop"."""
    terms = re.split("[,;]", re.sub(r"\(.*?\)", "", gloss).lower())
    return [re.sub("^(to|a|an|the) ", "", term.strip(" .")) for term in terms]


def english_vocabulary(ratings: list[list[str]]) -> list[str]:
    return sorted({word for first, second, _ in ratings for word in (first, second)})


def spelling_key(word: str) -> str:
    """Make spellings of one word, such as cecec and sejsek, equal."""
    return re.sub("[hj]", "", re.sub("qu|c", "k", re.sub("c(?=[ei])|z", "s", word)))


def translated_pairs(men: Path, dictionary: Path) -> list[tuple[str, str, str]]:
    """Keep the rated pairs whose two words have different Nahuatl translations."""
    ratings, entries = read_tsv(men), read_entries(dictionary)
    vocabulary = english_vocabulary(ratings)
    nahuatl = {}
    for word_index, entry_index in read_numbers(CHOSEN_ENTRIES):
        english, (headword, terms) = vocabulary[word_index], entries[entry_index]
        if english not in terms:
            raise SystemExit(
                f"{dictionary} does not gloss {headword!r} as {english!r}. "
                "Check out the commit that docs/data.md names."
            )
        nahuatl[english] = headword
    return [
        (nahuatl[first], nahuatl[second], score)
        for first, second, score in ratings
        if first in nahuatl
        and second in nahuatl
        and spelling_key(nahuatl[first]) != spelling_key(nahuatl[second])
    ]


def ranked_candidates(scores: dict[str, float]) -> list[str]:
    """Pick partners at even steps from the closest to the farthest, or none if there are too few."""
    # Of partners with equal ratings only the alphabetically last stays, so that a block has no ties.
    by_score = {score: word for word, score in sorted(scores.items())}
    partners = [by_score[score] for score in sorted(by_score, reverse=True)]
    if len(partners) < CANDIDATES:
        return []
    return [partners[round(step * (len(partners) - 1) / (CANDIDATES - 1))] for step in range(CANDIDATES)]


def pairs_benchmark(men: Path, dictionary: Path) -> bytes:
    return format_tsv(("a", "b", "score"), translated_pairs(men, dictionary))


def ranking_benchmark(men: Path, dictionary: Path) -> bytes:
    scores: dict[str, dict[str, float]] = defaultdict(dict)
    for first, second, score in translated_pairs(men, dictionary):
        # Several English pairs can give the same Nahuatl pair, which takes their highest rating.
        scores[first][second] = scores[second][first] = max(float(score), scores[first].get(second, 0))
    blocks = {word: candidates for word in sorted(scores) if (candidates := ranked_candidates(scores[word]))}
    generator = random.Random(SEED)
    rows = []
    for block, (reference, candidates) in enumerate(blocks.items(), 1):
        ranked = list(enumerate(candidates, 1))
        generator.shuffle(ranked)
        rows += [(block, reference, candidate, rank) for rank, candidate in ranked]
    return format_tsv(BLOCK_HEADER, rows)
