"""Fifth step: from the matches and the benchmarks' leaks, decide which rows go and for which row."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pyarrow as pa

from unigraphy.arrays import find
from unigraphy.pipelines.corpus.decontamination import BENCHMARK_ROW, leak_files
from unigraphy.pipelines.corpus.matching import match_files
from unigraphy.pipelines.corpus.plan import Build
from unigraphy.pipelines.corpus.shards import layout
from unigraphy.pipelines.engines import Task
from unigraphy.storage import Location
from unigraphy.storage.tables import read_arrow, write_arrow

VERDICTS = pa.schema([("position", pa.int64()), ("kept", pa.int64()), ("similarity", pa.float64())])


def verdict_file(build: Build) -> Location:
    """The `position` of each row that goes, in order, with the row that is `kept` and their `similarity`."""
    return build.scratch / "verdicts.arrow"


def plan(build: Build) -> list[Task]:
    rows = layout(build)
    if not rows.rows or verdict_file(build).is_file():
        return []
    return [Task(partial(decide, [*leak_files(build, rows), *match_files(build, rows)], verdict_file(build)))]


def decide(files: Sequence[Location], out: Location) -> None:
    """A row's best match counts, and a benchmark's before any. A copy of a row that went follows it."""
    matches = pa.concat_tables([VERDICTS.empty_table(), *map(read_arrow, files)])
    positions, kept, similarities = (column.to_numpy() for column in matches.columns)
    order = np.lexsort((kept, -similarities, kept != BENCHMARK_ROW, positions))
    best = order[np.diff(positions[order], prepend=-1) != 0]
    positions, kept, similarities = positions[best], kept[best], similarities[best]
    while (follows := (places := find(positions, kept)) >= 0).any():
        similarities[follows] = np.minimum(similarities[follows], similarities[places[follows]])
        kept[follows] = kept[places[follows]]
    write_arrow(pa.table([positions, kept, similarities], schema=VERDICTS), out)
