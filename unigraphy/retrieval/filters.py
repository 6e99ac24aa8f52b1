"""Choosing rows by their columns, and words by their labels."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from fnmatch import fnmatchcase
from typing import Any, Self, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from unigraphy.errors import UserError, unknown
from unigraphy.pipelines.corpus.stored import Corpus
from unigraphy.retrieval.translations import without_accents
from unigraphy.schemas.sources import column_name

Where: TypeAlias = Mapping[str, Any] | Collection[str]
"""A value, or a list of them, for each column; or strings of the form `COLUMN=VALUE`."""

WORD_COLUMNS = ("word_tags", "word_languages")
"""They hold a label for each word and sign."""
MOST_OFFERED = 30  # values, in the message about one that no row has

_NUMBER = r"-?\d+(?:\.\d+)?"
_RANGE = re.compile(rf"({_NUMBER})?\s*\.\.\s*({_NUMBER})?")
_YEAR_OR_NUMBER = re.compile(r"^-?\d+(?:[.,]\d+)?$|(?<!\d)\d{4}(?!\d)")  # the whole cell, or its first year


@dataclass(frozen=True)
class Filters:
    """A row must have one of the wanted values in every column that is named."""

    rows: dict[str, list[str]]
    words: dict[str, list[str]]
    """The wanted labels, for the columns that label words."""

    @classmethod
    def of(cls, corpus: Corpus, where: Where, **named: Collection[str]) -> Self:
        """A column or a value that the corpus does not have is refused, as a likely slip."""
        wanted: dict[str, list[str]] = {}
        for name, values in [*_conditions(where), *named.items()]:
            if listed := _listed(values):
                wanted.setdefault(_column(corpus, name), []).extend(listed)
        for column, values in wanted.items():
            _check(corpus, column, values)
        labels = {column: wanted.pop(column) for column in WORD_COLUMNS if column in wanted}
        return cls(wanted, labels)

    @property
    def columns(self) -> list[str]:
        return [*self.rows, *self.words]

    def chosen(self, table: pa.Table) -> np.ndarray:
        """Which rows pass. Of a wanted label, it is enough here that some word has it."""
        passes = np.ones(len(table), bool)
        for column, wanted in (self.rows | self.words).items():
            cells = table[column].combine_chunks()
            if column in self.words:
                fits = _fitting(cells.flatten(), " ".join(wanted).split())
                passes &= np.isin(np.arange(len(table)), pc.list_parent_indices(cells).filter(fits))
            else:
                passes &= _fitting(cells, wanted)
        return passes

    def allow(self, column: str, labels: Sequence[str]) -> bool:
        """Whether a hit's words have wanted labels: a value lists one for each word, or one for any."""
        return any(
            any(_fits(label, wanted[0]) for label in labels)
            if len(wanted) == 1
            else len(wanted) == len(labels) and all(map(_fits, labels, wanted))
            for wanted in map(str.split, self.words[column])
        )


def _column(corpus: Corpus, name: str) -> str:
    columns = corpus.columns
    found = [column for column in columns if column == column_name(name)] or [
        column for column in columns if _plain(column) == _plain(name)
    ]
    if not found:
        raise UserError(unknown("column", name, columns))
    return found[0]


def _conditions(where: Where) -> Iterable[tuple[str, Any]]:
    if isinstance(where, Mapping):
        return where.items()
    conditions = [condition.partition("=") for condition in _listed(where)]
    if faulty := [column for column, sign, _ in conditions if not sign]:
        raise UserError(f"a filter is COLUMN=VALUE, such as year=1550..1600, not '{faulty[0]}'.")
    return [(column, value) for column, _, value in conditions]


def _listed(values: Any) -> list[str]:
    if isinstance(values, range) and values and values.step == 1:
        return [f"{values[0]}..{values[-1]}"]
    is_one = isinstance(values, str) or not isinstance(values, Iterable)
    return ["" if value is None else str(value) for value in ([values] if is_one else values)]


def _check(corpus: Corpus, column: str, wanted: Sequence[str]) -> None:
    present: set[str] = set()
    for part in (*corpus.parts("kept"), *corpus.parts("removed")):
        cells = corpus.read(part, [column])[column].combine_chunks()
        cells = cells.flatten() if column in WORD_COLUMNS else cells
        present.update(cells.cast(pa.string()).drop_null().unique().to_pylist())
    kind = {"word_tags": "tag", "word_languages": "word's language"}.get(column, column)
    if column == "word_tags" and not present:
        raise UserError("this corpus has no tags. Build it with --tagger.")
    names = set(map(_plain, present))
    for value in " ".join(wanted).split() if column in WORD_COLUMNS else wanted:
        if value.strip() and _is_literal(value) and _plain(value) not in names:
            nearest = get_close_matches(value, present, MOST_OFFERED, cutoff=0) if present else []
            raise UserError(unknown(kind, value, sorted(nearest)))


def _fitting(cells: pa.Array, wanted: Sequence[str]) -> np.ndarray:
    encoded = cells.cast(pa.string()).fill_null("").dictionary_encode()
    fits = [any(_fits(cell, value) for value in wanted) for cell in encoded.dictionary.to_pylist()]
    return np.array(fits, bool)[encoded.indices.to_numpy()]


def _fits(cell: str, wanted: str) -> bool:
    if limits := _RANGE.fullmatch(wanted.strip()):
        number = _YEAR_OR_NUMBER.search(cell.strip())
        low, high = float(limits[1] or "-inf"), float(limits[2] or "inf")
        return number is not None and low <= float(number[0].replace(",", ".")) <= high
    return fnmatchcase(_plain(cell), _plain(wanted).replace("[", "[[]").replace("?", "[?]"))


def _is_literal(value: str) -> bool:
    return "*" not in value and not _RANGE.fullmatch(value.strip())


def _plain(value: str) -> str:
    return without_accents(column_name(value))
