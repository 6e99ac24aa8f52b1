"""Write word_entries.txt and sentence_rows.txt from the benchmarks in a data folder."""

import argparse
from itertools import groupby
from pathlib import Path

import sentences
import words
from sources import DICTIONARY, MEN
from tables import read_tsv, write_numbers

WORDS_COMMENT = """\
Each line has the number of an English word in the sorted vocabulary of MEN (Bruni et al.), then the number
of its translation among the entries of nahuatl_kaikki_unified.json (Wiktionary's editors, CC BY-SA 3.0).
Numbers count from 1. Made by scripts/data/row_numbers.py."""
SENTENCES_COMMENT = """\
Row numbers, from 1, in the Axolotl corpus of elotl 0.1.1 (Gutierrez-Vasques, Sierra and Pompa).
Each line has a reference, then its candidates in shuffled order. Made by scripts/data/row_numbers.py."""


def word_entries(pairs: Path, men: Path, dictionary: Path) -> list[tuple[int, int]]:
    ratings, entries = read_tsv(men), words.read_entries(dictionary)
    vocabulary, glosses = words.english_vocabulary(ratings), dict(entries)
    headwords = list(glosses)
    # The Nahuatl pairs are in MEN's order, so one pass over MEN finds the English pair behind each.
    remaining = iter(ratings)
    nahuatl = {}
    for first, second, score in read_tsv(pairs)[1:]:
        rated = next(
            row
            for row in remaining
            if row[0] in glosses[first] and row[1] in glosses[second] and row[2] == score
        )
        nahuatl |= {rated[0]: first, rated[1]: second}
    return sorted((vocabulary.index(english), headwords.index(word)) for english, word in nahuatl.items())


def sentence_rows(benchmark: Path) -> list[list[int]]:
    _, nahuatl = sentences.read_axolotl()
    blocks = groupby(read_tsv(benchmark)[1:], key=lambda row: row[:2])
    return [
        [nahuatl.index(reference), *(nahuatl.index(candidate) for _, _, candidate, _ in rows)]
        for (_, reference), rows in blocks
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path, help="the folder that holds the clones, under their usual names")
    parser.add_argument("data", type=Path, help="the data folder to read")
    options = parser.parse_args()
    benchmarks = options.data / "benchmarks"
    men, dictionary = MEN.location(options.clones), DICTIONARY.location(options.clones)
    entries = word_entries(benchmarks / "nah-word-pairs.tsv", men, dictionary)
    write_numbers(words.CHOSEN_ENTRIES, WORDS_COMMENT, entries)
    write_numbers(sentences.CHOSEN_ROWS, SENTENCES_COMMENT, sentence_rows(benchmarks / "nah-sentences.tsv"))


if __name__ == "__main__":
    main()
