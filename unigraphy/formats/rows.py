"""Tables that are read whole, such as benchmarks and pair lists. No row of one is ever dropped."""

import math
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import product

from unigraphy.errors import UserError
from unigraphy.formats import readers
from unigraphy.formats.batches import FAULT, LINE, RAW, Options
from unigraphy.schemas.sources import column_name
from unigraphy.storage import Location

MAX_ROWS = 5_000_000
SENTENCE = ("sentence", "# of sentence", "sentence #", "sentid", "sent_id", "sentence_id", "oración")


@dataclass(slots=True)
class TableRow:
    file: Location
    line: int
    cells: dict[str, str]

    @property
    def place(self) -> str:
        return f"{self.file}, line {self.line}"

    def __getitem__(self, column: str) -> str:
        if not self.cells.get(column):
            raise UserError(f"{self.place}: '{column}' is empty.")
        return self.cells[column]

    def number(self, column: str) -> float:
        if (value := as_number(self[column])) is None:
            raise UserError(f"{self.place}: '{column}' must be a number, not '{self[column]}'.")
        return value


def read_rows(file: Location, headers: Iterable[tuple[str, ...]], ragged: bool = False) -> list[TableRow]:
    """Under the first row that has all the names of one of `headers`, or else in numbered columns."""
    rows: list[TableRow] = []
    for batch in readers.read_table(file, Options(headers=tuple(headers), ragged=ragged)):
        if len(rows) + len(batch) > MAX_ROWS:
            raise UserError(f"{file} has more than the limit of {MAX_ROWS:,} rows.")
        columns = batch.drop_columns(RAW).to_pydict()
        lines, faults = columns.pop(LINE), columns.pop(FAULT)
        for line, fault in zip(lines, faults, strict=True):
            if fault:
                raise UserError(f"{file}, line {line}: {fault}.")
        tidy = (
            [unicodedata.normalize("NFC", cell or "").strip() for cell in column]
            for column in columns.values()
        )
        rows += (
            TableRow(file, line, dict(zip(columns, cells, strict=True)))
            for line, *cells in zip(lines, *tidy, strict=True)
        )
    return rows


def read_columns(
    file: Location, *roles: tuple[str | None, Sequence[str]], ragged: bool = False
) -> tuple[list[TableRow], list[str]]:
    """The rows, and a column for each role: the one that the user named, or else one of its usual names.

    A table without such a header gives no columns.
    """
    names = [[column_name(named)] if named else usual for named, usual in roles]
    rows = read_rows(file, product(*names), ragged)
    columns = [found for synonyms in names if (found := first_column(rows, synonyms))]
    if len(columns) == len(roles):
        return rows, columns
    if rows and any(named for named, _ in roles):
        header = readers.header_of(file)
        absent = next((synonyms[0] for synonyms in names if not set(synonyms) & set(header)), names[0][0])
        raise UserError(readers.lacking(file, absent))
    return rows, []


def first_column(rows: Sequence[TableRow], names: Iterable[str]) -> str | None:
    """The first of these names that the table has."""
    return next((name for name in names if rows and name in rows[0].cells), None)


def as_number(text: str) -> float | None:
    try:
        value = float(text.replace(",", "."))
    except ValueError:
        return None
    return value if math.isfinite(value) else None
