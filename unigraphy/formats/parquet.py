"""Parquet. A row's number stands for its line."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from unigraphy.errors import UserError
from unigraphy.formats.batches import Options, as_text, distinct_names, whole_batch
from unigraphy.formats.decoding import BLOCK_BYTES, open_bytes
from unigraphy.formats.limits import check_expansion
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
            yield from _batches(table, file)
        except (pa.ArrowInvalid, OSError) as error:
            raise UserError(f"{file} cannot be read as Parquet: {error}") from None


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
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        return pa.array(map(as_text, column.to_pylist()), pa.string())
