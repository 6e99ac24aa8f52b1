"""What every reader takes and gives.

A batch is an Arrow table of text columns, named in lower case, and our own in upper case: `LINE`, and
`FAULT`, which says why a row could not be read. Such a row has its content in `RAW`. `LANGUAGE` is the
language that the file itself states for a row.
"""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from unigraphy.errors import UserError
from unigraphy.formats.decoding import BLOCK_BYTES, open_bytes, text_blocks
from unigraphy.formats.limits import MAX_COLUMNS
from unigraphy.schemas.sources import Reading, column_name
from unigraphy.storage import Location

LINE, FAULT, RAW, LANGUAGE = "LINE", "FAULT", "RAW", "LANGUAGE"
HEADER_WITHIN = 100  # rows


class Options(Reading):
    """The user's options for a source, and what the caller expects of a table."""

    headers: tuple[tuple[str, ...], ...] = (("text",),)
    """A table's header is the first row with all the names of one of these. Else columns are numbered."""
    ragged: bool = False
    """Whether rows without a header may have any number of cells."""
    is_source: bool = False
    """Whether the file is read for its text, so that a header may be told by the languages that it names."""
    languages: tuple[str, ...] = ()
    """The names and codes of the text's language."""
    keeps_damaged: bool = False
    """Whether a byte that is no letter costs only its row. Otherwise the file is refused."""
    by_line: bool = False
    """Whether the file is aligned with another, so that no lines may be joined."""
    is_edited: bool = False
    """Whether the document will be saved."""
    depth: int = 0
    """How many archives the file is in."""


@dataclass(slots=True)
class Row:
    """A row that is read, or, with a fault, the content that could not be."""

    line: int
    raw: str
    cells: dict[str, str | None]
    fault: str | None = None


class TooWide(UserError):
    """More columns than the limit."""


def numbered_lines(file: Location, options: Options) -> Iterator[tuple[int, str]]:
    number = 1
    with open_bytes(file) as stream:
        for block in text_blocks(stream, file, options.encoding, options.keeps_damaged):
            lines = block.removesuffix("\n").split("\n")
            yield from enumerate(lines, number)
            number += len(lines)


def batches(rows: Iterable[Row]) -> Iterator[pa.Table]:
    gathered, size = [], 0
    for row in rows:
        gathered.append(row)
        size += len(row.raw) + 50
        if size >= BLOCK_BYTES:
            yield _batch(gathered)
            gathered, size = [], 0
    if gathered:
        yield _batch(gathered)


def _batch(rows: Sequence[Row]) -> pa.Table:
    names = dict.fromkeys(name for row in rows for name in row.cells)
    if len(names) > MAX_COLUMNS:
        raise TooWide
    columns = {name: [row.cells.get(name) for row in rows] for name in names}
    columns[FAULT] = [row.fault for row in rows]
    columns[RAW] = [row.raw if row.fault else None for row in rows]
    table = pa.table({name: pa.array(cells, pa.string()) for name, cells in columns.items()})
    return table.append_column(LINE, pa.array([row.line for row in rows], pa.int64()))


def whole_batch(columns: dict[str, pa.Array], lines: pa.Array) -> pa.Table:
    """A batch in which every row could be read."""
    nothing = pa.nulls(len(lines), pa.string())
    return pa.table({**columns, FAULT: nothing, RAW: nothing, LINE: lines})


def distinct_names(headers: Iterable[str]) -> list[str]:
    """Column names in one form. A blank one becomes its number, and a repeated one gains it."""
    names: dict[str, None] = {}
    for number, header in enumerate(headers, 1):
        if number > MAX_COLUMNS and header:
            raise TooWide
        name = column_name(header) or str(number)
        while name in names:
            name = f"{name}_{number}"
        names[name] = None
    return list(names)


def as_text(value: Any) -> str | None:
    """Numbers, lists and objects are kept, as JSON."""
    if value is None or isinstance(value, str):
        return value
    return json.dumps(value, ensure_ascii=False, default=str)
