"""Shards: the rows of the source files, kept between runs so that only changed files are read again.

Files that are read together form a bundle: a folder of shards, with a receipt that says where each
file's rows are. A row's position is its place among all rows, in the order of the sources.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from unigraphy.pipelines.corpus.plan import Build
from unigraphy.schemas.checking import Strict
from unigraphy.schemas.manifests import Record
from unigraphy.storage import Location
from unigraphy.storage.tables import read_arrow

SHARD_BYTES = 16 << 20
BYTES_PER_SECOND = 10 << 20  # roughly, in any one step
WORTH_COMPRESSING = 2 << 30
"""Bytes of text. Work files take six times its size; compressed they take four, for a tenth more time."""
RECEIPT = "receipt.json"

Piece = Literal["rows", "types", "forms"]
"""A shard is three files: its rows as read, their distinct words, and what normalizing makes of them."""


class Stretch(Strict):
    shard: int
    start: int
    stop: int
    size: int


class FileRows(Strict):
    stretches: list[Stretch]
    other_columns: list[str]


class Receipt(Record):
    files: dict[str, FileRows]
    """Where each file's rows are, under the file's key."""


class Span(NamedTuple):
    """Rows that follow each other, both in one shard and in the corpus."""

    bundle: Location
    shard: int
    start: int
    stop: int
    position: int
    size: int

    def read(self, piece: Piece, columns: Sequence[str] | None = None) -> pa.Table:
        return read_arrow(shard_file(self.bundle, self.shard, piece), columns)[self.start : self.stop]

    @property
    def end(self) -> int:
        return self.position + self.stop - self.start


@dataclass(frozen=True)
class Layout:
    spans: list[Span]
    file_starts: np.ndarray
    """The position of each file's first row."""
    other_columns: list[str]

    @property
    def rows(self) -> int:
        return self.spans[-1].end if self.spans else 0

    @property
    def is_large(self) -> bool:
        return sum(span.size for span in self.spans) > WORTH_COMPRESSING

    def groups(self) -> list[list[Span]]:
        """Runs of about a shard's size. Each becomes one part of the corpus."""
        return list(pack((span, span.size) for span in self.spans))


def read_spans(spans: Sequence[Span], piece: Piece, columns: Sequence[str] | None = None) -> pa.Table:
    return pa.concat_tables([span.read(piece, columns) for span in spans], promote_options="default")


def readable(rows: pa.Table, column: str = "text") -> pa.ChunkedArray:
    """The column where it has a value, else the text; and nothing for a rejected row."""
    texts = pc.coalesce(rows[column], rows["text"]) if column in rows.column_names else rows["text"]
    return pc.if_else(rows["reason"].is_null(), texts, "")


def seconds_for(spans: Iterable[Span]) -> float:
    return sum(span.size for span in spans) / BYTES_PER_SECOND


def shard_file(bundle: Location, shard: int, piece: Piece) -> Location:
    return bundle / f"{shard:05}.{piece}.arrow"


def bundles(build: Build) -> dict[Location, dict[str, FileRows]]:
    """Every whole bundle that earlier runs have left, with the rows of its files by their keys."""
    found, names = {}, build.shards.files()
    for receipt in (build.shards / name for name in sorted(names) if name.endswith(RECEIPT)):
        bundle, files = receipt.parent, Receipt.read(receipt).files
        shards = {at.shard for rows in files.values() for at in rows.stretches}
        # A deletion may have been cut short.
        if all(shard_file(bundle, n, "rows").relative_to(build.shards) in names for n in shards):
            found[bundle] = files
    return found


def stored_files(build: Build) -> dict[str, tuple[Location, FileRows]]:
    """The bundle and the rows of each source file, by its key. A bundle that holds any other is not used."""
    wanted = set(build.file_keys)
    usable = {bundle: files for bundle, files in bundles(build).items() if files.keys() <= wanted}
    return {key: (bundle, rows) for bundle, files in usable.items() for key, rows in files.items()}


@lru_cache(1)
def layout(build: Build) -> Layout:
    """Which shard holds which rows. It is known once every file has been read."""
    stored = stored_files(build)
    spans: list[Span] = []
    starts, columns, position = [], dict[str, None](), 0
    for bundle, rows in map(stored.__getitem__, build.file_keys):
        starts.append(position)
        columns |= dict.fromkeys(rows.other_columns)
        for at in rows.stretches:
            if spans and (spans[-1].bundle, spans[-1].shard, spans[-1].stop) == (bundle, at.shard, at.start):
                spans[-1] = spans[-1]._replace(stop=at.stop, size=spans[-1].size + at.size)
            else:
                spans.append(Span(bundle, at.shard, at.start, at.stop, position, at.size))
            position = spans[-1].end
    return Layout(spans, np.array(starts, np.int64), list(columns))


def pack[T](items: Iterable[tuple[T, int]]) -> Iterator[list[T]]:
    """Group items, in order, so that the sizes in a group stay within a shard's."""
    group: list[T] = []
    total = 0
    for item, size in items:
        if group and total + size > SHARD_BYTES:
            yield group
            group, total = [], 0
        group.append(item)
        total += size
    if group:
        yield group
