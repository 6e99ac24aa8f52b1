"""CSV and TSV. The header tells the separator, whatever the file's name says."""

import re
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from functools import partial
from importlib.util import find_spec, module_from_spec
from itertools import accumulate, chain, islice
from typing import Any

import pyarrow as pa

from unigraphy.errors import UserError
from unigraphy.formats.batches import (
    HEADER_WITHIN,
    Options,
    Row,
    batches,
    distinct_names,
    numbered_lines,
)
from unigraphy.formats.columns import as_header, as_obvious_header, text_column
from unigraphy.formats.flat import FlatText
from unigraphy.formats.limits import MAX_LINE
from unigraphy.formats.passages import Document, Passage, Span
from unigraphy.storage import Location

SEPARATORS = "\t;,|"
NO_SEPARATOR = "\x1f"  # for a table of one column, where a comma is only a comma
MAX_CELL_LINES = 2_000  # an opening quote that is never closed must not swallow the file
_OPENING_QUOTE = re.compile(' *"')
_GUARD = re.compile(r"^'(?=\s*[=+\-@])")  # as a sheet of ours keeps a cell from being taken for a formula

Line = tuple[int, str]


def _private_csv() -> Any:
    """A second instance of Python's parser, so that raising its limit on a cell changes nobody else's."""
    spec: Any = find_spec("_csv")
    parser = module_from_spec(spec)
    spec.loader.exec_module(parser)
    parser.field_size_limit(MAX_LINE)
    return parser


csv = _private_csv()


def read(file: Location, options: Options) -> Iterator[pa.Table]:
    _, _, rows = _table(numbered_lines(file, options), file, options)
    return batches(map(_unguarded, rows))


def parse(file: Location, options: Options) -> Iterator[Document]:
    source = FlatText.read(file, options)
    lines = source.text.split("\n")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    separator, names, rows = _table(enumerate(lines, 1), file, options)
    column = text_column(names, file, options)

    def passage(row: Row) -> Passage:
        if row.fault:
            raise UserError(f"{file}, line {row.line}: {row.fault}.")
        return Passage(row.line, _cell(source, starts[row.line - 1], row, column, separator), hyphens=None)

    yield Document(map(passage, rows), source.content)


def _table(lines: Iterator[Line], file: Location, options: Options) -> tuple[str, list[str], Iterator[Row]]:
    top = list(islice(lines, HEADER_WITHIN))
    separator, names, start = _find_header(file, top, options) or _number_columns(top, options)
    return separator, names, _rows(chain(top[start:], lines), separator, names, options.ragged and not start)


def _unguarded(row: Row) -> Row:
    if "'" in row.raw:
        row.cells = {name: cell and _GUARD.sub("", cell) for name, cell in row.cells.items()}
    return row


def _cell(source: FlatText, start: int, row: Row, column: str, separator: str) -> list[Span]:
    """Where a cell of the record at `start` is written, with any quotes around it."""
    for name, cell in row.cells.items():
        quoted = _quoted(cell or "")
        opening = _OPENING_QUOTE.match(source.text, start)
        written = quoted if opening and source.text.startswith(quoted, opening.end() - 1) else cell or ""
        start = source.text.find(written, start)
        if name == column:
            escape = _quoted if written == quoted else partial(_quoted_if_needed, separator)
            return [source.span(start, start + len(written), escape)._replace(text=cell or "")]
        start += len(written) + 1
    return []


def _quoted(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"'


def _quoted_if_needed(separator: str, cell: str) -> str:
    return _quoted(cell) if separator in cell else cell


def _cells(text: str, separator: str) -> list[str]:
    return next(csv.reader([text], delimiter=separator, skipinitialspace=True), [])


def _find_header(file: Location, top: Sequence[Line], options: Options) -> tuple[str, list[str], int] | None:
    for number, text in top:
        for separator in SEPARATORS:
            if names := as_header(_cells(text, separator), options, f"{file}, line {number}"):
                return separator if len(names) > 1 else NO_SEPARATOR, names, number
    return None


def _number_columns(top: Sequence[Line], options: Options) -> tuple[str, list[str], int]:
    """Without a named header, take the separator that cuts the most lines into one number of cells."""
    shapes = Counter((mark, len(_cells(text, mark))) for mark in SEPARATORS for _, text in top)
    separator, width = max(
        (shape for shape in shapes if shape[1] > 1), key=shapes.__getitem__, default=(NO_SEPARATOR, 1)
    )
    for number, text in top:
        if sum(map(bool, cells := _cells(text, separator))) > 1:
            if names := as_obvious_header(cells, options):
                return separator, names, number
            break
    return separator, distinct_names([""] * width), 0


def _rows(lines: Iterator[Line], separator: str, names: list[str], is_ragged: bool) -> Iterator[Row]:
    unread: deque[Line] = deque()

    def next_line() -> Line | None:
        return unread.popleft() if unread else next(lines, None)

    def quoted(first: str) -> list[str] | None:
        """The record that starts with `first`. If its quotes are broken, later lines are read again."""
        taken: list[Line] = []

        def record() -> Iterator[str]:
            yield first + "\n"
            while len(taken) < MAX_CELL_LINES and (line := next_line()):
                taken.append(line)
                yield line[1] + "\n"

        try:
            cells = next(csv.reader(record(), delimiter=separator, skipinitialspace=True, strict=True))
            # Two stray quotes in a TSV look like one cell that holds the rows between them.
            if not (taken and any("\t" in cell for cell in cells) and separator == "\t"):
                return cells
        except csv.Error:
            pass
        unread.extendleft(reversed(taken))
        return None

    while line := next_line():
        number, text = line
        cells = quoted(text) if '"' in text else text.split(separator)
        if cells is None:
            if separator == ",":
                yield Row(number, text, {}, "its quotes do not close")
                continue
            cells = text.split(separator)  # with other separators, a stray quote is part of the text
        if is_ragged and len(cells) > len(names):
            names = distinct_names([""] * len(cells))
        if len(cells) > len(names) and "".join(cells[len(names) :]).strip():
            yield Row(number, text, {}, f"{len(cells)} cells in a table of {len(names)} columns")
        elif any(map(str.strip, cells)):
            yield Row(number, text, dict(zip(names, cells, strict=False)))
