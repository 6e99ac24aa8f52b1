"""Reading pairs of spellings: words or sentences, with or without a header."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, groupby
from typing import NamedTuple

from unigraphy.errors import UserError
from unigraphy.formats.batches import Options
from unigraphy.formats.conllu import sentences
from unigraphy.formats.flat import FlatText
from unigraphy.formats.rows import SENTENCE, TableRow, as_number, first_column, read_columns
from unigraphy.formats.sniffing import detect
from unigraphy.orthography.learned.units import Unit, units
from unigraphy.progress import log
from unigraphy.storage import Location

ORIGINAL = ("original", "orig", "variant", "variante", "historical", "input", "text", "word", "source")
STANDARD = ("standard", "normalized", "normalised", "estándar", "modern", "corrected", "target", "output")
LONGEST_RUN = 50  # words, in a list that marks no sentences
LONGEST_PAIR = 20_000  # letters


class Passage(NamedTuple):
    units: list[Unit]
    source: str = ""
    variety: str = ""


def read_pairs(file: Location, name: str, original: str | None, standard: str | None) -> list[Passage]:
    """Words that follow each other are taken as running text."""
    pairs = _pairs(file, original, standard)
    sentence = first_column([pairs[0][0]], SENTENCE)
    run = min(len(pairs) // 100 + 1, LONGEST_RUN)  # short enough to fill the folds
    passages = []
    for (source, variety, number), same in groupby(pairs, lambda pair: _belonging(pair[0], sentence)):
        found = [_units(*pair) for pair in same]
        are_sentences = sum(map(len, found)) > 2 * len(found)
        size = len(found) if number else 1 if are_sentences else run
        runs = (found[start : start + size] for start in range(0, len(found), size))
        passages += [Passage(list(chain(*pairs_of_run)), source or name, variety) for pairs_of_run in runs]
    return passages


def _pairs(file: Location, original: str | None, standard: str | None) -> list[tuple[TableRow, list[str]]]:
    if detect(file) == "conllu":
        return _commented(file, original or "text[orig]", standard or "text")
    rows, columns = read_columns(file, (original, ORIGINAL), (standard, STANDARD), ragged=True)
    sides = [[row.cells.pop(name) for name in columns] for row in rows] if columns else _unnamed(rows)
    by_size = defaultdict(list)
    for row, pair in zip(rows, sides, strict=True):
        by_size[sum(map(bool, pair))].append((row, pair))
    if not by_size[2]:
        raise UserError(f"{file} holds no pairs. It needs two columns: the original and the standard form.")
    if lone := by_size[1]:
        log.warning(
            "%s: rows with only one form are left out: %d, from line %d.", file, len(lone), lone[0][0].line
        )
    return by_size[2]


def _commented(file: Location, original: str, standard: str) -> list[tuple[TableRow, list[str]]]:
    """CoNLL has the two spellings in each sentence's comments."""
    pairs = []
    for sentence in sentences(FlatText.read(file, Options())):
        pair = [sentence.comment(name.casefold()) or "" for name in (original, standard)]
        if all(pair):
            row = TableRow(file, sentence.line, {"sent_id": str(sentence.line)})
            pairs.append((row, [unicodedata.normalize("NFC", side) for side in pair]))
    if not pairs:
        raise UserError(
            f"{file} has no sentence with the comments '# {original} =' and '# {standard} ='. "
            "Name others with --original and --standard."
        )
    return pairs


def _unnamed(rows: Sequence[TableRow]) -> list[list[str]]:
    """The cells that hold something, without leading numbers where there are more than two."""
    sides = []
    for row in rows:
        cells = [cell for name, cell in row.cells.items() if cell and name != "sheet"]
        while len(cells) > 2 and as_number(cells[0]) is not None:
            del cells[0]
        if len(cells) > 2:
            raise UserError(
                f"{row.place} has more than two cells. Head two columns 'original' and 'standard', "
                "or name them with --original and --standard."
            )
        sides.append(cells)
    return sides


def _belonging(row: TableRow, sentence: str | None) -> tuple[str, str, str]:
    return (
        row.cells.get("source", ""),
        row.cells.get("variety", "").casefold(),
        row.cells.get(sentence or "", ""),
    )


def _units(row: TableRow, pair: list[str]) -> list[Unit]:
    if max(map(len, pair)) > LONGEST_PAIR:
        raise UserError(f"{row.place} is longer than the limit of {LONGEST_PAIR:,} letters for a pair.")
    return units(*pair)
