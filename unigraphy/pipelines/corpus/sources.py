"""The rows of source files, under our own columns' names."""

from collections import deque
from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from unigraphy.errors import UserError
from unigraphy.formats import readers
from unigraphy.formats.batches import FAULT, LANGUAGE, LINE, RAW, batches
from unigraphy.formats.decoding import BLOCK_BYTES, DAMAGED
from unigraphy.formats.paragraphs import split_sentences
from unigraphy.formats.parallel import with_translations
from unigraphy.pipelines.corpus.plan import InputFile
from unigraphy.schemas.sources import Columns
from unigraphy.schemas.tables import REMOVED

FILE = "FILE"
"""The place of a row's file among those that are read together."""


def read_files(files: Sequence[InputFile]) -> Iterator[pa.Table]:
    """Files that are read in one way. Small ones share a batch. A row with a `reason` is rejected."""
    for run in _runs(files):
        numbers, tables = zip(*run, strict=True)
        batch = _as_stored(pa.concat_tables(tables).combine_chunks())
        batch = batch.append_column(FILE, pa.array(np.repeat(numbers, [*map(len, tables)])))
        yield split_sentences(batch) if files[0].source.sentences else batch


def _runs(files: Sequence[InputFile]) -> Iterator[list[tuple[int, pa.Table]]]:
    """Never two batches of one file, so that its first is the same whichever files are read with it."""
    run: list[tuple[int, pa.Table]] = []
    size = 0
    for number, batch in ((at, batch) for at, file in enumerate(files) for batch in _read(file)):
        if run and (size > BLOCK_BYTES or run[-1][0] == number or run[-1][1].schema != batch.schema):
            yield run
            run, size = [], 0
        run.append((number, batch))
        size += batch.get_total_buffer_size()
    if run:
        yield run


def _read(file: InputFile) -> Iterator[pa.Table]:
    if recognizer := file.models.folders.get("recognizer"):
        from unigraphy.pipelines.corpus.transcribing import transcript_rows

        return batches(transcript_rows(file.location, recognizer, file.models.key))
    if file.translations:
        return with_translations(file.location, list(file.translations), file.options)
    return readers.read_source(file.location, file.options)


def faults_of(files: Sequence[InputFile]) -> Iterator[str]:
    """Why each of the files that cannot be read cannot."""
    for file in files:
        try:
            deque(_read(file), maxlen=0)
        except UserError as error:
            yield str(error)


def _as_stored(batch: pa.Table) -> pa.Table:
    nothing, names = pa.nulls(len(batch), pa.string()), batch.column_names
    ours = {role: batch[role] if role in names else nothing for role in Columns.model_fields}
    for role in ("variety", "key", "translation"):
        ours[role] = _blank_as_null(ours[role])
    no_text = pc.if_else(_blank_as_null(ours["text"]).is_null(), "it has no text", nothing)
    ours |= {
        "text": pc.coalesce(batch[RAW], ours["text"]),
        "line": batch[LINE],
        "reason": pc.coalesce(batch[FAULT], no_text, _damage(ours["text"]), _damage(ours["translation"])),
    }
    for name in names:
        if name == LANGUAGE:
            ours["language"] = batch[name]
        elif name not in (LINE, FAULT, RAW, *Columns.model_fields):
            ours[readers.free_name(name, [*REMOVED.names, "language"], names)] = batch[name]
    return pa.table(ours)


def _damage(column: pa.Array) -> pa.Array:
    reason = f"it has a byte that is no letter in the file's encoding, shown as {DAMAGED}"
    return pc.if_else(pc.match_substring_regex(column, DAMAGED), reason, pa.scalar(None, pa.string()))


def _blank_as_null(column: pa.Array) -> pa.Array:
    trimmed = pc.utf8_trim_whitespace(column)
    return pc.if_else(pc.equal(trimmed, ""), None, trimmed)
