"""Excel: the rows of every sheet, under that sheet's header."""

import warnings
from collections.abc import Iterator
from itertools import chain, count, islice
from typing import Any

import openpyxl
import pyarrow as pa

from unigraphy.formats.batches import HEADER_WITHIN, Options, Row, as_header, batches
from unigraphy.formats.documents import open_document
from unigraphy.storage import Location

LAST_ROW = 1 << 20  # as in Excel

Cells = tuple[int, list[str]]


def read(file: Location, options: Options) -> Iterator[pa.Table]:
    with open_document(file, "an Excel workbook") as content:
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions
            sheets = openpyxl.load_workbook(content, read_only=True, data_only=True).worksheets
        headers = [_find_header(sheet, options, file) for sheet in sheets]
        rows = (_rows(sheet, header, any(headers)) for sheet, header in zip(sheets, headers, strict=True))
        yield from batches(chain.from_iterable(rows))


def _cells(sheet: Any) -> Iterator[Cells]:
    sheet.reset_dimensions()  # some programs state them wrongly
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        if number > LAST_ROW:
            raise ValueError(f"a sheet has at most {LAST_ROW:,} rows")
        cells = ["" if value is None else str(value) for value in values]
        if any(map(str.strip, cells)):
            yield number, cells


def _find_header(sheet: Any, options: Options, file: Location) -> Cells | None:
    for number, cells in islice(_cells(sheet), HEADER_WITHIN):
        if names := as_header(cells, options, f"{file}, sheet {sheet.title}, row {number}"):
            return number, names
    return None


def _rows(sheet: Any, header: Cells | None, book_has_header: bool) -> Iterator[Row]:
    start, names = header or (0, [])
    for number, cells in _cells(sheet):
        raw = "\t".join(cells)
        if book_has_header and not header:
            yield Row(number, raw, {"sheet": sheet.title}, "its sheet lacks the header")
        elif number > start:
            columns = chain(names, map(str, count(len(names) + 1)))
            padded = chain(cells, [""] * (len(names) - len(cells)))
            named = {
                name: cell for name, cell in zip(columns, padded, strict=False) if cell or not name.isdigit()
            }
            yield Row(number, raw, {"sheet": sheet.title, **named})
