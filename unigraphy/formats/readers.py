"""Reading a file with the reader of its format."""

import unicodedata
from collections.abc import Iterator
from difflib import get_close_matches
from importlib import import_module

import pyarrow as pa

from unigraphy.errors import UserError
from unigraphy.formats.batches import FAULT, LINE, RAW, Options, TooWide
from unigraphy.formats.limits import ALWAYS_ALLOWED, MAX_COLUMNS, check_expansion
from unigraphy.formats.registry import SAVE_AS, format_name, format_of
from unigraphy.schemas.sources import column_name
from unigraphy.storage import Location


def read(file: Location, options: Options, format: str | None = None) -> Iterator[pa.Table]:
    """The file's rows in batches. A file whose name tells no format is read as text."""
    if newer := SAVE_AS.get(file.name.lower().rpartition(".")[2]):
        raise UserError(f"{file} is in a format that unigraphy does not read. Save it as .{newer}.")
    reader, size = import_module(f"unigraphy.formats.{format or format_name(file) or 'text'}"), 0
    try:
        for batch in reader.read(file, options):
            size += batch.get_total_buffer_size()
            if size > ALWAYS_ALLOWED:  # a short cell may stand for a long text
                check_expansion(file, file.size(), size)
            yield batch
    except TooWide:
        raise UserError(f"{file} has more than the limit of {MAX_COLUMNS:,} columns.") from None


def read_table(file: Location, options: Options) -> Iterator[pa.Table]:
    """A file that must be a table is taken to be delimited, unless its name tells another kind."""
    return read(file, options, None if format_of(file).is_table else "delimited")


def read_texts(file: Location) -> list[str]:
    """The text of every row that has one, with its accents composed."""
    texts: list[str] = []
    for batch in read(file, Options()):
        for row in batch.filter(batch[FAULT].is_valid()).to_pylist():
            if row[RAW]:  # a blank page holds nothing to lose
                raise UserError(f"{file}, line {row[LINE]}: {row[FAULT]}.")
        if "text" not in batch.column_names:
            raise UserError(lacking(file, "text"))
        texts += (unicodedata.normalize("NFC", text) for text in batch["text"].to_pylist() if text)
    return texts


def lacking(file: Location, column: str) -> str:
    """Say that a table has no such column, and what it has."""
    names = header_of(file)
    nearest = get_close_matches(column_name(column), names, n=1)
    hint = f"Did you mean '{nearest[0]}'?" if nearest else f"Its first row is: {', '.join(names)}."
    return f"{file}: unknown column '{column}'. {hint}"


def header_of(file: Location) -> list[str]:
    """What may be the header of a table in which no wanted name was found, for a message."""
    batch = next(read_table(file, Options(headers=())))
    names = [name for name in batch.column_names if name not in (LINE, FAULT, RAW, "sheet")]
    if format_of(file).names_its_columns:
        return names
    first: dict[str, str] = next(
        (
            row
            for row in batch.select(names)[:100].to_pylist()
            if sum(map(bool, row.values())) > len(names) / 2
        ),
        {},
    )
    return [column_name(cell)[:40] for cell in first.values() if cell]
