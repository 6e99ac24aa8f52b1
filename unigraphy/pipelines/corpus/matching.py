"""Fourth step: find the rows that share a duplicate key with an earlier row, by hash partition."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pyarrow as pa

from unigraphy.arrays import find
from unigraphy.pipelines.corpus.partitioning import Piece, partition_count, pieces
from unigraphy.pipelines.corpus.plan import Build
from unigraphy.pipelines.corpus.shards import Layout, layout
from unigraphy.pipelines.engines import Task
from unigraphy.schemas.job import Duplicates
from unigraphy.storage import Location
from unigraphy.storage.tables import write_arrow


def match_files(build: Build, rows: Layout) -> list[Location]:
    """Each lists the `position` of a duplicate, that of the row that it repeats, and their `similarity`."""
    return [build.scratch / f"matches-{at:05}.arrow" for at in range(partition_count(build, rows))]


def plan(build: Build) -> list[Task]:
    rows = layout(build)
    files = match_files(build, rows)
    return [
        Task(
            partial(match_partition, pieces(build, rows, at), build.spec.duplicates, len(files), at, file),
            seconds=rows.rows / len(files) / 1e6,
        )
        for at, file in enumerate(files)
        if not file.is_file()
    ]


def match_partition(
    parts: Sequence[Piece], duplicates: Duplicates, partitions: int, partition: int, out: Location
) -> None:
    copies, originals = _repeats(parts, "exact", partitions, partition)
    later, first = _repeats(parts, "loose", partitions, partition)
    # A short row that has a gloss of its own stays. One without any repeats the entry that has.
    is_short = later["is_short"].to_numpy()
    may_go = np.where(is_short, ~later["has_gloss"].to_numpy(), duplicates.remove == "near")
    may_go &= later["exact"].to_numpy() != first["exact"].to_numpy()  # the others are among the copies
    positions, kept = later["position"].to_numpy()[may_go], first["position"].to_numpy()[may_go]

    similarities, is_long = np.ones(len(positions)), ~is_short[may_go]
    if is_long.any():
        from unigraphy.pipelines.corpus.shingles import jaccard

        compared, places = np.unique([positions[is_long], kept[is_long]], return_inverse=True)
        wordings = _wordings(parts, compared)
        similarities[is_long] = jaccard(wordings, places[0], wordings, places[1])
    is_alike = similarities >= duplicates.threshold
    matches = {
        "position": np.append(copies["position"].to_numpy(), positions[is_alike]),
        "kept": np.append(originals["position"].to_numpy(), kept[is_alike]),
        "similarity": np.append(np.ones(len(copies)), similarities[is_alike]),
    }
    write_arrow(pa.table(matches), out)


def _repeats(parts: Sequence[Piece], key: str, partitions: int, partition: int) -> tuple[pa.Table, pa.Table]:
    """The partition's rows that have the `key` of an earlier row, and for each the earliest such row."""
    found = []
    for read in parts:
        rows = read([*dict.fromkeys([key, f"{key}_check", "exact", "is_short", "has_gloss"])])
        hashes = rows[key].to_numpy()
        found.append(rows.filter((hashes % partitions == partition) & (hashes != 0)))
    rows = pa.concat_tables(found).combine_chunks()
    hashes, checks = rows[key].to_numpy(), rows[f"{key}_check"].to_numpy()
    order = np.lexsort((checks, hashes))  # stable, so the earliest of equal rows comes first
    is_first = np.ones(len(order), bool)
    is_first[1:] = (np.diff(hashes[order]) != 0) | (np.diff(checks[order]) != 0)
    earliest = order[is_first][np.cumsum(is_first) - 1]
    return rows.take(order[~is_first]), rows.take(earliest[~is_first])


def _wordings(parts: Sequence[Piece], positions: np.ndarray) -> pa.Array:
    """Of the rows at these sorted positions."""
    found = []
    for read in parts:
        rows = read(["wording"])
        at = find(positions, rows["position"].to_numpy())
        found += rows["wording"].filter(at >= 0).chunks
    return pa.concat_arrays(found)
