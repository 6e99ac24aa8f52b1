"""Texts and tables that are in memory, given where a call takes files."""

import atexit
import os
import re
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any, TypeAlias

import pyarrow as pa

from unigraphy.errors import UserError
from unigraphy.formats.registry import RECORDINGS, SAVE_AS, format_name
from unigraphy.pipelines.corpus.sharing import source_columns
from unigraphy.pipelines.corpus.stored import Corpus
from unigraphy.storage import Location, PathLike
from unigraphy.storage.paths import Paths, listed
from unigraphy.storage.tables import write_table

Rows: TypeAlias = Paths | pa.Table | Iterable[Any]
"""Files; or a list, a dict of lists, an Arrow table or column, or a data frame."""

SAMPLED = 50  # strings, to tell a list of paths from a list of texts
FEW_NAMES = 10


@contextmanager
def as_files(rows: Rows, name: str, columns: Sequence[str] = ("text",)) -> Iterator[list[str]]:
    """The paths that `rows` names, or else that of a temporary file with its rows, called `name`.

    `columns` names the cells of rows that are strings or tuples.
    """
    if not _is_columnar(rows) and not isinstance(rows, str | os.PathLike):
        if not isinstance(rows, Iterable):
            raise UserError(f"{name} must be paths, a table or a list, not {rows!r}.")
        rows = list(rows)
    if isinstance(rows, str | os.PathLike) or (isinstance(rows, list) and _are_paths(rows)):
        yield listed(rows)
        return
    if isinstance(rows, list) and all(map(_is_columnar, rows)) and not isinstance(rows[0], Mapping):
        parts = {f"{name}-{number}": part for number, part in enumerate(rows, 1)}
    else:
        parts = {name: rows}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        files = {Location.parse(folder) / f"{stem}.parquet": part for stem, part in parts.items()}
        for file, part in files.items():
            write_table(_as_table(part, name, columns), file)
        try:
            yield listed(list(files))
        except UserError as error:
            error.args = (
                str(error).replace(f"{Location.parse(folder)}/", ""),
            )  # the user never saw that folder
            raise


def source_rows(corpus: Corpus) -> pa.Table:
    """A corpus's kept rows, with the columns that its sources had."""
    return corpus.table(columns=["text", "variety", "key", "translation", *source_columns(corpus)])


def folder_for(out: PathLike | None) -> Location:
    """The user's folder, or else a private temporary one that lasts until Python ends."""
    if out is not None:
        return Location.parse(out)
    folder = tempfile.TemporaryDirectory(prefix="unigraphy", ignore_cleanup_errors=True)
    atexit.register(folder.cleanup)
    return Location.parse(folder.name)


def _is_columnar(rows: object) -> bool:
    protocols = ("__arrow_c_stream__", "__arrow_c_array__", "to_frame", "itertuples")
    return isinstance(rows, Mapping) or any(hasattr(rows, protocol) for protocol in protocols)


def _are_paths(items: list) -> bool:
    """Strings are texts, unless half of them look like paths. A few lone words may be mistyped folders."""
    sample = items[:SAMPLED]
    if not all(isinstance(item, str) for item in sample):
        return all(isinstance(item, str | os.PathLike) for item in items)
    if len(items) < FEW_NAMES and not any(len(item.split()) > 1 for item in items):
        return True
    return 2 * sum(map(_looks_like_a_path, sample)) >= len(sample)


def _looks_like_a_path(text: str) -> bool:
    with suppress(UserError):
        place = Location.parse(text)
        has_ending = format_name(place) or ("." in place.name and place.name.rpartition(".")[2] in SAVE_AS)
        has_ending = has_ending or place.name.lower().endswith(RECORDINGS)
        return bool(
            has_ending or re.fullmatch(r"\S*[/\\*]\S*", text) or (text and place.is_local and place.exists())
        )
    return False


def _as_table(rows: Any, name: str, columns: Sequence[str]) -> pa.Table:
    try:
        if hasattr(rows, "itertuples"):  # a pandas data frame, whose index is not a column
            mixed = {column: "string" for column, kind in rows.dtypes.items() if kind.name == "object"}
            return pa.Table.from_pandas(rows.astype(mixed), preserve_index=False)
        if isinstance(rows, Mapping) or hasattr(rows, "schema"):
            return pa.table(rows)
        if isinstance(rows, list) and isinstance(rows[0], Mapping):
            return pa.Table.from_struct_array(pa.array(rows))
        if isinstance(rows, list) and isinstance(rows[0], tuple | list):
            if len(columns) == 1:  # sentences that are already tokenized, as gensim takes them
                return pa.table({columns[0]: [" ".join(words) for words in rows]})
            return pa.table(dict(zip(columns, zip(*rows, strict=True), strict=True)))
        (column,) = columns
        return pa.table({column: rows}).cast(pa.schema({column: pa.string()}))
    except (pa.ArrowException, TypeError, ValueError) as error:
        wanted = f"paths, a table, or a list with the {' and '.join(columns)} of each row"
        raise UserError(f"{name} must be {wanted}: {error}") from None
