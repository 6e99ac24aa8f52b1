"""Sixth step: from the matches and the benchmarks' leaks, decide which rows go and for which row."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pyarrow as pa

from unigraphy.arrays import find
from unigraphy.pipelines.corpus.decontamination import BENCHMARK_ROW, leak_files
from unigraphy.pipelines.corpus.matching import match_files
from unigraphy.pipelines.corpus.plan import Build
from unigraphy.pipelines.corpus.shards import Span, layout
from unigraphy.pipelines.engines import Task
from unigraphy.storage import Location
from unigraphy.storage.tables import read_arrow, write_arrow

VERDICTS = pa.schema([("position", pa.int64()), ("kept", pa.int64()), ("similarity", pa.float64())])


def verdict_file(scratch: Location, group: Sequence[Span]) -> Location:
    """The `position` of each of a group's rows that goes, the row that is `kept`, and their `similarity`."""
    return scratch / f"verdicts-{group[0].position}-{group[-1].end}.arrow"


def plan(build: Build) -> list[Task]:
    rows = layout(build)
    if not rows.rows or verdict_file(build.scratch, rows.groups()[-1]).is_file():
        return []
    files = [*leak_files(build, rows), *match_files(build, rows)]
    return [Task(partial(decide, files, rows.groups(), build.scratch))]


def decide(files: Sequence[Location], groups: Sequence[Sequence[Span]], scratch: Location) -> None:
    """A row's best match counts, and a benchmark's before any. A copy of a row that went follows it."""
    matches = pa.concat_tables([VERDICTS.empty_table(), *map(read_arrow, files)])
    positions, kept, similarities = (column.to_numpy() for column in matches.columns)
    order = np.lexsort((kept, -similarities, kept != BENCHMARK_ROW, positions))
    best = order[np.diff(positions[order], prepend=-1) != 0]
    positions, kept, similarities = positions[best], kept[best], similarities[best]
    while (follows := (places := find(positions, kept)) >= 0).any():
        similarities[follows] = np.minimum(similarities[follows], similarities[places[follows]])
        kept[follows] = kept[places[follows]]
    verdicts = pa.table([positions, kept, similarities], schema=VERDICTS)
    for group in groups:
        start, end = np.searchsorted(positions, [group[0].position, group[-1].end])
        write_arrow(verdicts[start:end], verdict_file(scratch, group))
