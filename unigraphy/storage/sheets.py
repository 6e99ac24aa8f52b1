"""Tables for spreadsheet programs, in which users' text must not become a formula."""

import csv
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import TextIO

from unigraphy.storage.location import Location


def write_csv(rows: Iterable[Sequence[object]], stream: TextIO, separator: str = ",") -> None:
    csv.writer(stream, delimiter=separator, lineterminator="\n").writerows(map(_as_text, row) for row in rows)


def save_csv(rows: Iterable[Sequence[object]], file: Location) -> None:
    """Write CSV or TSV, with the byte-order mark by which Excel knows UTF-8."""
    with file.create() as draft, draft.open("w", encoding="utf-8-sig", newline="") as stream:
        write_csv(rows, stream, "\t" if file.name.lower().endswith(".tsv") else ",")


def save_workbook(
    title: str, header: Sequence[str], groups: Iterable[Iterable[Sequence[object]]], file: Location
) -> None:
    """A sheet to be filled in, with every other group of rows shaded."""
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell
    from openpyxl.styles import Alignment, Font, NamedStyle, PatternFill
    from openpyxl.utils import get_column_letter

    book, wrapped = Workbook(write_only=True), Alignment(wrap_text=True, vertical="top")
    book.add_named_style(NamedStyle("head", font=Font(bold=True)))
    for name, colour in {"plain": "FFFFFF", "shaded": "EEF3F2"}.items():
        book.add_named_style(NamedStyle(name, alignment=wrapped, fill=PatternFill("solid", fgColor=colour)))
    rows = [
        (row, "shaded" if number % 2 else "plain") for number, group in enumerate(groups) for row in group
    ]
    sheet = book.create_sheet()
    sheet.freeze_panes = "A3"
    for number, column in enumerate(zip_longest(header, *(row for row, _ in rows[:1000])), 1):
        sheet.column_dimensions[get_column_letter(number)].width = min(
            60, 4 + max(len(str(value)) for value in column)
        )

    def cell(value: object, style: str) -> object:
        written = WriteOnlyCell(sheet, None if isinstance(value, str) else value)
        if isinstance(value, str):
            written.value, written.data_type = ILLEGAL_CHARACTERS_RE.sub(" ", value), "s"
        written.style = style
        return written

    sheet.append([title])
    for row, style in [(header, "head"), *rows]:
        sheet.append([cell(value, style) for value, _ in zip_longest(row, header)])
    with file.create() as draft:
        book.save(draft)


def _as_text(cell: object) -> object:
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if is_formula else cell
