"""The rows of source files, under our own columns' names."""

from collections import deque
from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from unigraphy.errors import UserError
from unigraphy.formats import readers
from unigraphy.formats.batches import FAULT, LINE, RAW, Options
from unigraphy.formats.decoding import BLOCK_BYTES
from unigraphy.formats.paragraphs import split_sentences
from unigraphy.formats.registry import format_of
from unigraphy.pipelines.corpus.plan import InputFile
from unigraphy.schemas.sources import Columns, Reading
from unigraphy.schemas.tables import REMOVED

IN_SPANISH = {"text": "texto", "variety": "variedad", "key": "clave", "translation": "traducción"}
FILE = "FILE"
"""The place of a row's file among those that are read together."""


def read_files(files: Sequence[InputFile]) -> Iterator[pa.Table]:
    """Files that are read in one way. Small ones share a batch. A row with a `reason` is rejected."""
    source, is_table = files[0].source, format_of(files[0].location).is_table
    for run in _runs(files, is_table):
        numbers, tables = zip(*run, strict=True)
        batch = _renamed(pa.concat_tables(tables).combine_chunks(), source.columns if is_table else Columns())
        batch = batch.append_column(FILE, pa.array(np.repeat(numbers, [*map(len, tables)])))
        yield split_sentences(batch) if source.sentences else batch


def _runs(files: Sequence[InputFile], is_table: bool) -> Iterator[list[tuple[int, pa.Table]]]:
    """Never two batches of one file, so that its first is the same whichever files are read with it."""
    run: list[tuple[int, pa.Table]] = []
    size = 0
    for number, batch in ((at, batch) for at, file in enumerate(files) for batch in _read(file, is_table)):
        if run and (size > BLOCK_BYTES or run[-1][0] == number or run[-1][1].schema != batch.schema):
            yield run
            run, size = [], 0
        run.append((number, batch))
        size += batch.get_total_buffer_size()
    if run:
        yield run


def _read(file: InputFile, is_table: bool) -> Iterator[pa.Table]:
    source, text = file.source, file.source.columns.text
    headers = () if text.isdigit() else ((text,), (IN_SPANISH["text"],)) if text == "text" else ((text,),)
    seen: dict[str, None] = {}
    first = None
    options = Options(
        headers=headers, **source.model_dump(include={*Reading.model_fields}, exclude_unset=True)
    )
    for batch in filter(len, readers.read(file.location, options)):
        if is_table:
            wanted = set(source.columns.model_dump().values())
            names = {
                spanish: name
                for name, spanish in IN_SPANISH.items()
                if name in wanted - {*batch.column_names}
            }
            batch = batch.rename_columns(
                [name if name in wanted else names.get(name, name) for name in batch.column_names]
            )
            seen |= dict.fromkeys(name for name in batch.column_names if name not in (LINE, FAULT, RAW))
            first = first or batch[:1]
        yield batch
    if first and not seen:
        raise UserError(f"no row of {file.location} can be read; line {first[LINE][0]}: {first[FAULT][0]}.")
    if first:
        _check_columns(file, list(seen))


def faults_of(files: Sequence[InputFile]) -> Iterator[str]:
    """Why each of the files that cannot be read cannot."""
    for file in files:
        try:
            deque(_read(file, format_of(file.location).is_table), maxlen=0)
        except UserError as error:
            yield str(error)


def _check_columns(file: InputFile, seen: list[str]) -> None:
    columns = file.source.columns
    for role in ("text", *sorted(columns.model_fields_set)):
        if (name := getattr(columns, role)) not in seen:
            raise UserError(
                f"{readers.lacking(file.location, name)} "
                f"Name the {role}'s column by its header or its number: --column, or `columns` in a job."
            )


def _renamed(batch: pa.Table, columns: Columns) -> pa.Table:
    roles = columns.model_dump()
    nothing = pa.nulls(len(batch), pa.string())
    ours = {role: batch[name] if name in batch.column_names else nothing for role, name in roles.items()}
    for role in ("variety", "key", "translation"):
        ours[role] = _blank_as_null(ours[role])
    no_text = pc.if_else(_blank_as_null(ours["text"]).is_null(), "it has no text", nothing)
    ours |= {
        "text": pc.coalesce(batch[RAW], ours["text"]),
        "line": batch[LINE],
        "reason": pc.coalesce(batch[FAULT], no_text),
    }
    for name in batch.column_names:
        if name not in (LINE, FAULT, RAW, *roles.values()):
            free = name
            while free in REMOVED.names or (free != name and free in batch.column_names):
                free = f"original_{free}"
            ours[free] = batch[name]
    return pa.table(ours)


def _blank_as_null(column: pa.Array) -> pa.Array:
    trimmed = pc.utf8_trim_whitespace(column)
    return pc.if_else(pc.equal(trimmed, ""), None, trimmed)
