"""Third step: deal the rows' duplicate keys into partitions by hash, so that none reads all the shards."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from unigraphy.pipelines.corpus.plan import Build
from unigraphy.pipelines.corpus.shards import Layout, Span, layout, read_spans, seconds_for
from unigraphy.pipelines.engines import Task
from unigraphy.storage import Location
from unigraphy.storage.tables import read_arrow, write_arrow

PARTITION_ROWS = 3_000_000  # about 100 bytes each, while they are sorted
KEY_COLUMNS = "exact", "exact_check", "loose", "loose_check", "is_short", "has_gloss"

Piece = Callable[[Sequence[str]], pa.Table]
"""It reads some columns, and the `position`, of one group's rows in one partition."""


def partition_count(build: Build, rows: Layout) -> int:
    return 0 if build.spec.duplicates.remove == "none" else -(-rows.rows // PARTITION_ROWS)


def pieces(build: Build, rows: Layout, partition: int) -> list[Piece]:
    """A lone partition is read straight from the shards."""
    if partition_count(build, rows) == 1:
        return [partial(_read_group, group) for group in rows.groups()]
    return [partial(_read_piece, _folder(build, group) / f"{partition}.arrow") for group in rows.groups()]


def plan(build: Build) -> list[Task]:
    rows = layout(build)
    count, compressed = partition_count(build, rows), rows.is_large
    return [
        Task(partial(deal, group, count, _folder(build, group), compressed), seconds=seconds_for(group) / 20)
        for group in (rows.groups() if count > 1 else [])
        if not (_folder(build, group) / f"{count - 1}.arrow").is_file()
    ]


def deal(group: Sequence[Span], count: int, folder: Location, compressed: bool) -> None:
    """A row goes to the partition of each of its two keys. Its wording goes with the loose one."""
    rows = _read_group(group, [*KEY_COLUMNS, "wording"])
    homes = {key: rows[key].to_numpy() % count for key in ("exact", "loose")}
    for partition in range(count):
        chosen = np.flatnonzero((homes["exact"] == partition) | (homes["loose"] == partition))
        piece = rows.take(chosen)
        wordings = pc.if_else(homes["loose"][chosen] == partition, piece["wording"], None)
        piece = piece.drop_columns("wording").append_column("wording", wordings)
        write_arrow(piece, folder / f"{partition}.arrow", compressed)


def _folder(build: Build, group: Sequence[Span]) -> Location:
    return build.scratch / f"keys-{group[0].position}-{group[-1].end}"


def _read_group(group: Sequence[Span], columns: Sequence[str]) -> pa.Table:
    positions = pa.array(np.arange(group[0].position, group[-1].end))
    return read_spans(group, "forms", columns).append_column("position", positions)


def _read_piece(file: Location, columns: Sequence[str]) -> pa.Table:
    return read_arrow(file, [*columns, "position"])
