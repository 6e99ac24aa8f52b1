"""Reading a file with the reader of its format."""

import unicodedata
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from importlib import import_module
from types import ModuleType
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from unigraphy.errors import UserError
from unigraphy.formats.batches import FAULT, LANGUAGE, LINE, RAW, Options, Row, TooWide, batches
from unigraphy.formats.columns import how_to_name, roles_of, source_headers, wanted_names
from unigraphy.formats.limits import ALWAYS_ALLOWED, MAX_COLUMNS, check_expansion
from unigraphy.formats.passages import Document
from unigraphy.formats.registry import FORMATS
from unigraphy.formats.sniffing import detect
from unigraphy.schemas.profile import Profile
from unigraphy.schemas.sources import Columns, Reading, column_name
from unigraphy.storage import Location


def source_options(source: Reading, profile: Profile | None = None, **others: Any) -> Options:
    """For a file that is read for its text."""
    languages = (profile.name, *profile.languages) if profile else ()
    values = source.model_dump(include={*Reading.model_fields}, exclude_unset=True) | others
    return Options(**values, headers=source_headers(source), is_source=True, languages=languages)


def module_of(format: str) -> ModuleType:
    return import_module(f"unigraphy.formats.{format}")


def read(file: Location, options: Options, format: str | None = None) -> Iterator[pa.Table]:
    """The file's rows in batches, under the columns' own names."""
    module, size = module_of(format or detect(file)), 0
    try:
        for batch in (
            module.read(file, options)
            if hasattr(module, "read")
            else batches(_rows(module.parse(file, options)))
        ):
            size += batch.get_total_buffer_size()
            if size > ALWAYS_ALLOWED:  # a short cell may stand for a long text
                check_expansion(file, file.size(), size)
            yield batch
    except TooWide:
        raise UserError(f"{file} has more than the limit of {MAX_COLUMNS:,} columns.") from None


def _rows(documents: Iterable[Document]) -> Iterator[Row]:
    for passage in (passage for document in documents for passage in document.passages if passage.is_row):
        text, cells = passage.text(), {name: cell for name, cell in passage.cells.items() if cell}
        if text or passage.fault or "translation" in cells:
            yield Row(passage.line, text, {"text": text, **cells}, passage.fault)


def read_source(file: Location, options: Options, format: str | None = None) -> Iterator[pa.Table]:
    """As `read`, with a table's columns named for their roles: text, variety, key and translation."""
    format = format or detect(file)
    found = filter(len, read(file, options, format))
    return _with_roles(found, file, options) if FORMATS[format].is_table else found


def _with_roles(found: Iterable[pa.Table], file: Location, options: Options) -> Iterator[pa.Table]:
    seen: dict[str, None] = {}
    roles: dict[str, str] = {}
    first = None
    for batch in found:
        names = [name for name in batch.column_names if name not in (LINE, FAULT, RAW)]
        seen, first = seen | dict.fromkeys(names), first or batch[:1]
        roles |= {
            role: name for role, name in roles_of(names, options).items() if roles.get(role) not in names
        }
        columns = {role: batch[name] for role, name in roles.items() if name in names}
        # A translation that was only obvious stays under its own name too.
        is_guessed = roles.get("translation") not in (wanted_names(options)["translation"], "traducción")
        taken = {name for role, name in roles.items() if role != "translation" or not is_guessed}
        for name in batch.column_names:
            if name not in taken:
                columns[free_name(name, Columns.model_fields, names)] = batch[name]
        yield pa.table(columns)
    if first and not seen:
        raise UserError(f"no row of {file} can be read; line {first[LINE][0]}: {first[FAULT][0]}.")
    named = [
        "text",
        *sorted(options.columns.model_fields_set),
        *(["translation"] if options.translation else []),
    ]
    for role in named:
        if first and role not in roles:
            raise UserError(f"{lacking(file, wanted_names(options)[role])} {how_to_name(role)}")


def free_name(name: str, reserved: Iterable[str], others: Iterable[str]) -> str:
    """A name for a user's column that is none of ours."""
    free = name
    while free in reserved or (free != name and free in others):
        free = f"original_{free}"
    return free


def read_table(file: Location, options: Options) -> Iterator[pa.Table]:
    """A file that must be a table is taken to be delimited, unless it is another kind of table."""
    format = detect(file)
    if format != "text" and not FORMATS[format].is_table:
        raise UserError(f"{file} is not a table. Save it as CSV or Excel.")
    return read(file, options, "delimited" if format == "text" else format)


def marked_texts(
    file: Location, options: Options, format: str | None = None
) -> Iterator[tuple[list[str], list[str | None]]]:
    """Batches of the rows' texts, with their accents composed, and the language that the file gives each."""
    for batch in read_source(file, options, format):
        for row in batch.filter(batch[FAULT].is_valid()).to_pylist():
            if row[RAW]:  # a blank page holds nothing to lose
                raise UserError(f"{file}, line {row[LINE]}: {row[FAULT]}.")
        if "text" in batch.column_names:
            rows = batch.filter(pc.not_equal(batch["text"], ""))
            marks = rows[LANGUAGE].to_pylist() if LANGUAGE in rows.column_names else []
            yield [unicodedata.normalize("NFC", text) for text in rows["text"].to_pylist()], marks


def read_texts(file: Location) -> list[str]:
    return [text for texts, _ in marked_texts(file, source_options(Reading())) for text in texts]


def lacking(file: Location, column: str) -> str:
    """Say that a table has no such column, and what it has."""
    names = header_of(file)
    nearest = get_close_matches(column_name(column), names, n=1)
    hint = f"Did you mean '{nearest[0]}'?" if nearest else f"Its first row is: {', '.join(names)}."
    return f"{file}: unknown column '{column}'. {hint}"


def header_of(file: Location) -> list[str]:
    """What may be the header of a table in which no wanted name was found, for a message."""
    batch = next(read_table(file, Options(headers=(), keeps_damaged=True)))
    names = [name for name in batch.column_names if name not in (LINE, FAULT, RAW, "sheet")]
    if FORMATS[detect(file)].names_its_columns:
        return names
    first: dict[str, str] = next(
        (
            row
            for row in batch.select(names)[:100].to_pylist()
            if sum(map(bool, row.values())) > len(names) / 2
        ),
        {},
    )
    return [column_name(cell or "")[:40] or number for number, cell in first.items()]
