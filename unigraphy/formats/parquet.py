"""Parquet. A row's number stands for its line."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from unigraphy.errors import UserError
from unigraphy.formats.batches import Options, as_text, distinct_names, whole_batch
from unigraphy.formats.columns import text_column
from unigraphy.formats.decoding import BLOCK_BYTES, open_bytes, read_bytes
from unigraphy.formats.limits import MAX_DOCUMENT, check_expansion
from unigraphy.formats.passages import Document, Passage, Span
from unigraphy.storage import Location


def read(file: Location, options: Options) -> Iterator[pa.Table]:
    with ExitStack() as stack:
        stream = stack.enter_context(open_bytes(file))
        if not file.name.lower().endswith(".parquet"):  # the index is at the end, so unpack it first
            packed, stream = stream, stack.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(packed, stream)
        try:
            leaves = pq.read_metadata(stream).schema
            flat = [leaf.path for leaf in leaves if leaf.path == leaf.name]  # not inside a list or a struct
            table = pq.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False, read_dictionary=flat)
            fields = dict(zip(distinct_names(table.schema_arrow.names), table.schema_arrow, strict=True))
            if (
                options.is_source
                and (text := fields.get(options.columns.text))
                and pa.types.is_nested(text.type)
            ):
                raise UserError(f"{file}: its '{text.name}' is a list or an object, and not text.")
            yield from _batches(table, file)
        except pa.ArrowException, OSError:
            raise UserError(
                f"{file} cannot be read as Parquet: it is damaged, or is something else."
            ) from None


def parse(file: Location, options: Options) -> Iterator[Document]:
    """The whole table is held in memory."""
    batches = list(read(file, options))  # which checks it against the limits
    table = pq.read_table(pa.py_buffer(read_bytes(file, MAX_DOCUMENT)))
    names = distinct_names(table.column_names)
    column = text_column(names, file, options)
    texts = [text for batch in batches for text in batch[column].to_pylist()]

    def content() -> bytes:
        field, saved = table.field(at := names.index(column)), pa.BufferOutputStream()
        pq.write_table(table.set_column(at, field, pa.array(texts, pa.string()).cast(field.type)), saved)
        return saved.getvalue().to_pybytes()

    spans = ((at, Span(text, partial(texts.__setitem__, at))) for at, text in enumerate(texts) if text)
    yield Document([Passage(at + 1, [span], hyphens=None) for at, span in spans], content)


def _batches(table: pq.ParquetFile, file: Location) -> Iterator[pa.Table]:
    metadata = table.metadata
    size = sum(metadata.row_group(group).total_byte_size for group in range(metadata.num_row_groups))
    check_expansion(file, file.size(), max(size, metadata.num_rows))
    rows = min(max(1, BLOCK_BYTES * metadata.num_rows // (size + 1)), 16_384)
    names, first = distinct_names(table.schema_arrow.names), 1
    for batch in table.iter_batches(rows, use_threads=False):
        check_expansion(file, file.size(), sum(map(_repeated_bytes, batch.columns)))
        columns = dict(zip(names, map(_as_text, batch.columns), strict=True))
        yield whole_batch(columns, pa.array(np.arange(first, first + len(batch))))
        first += len(batch)


def _repeated_bytes(column: pa.Array) -> int:
    """A text that is stored once may fill every row."""
    is_text = pa.types.is_dictionary(column.type) and column.type.value_type in (pa.string(), pa.binary())
    return (pc.sum(pc.binary_length(column.dictionary).take(column.indices)).as_py() or 0) if is_text else 0


def _as_text(column: pa.Array) -> pa.Array:
    try:
        return column.cast(pa.string())
    except pa.ArrowInvalid, pa.ArrowNotImplementedError:
        return pa.array(map(as_text, column.cast(_for_python(column.type)).to_pylist()), pa.string())


def _for_python(kind: pa.DataType) -> pa.DataType:
    """With text in place of nanoseconds, which Python's own times cannot hold."""
    if pa.types.is_struct(kind):
        return pa.struct([field.with_type(_for_python(field.type)) for field in kind])
    if pa.types.is_map(kind):
        return pa.map_(_for_python(kind.key_type), _for_python(kind.item_type))
    if isinstance(kind, pa.ListType | pa.LargeListType | pa.FixedSizeListType):
        return pa.large_list(_for_python(kind.value_type))
    return pa.string() if getattr(kind, "unit", None) == "ns" else kind
