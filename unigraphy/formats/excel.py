"""Excel: the rows of every sheet, under that sheet's header."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from functools import partial
from itertools import chain, count, islice
from typing import Any

import openpyxl
import pyarrow as pa
from openpyxl.utils.cell import coordinate_to_tuple
from openpyxl.utils.escape import unescape

from unigraphy.errors import UserError
from unigraphy.formats.batches import HEADER_WITHIN, Options, Row, batches
from unigraphy.formats.columns import as_header, as_obvious_header, roles_of, text_column
from unigraphy.formats.packages import Package
from unigraphy.formats.passages import Document, Passage, Span
from unigraphy.formats.trees import Element, put_keeping_spaces, tag_of
from unigraphy.storage import Location

LAST_ROW = 1 << 20  # as in Excel
KIND = "an Excel workbook"
_ESCAPE = re.compile(r"(_x[0-9A-Fa-f]{4}_)")  # how Excel writes a control character

Cells = tuple[int, list[str]]


def read(file: Location, options: Options) -> Iterator[pa.Table]:
    with _sheets(Package(file, options, KIND)) as sheets:
        headers = [_find_header(sheet, options, file) for sheet in sheets]
        is_named = any(headers) and not options.columns.text.isdigit()
        rows = (_rows(sheet, header, is_named) for sheet, header in zip(sheets, headers, strict=True))
        yield from batches(chain.from_iterable(rows))


def parse(file: Location, options: Options) -> Iterator[Document]:
    """openpyxl would save the book without its charts and pictures, so the cells are changed in its XML."""
    package = Package(file, options, KIND)
    with _sheets(package) as sheets:
        found = {sheet.title: _find_header(sheet, options, file) for sheet in sheets}
        if not any(found.values()):
            widths = {
                sheet.title: max((len(cells) for _, cells in _cells(sheet)), default=0) for sheet in sheets
            }
            found = {title: (0, [*map(str, range(1, width + 1))]) for title, width in widths.items() if width}
    headers = {title: header for title, header in found.items() if header}
    with_text = {title: header for title, header in headers.items() if "text" in roles_of(header[1], options)}
    book = package.main_part()
    shared = next(
        (package.xml(name, is_edited=True).root for name in package.related(book, "sharedStrings").values()),
        None,
    )
    strings = [] if shared is None else shared.findall("{*}si")
    parts, passages = package.related(book, "worksheet"), []
    for entry in package.xml(book).root.iterfind("{*}sheets/{*}sheet"):
        if header := (with_text or headers).get(entry.get("name")):
            part = next(parts[value] for name, value in entry.items() if name.endswith("}id"))
            column = header[1].index(text_column(header[1], file, options)) + 1
            for row, cell in _column(package.xml(part, is_edited=True).root, column):
                if row > header[0]:
                    passages.append(Passage(row, _spans(cell, shared, strings), hyphens=None))
    yield Document(passages, package.content)


def _column(sheet: Element, wanted: int) -> Iterator[tuple[int, Element]]:
    number = 0
    for row in sheet.iterfind("{*}sheetData/{*}row"):
        number, column = int(float(row.get("r", number + 1))), 0
        for cell in row.iterfind("{*}c"):
            column = coordinate_to_tuple(cell.get("r"))[1] if cell.get("r") else column + 1
            if column == wanted and cell.find("{*}f") is None:
                yield number, cell


def _spans(cell: Element, shared: Element, strings: list[Element]) -> list[Span]:
    """Cells with equal text share one string, so a cell that changes gets a copy of its own."""
    value, string = cell.find("{*}v"), cell.find("{*}is")
    if is_shared := cell.get("t") == "s" and value is not None:
        string = deepcopy(strings[int(value.text)])
    elif cell.get("t") == "str" and value is not None:
        return [Span(value.text or "", partial(put_keeping_spaces, value))]

    def put(run: Element, pieces: list[str], at: int, text: str) -> None:
        pieces[at] = text
        put_keeping_spaces(run, "".join(pieces))
        if is_shared and string.getparent() is None:
            value.text = str(len(strings))
            shared.append(string)
            strings.append(string)
            shared.set("uniqueCount", str(len(strings)))

    spans: list[Span] = []
    for run in [] if string is None else string.iter("{*}t"):
        if tag_of(run.getparent()) != "rPh":
            pieces = _ESCAPE.split(run.text or "")
            spans += (
                Span(unescape(piece), None if at % 2 else partial(put, run, pieces, at))
                for at, piece in enumerate(pieces)
            )
    return spans


@contextmanager
def _sheets(package: Package) -> Iterator[list[Any]]:
    """Whatever openpyxl raises for a book's content becomes one message."""
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions
            book = openpyxl.load_workbook(io.BytesIO(package.bytes), read_only=True, data_only=True)
        yield book.worksheets
    except UserError, MemoryError:
        raise
    except Exception as error:
        raise package.damaged from error


def _cells(sheet: Any) -> Iterator[Cells]:
    sheet.reset_dimensions()  # some programs state them wrongly
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        if number > LAST_ROW:
            raise UserError(
                f"the sheet {sheet.title} is past Excel's limit: a sheet has at most {LAST_ROW:,} rows."
            )
        cells = ["" if value is None else _plain(str(value)) for value in values]
        if any(map(str.strip, cells)):
            yield number, cells


def _plain(cell: str) -> str:
    return re.sub("\r\n?", "\n", unescape(cell)).encode(errors="replace").decode() if "_x" in cell else cell


def _find_header(sheet: Any, options: Options, file: Location) -> Cells | None:
    top = list(islice(_cells(sheet), HEADER_WITHIN))
    for number, cells in top:
        if names := as_header(cells, options, f"{file}, sheet {sheet.title}, row {number}"):
            return number, names
    number, cells = next((row for row in top if sum(map(bool, row[1])) > 1), (0, []))
    return (number, names) if (names := as_obvious_header(cells, options)) else None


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
