"""Translations that stand in a file of their own: joined by key, or else line for line."""

from collections.abc import Iterator, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from unigraphy.errors import UserError
from unigraphy.formats.batches import FAULT, LINE, Options, numbered_lines
from unigraphy.formats.readers import read_source, source_options
from unigraphy.formats.sniffing import detect
from unigraphy.schemas.sources import Reading
from unigraphy.storage import Location


def with_translations(file: Location, others: Sequence[Location], options: Options) -> Iterator[pa.Table]:
    """The batches of `file`, with a `translation` from the `others`, which are held in memory."""
    options = options.model_copy(update={"by_line": True})
    translations = pa.concat_tables([_texts(other, options) for other in others])
    rows, has_keys = 0, False
    by_line = not options.wrapped and {detect(file), detect(others[0])} == {"text"}
    if by_line and len(others) == 1 and not are_aligned(file, others[0], options):
        raise _unequal(file, _lines(file, options)[1], others[0], _lines(others[0], options)[1], "lines")
    is_keyed = translations["key"].null_count < len(translations)
    for batch in read_source(file, options):
        if is_keyed and "key" in batch.column_names:
            has_keys, keys = True, pc.utf8_trim_whitespace(batch["key"])
            found = translations["text"].take(pc.index_in(keys, translations["key"], skip_nulls=True))
        elif len(others) > 1:
            raise UserError(f"{file} has no keys, and no translation has its name. Name one file for it.")
        elif by_line:
            found = translations["text"].take(pc.index_in(batch[LINE], translations[LINE]))
        else:
            found = translations["text"][rows : rows + len(batch)]
        rows += len(batch)
        if len(found) == len(batch):
            if "translation" in batch.column_names:
                batch = batch.drop_columns("translation")
            yield batch.append_column("translation", found)
    if not has_keys and not by_line and rows != len(translations):
        raise _unequal(file, rows, others[0], len(translations), "rows")


def are_aligned(file: Location, other: Location, options: Options | None = None) -> bool:
    """Whether two text files have as many lines, with or without the blank ones at their ends."""
    counts = (_lines(one, options or Options(keeps_damaged=True)) for one in (file, other))
    return any(first == second for first, second in zip(*counts, strict=True))


def _lines(file: Location, options: Options) -> tuple[int, int]:
    """How many there are, and the number of the last that is not blank."""
    number = filled = 0
    for number, line in numbered_lines(file, options):
        filled = number if line.strip() else filled
    return number, filled


def _texts(file: Location, options: Options) -> pa.Table:
    reading = Reading(encoding=options.encoding, wrapped=options.wrapped)
    parts = [
        pa.table(
            {
                "text": pa.array([], pa.string()),
                "key": pa.array([], pa.string()),
                LINE: pa.array([], pa.int64()),
            }
        )
    ]
    for batch in read_source(file, source_options(reading, keeps_damaged=True, by_line=True)):
        nothing = pa.nulls(len(batch), pa.string())
        text, key = (batch[name] if name in batch.column_names else nothing for name in ("text", "key"))
        key = pc.utf8_trim_whitespace(key)
        text, key = pc.if_else(batch[FAULT].is_null(), text, None), pc.if_else(pc.equal(key, ""), None, key)
        parts.append(pa.table({"text": text, "key": key, LINE: batch[LINE]}))
    return pa.concat_tables(parts).combine_chunks()


def _unequal(file: Location, size: int, other: Location, other_size: int, unit: str) -> UserError:
    return UserError(
        f"{file} has {size:,} {unit}, but its translation {other} has {other_size:,}. "
        "They must match line for line, or both have keys."
    )
