"""Parquet and Arrow files, written the same way by every stage."""

from collections.abc import Sequence

import pyarrow as pa
import pyarrow.parquet as pq

from unigraphy.errors import UserError
from unigraphy.storage.location import Location


def write_table(table: pa.Table, file: Location) -> None:
    # Dictionaries and statistics of running text cost time and save nothing.
    options = {"use_dictionary": False, "write_statistics": False, "write_page_checksum": True}
    with file.create() as draft, pq.ParquetWriter(draft, table.schema, **options) as writer:
        if len(table):  # the datasets library cannot open a file with an empty row group
            writer.write_table(table)


def read_table(file: Location, columns: Sequence[str] | None = None) -> pa.Table:
    with file.open() as stream:
        try:
            return pq.ParquetFile(stream, page_checksum_verification=True).read(columns, use_threads=False)
        except (pa.ArrowInvalid, OSError) as error:
            # Arrow reports a wrong checksum as an OSError without a number.
            if isinstance(error, pa.ArrowInvalid) or (file.is_local and error.errno is None):
                raise damaged(file, error) from None
            raise


def write_arrow(table: pa.Table, file: Location, compressed: bool = False) -> None:
    """Unless it is `compressed`, a reader can map the file and touch only what it needs."""
    options = pa.ipc.IpcWriteOptions(compression="zstd" if compressed else None, use_threads=False)
    with (
        file.create() as draft,
        pa.OSFile(str(draft), "wb") as stream,
        pa.ipc.new_file(stream, table.schema, options=options) as writer,
    ):
        writer.write_table(table.combine_chunks())


def read_arrow(
    file: Location, columns: Sequence[str] | None = None, validate: bool = False, mapped: bool = True
) -> pa.Table:
    """While a table is `mapped`, Windows lets nobody delete its file."""
    try:
        # A table keeps its mapping, but not the file, open.
        with pa.memory_map(file.path) if file.is_local and mapped else file.open() as stream:
            names = pa.ipc.open_file(stream).schema.names
            wanted = [*map(names.index, columns or names)]
            options = pa.ipc.IpcReadOptions(included_fields=wanted, use_threads=False)
            table = pa.ipc.open_file(stream, options=options).read_all()
        if validate:
            table.validate(full=True)
    except pa.ArrowInvalid as error:
        raise damaged(file, error) from None
    return table.select(columns) if columns else table


def damaged(file: Location, error: object) -> UserError:
    return UserError(f"{file} is damaged ({error}). Delete it and build it again.")
