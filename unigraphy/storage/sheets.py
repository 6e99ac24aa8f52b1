"""Tables for spreadsheet programs, in which users' text must not become a formula."""

import csv
import io
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import TextIO

from unigraphy.errors import UserError
from unigraphy.storage.location import Location

SHADES = "#FFFFFF", "#EEF3F2"
MOST_ROWS = 1_048_574  # in Excel, below a title and a header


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
    from xlsxwriter import Workbook

    rows = [(row, SHADES[number % 2]) for number, group in enumerate(groups) for row in group]
    if len(rows) > MOST_ROWS:
        raise UserError(f"Excel holds {MOST_ROWS:,} rows, not {len(rows):,}. Write a .csv.")
    with Workbook(content := io.BytesIO(), {"constant_memory": True}) as book:
        sheet, bold = book.add_worksheet(), book.add_format({"bold": True})
        styles = {
            shade: book.add_format({"text_wrap": True, "valign": "top", "bg_color": shade})
            for shade in SHADES
        }
        sheet.freeze_panes(2, 0)
        for at, column in enumerate(zip_longest(header, *(row for row, _ in rows[:1000]))):
            sheet.set_column(at, at, min(60, 4 + max(len(str(value)) for value in column)))
        sheet.write_string(0, 0, title)
        for number, (row, shade) in enumerate([(header, ""), *rows], 1):
            for at, (value, _) in enumerate(zip_longest(row, header)):
                # `write` would take some texts for formulas or links.
                write = sheet.write_string if value and isinstance(value, str) else sheet.write
                write(number, at, value, styles.get(shade, bold))
    file.write_bytes(content.getvalue())


def _as_text(cell: object) -> object:
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if is_formula else cell
