"""Last step: give each row its id and its fate, and write it to `kept/`, `removed/` or `rejected/`."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from unigraphy.pipelines.corpus.deduplicating import verdict_file
from unigraphy.pipelines.corpus.index import INDEXED, Index, index_file
from unigraphy.pipelines.corpus.plan import Build
from unigraphy.pipelines.corpus.shards import Layout, Span, layout, read_spans, seconds_for, shard_file
from unigraphy.pipelines.engines import Task
from unigraphy.schemas.manifests import Record, listing
from unigraphy.schemas.tables import BENCHMARK, DUPLICATE, SCHEMAS
from unigraphy.storage import Location, content_key
from unigraphy.storage.tables import read_arrow, write_table


class Tally(Record):
    """How many rows of a part met each fate, by source; and the sizes and digests of its files."""

    rows: dict[str, dict[str, int]]
    files: dict[str, int]
    digests: dict[str, str]


@dataclass(frozen=True)
class Part:
    name: str
    spans: Sequence[Span]
    tally: Location

    @property
    def files(self) -> list[str]:
        tables = [f"{folder}/{self.name}.parquet" for folder in SCHEMAS]
        return tables + [index_file(self.name, name) for name in ("types", *INDEXED)]


@dataclass(frozen=True)
class Context:
    """What every part needs to know about the whole."""

    files: pa.Table
    other_columns: Sequence[str]
    scratch: Location
    out: Location


def parts(build: Build, rows: Layout) -> list[Part]:
    found = []
    for number, spans in enumerate(rows.groups()):
        name = f"part-{number:05}-{content_key(build.key, spans[0].position, spans[-1].end)}"
        found.append(Part(name, spans, build.scratch / f"{name}.json"))
    return found


def plan(build: Build) -> list[Task]:
    rows, spec = layout(build), build.spec
    files = pa.table(
        {
            "start": rows.file_starts,
            "file": [file.label for file in spec.files],
            "source": [file.source.name for file in spec.files],
            "variety": pa.array([file.source.variety for file in spec.files], pa.string()),
        }
    )
    context = Context(files, rows.other_columns, build.scratch, build.out)
    return [
        Task(partial(write_part, part, context), seconds=seconds_for(part.spans) / 3)
        for part in parts(build, rows)
        if not all(file.is_file() for file in [part.tally, *(build.out / name for name in part.files)])
    ]


def write_part(part: Part, context: Context) -> None:
    rows = read_spans(part.spans, "rows")
    forms = read_spans(part.spans, "forms", ["normalized", "fingerprint"])
    first, end = part.spans[0].position, part.spans[-1].end
    files, ids = _identify(np.arange(first, end), context.files)

    verdicts = read_arrow(verdict_file(context.scratch, part.spans))
    here = verdicts["position"].to_numpy() - first
    kept, similarities = np.full(len(rows), -1), np.zeros(len(rows))
    kept[here], similarities[here] = verdicts["kept"].to_numpy(), verdicts["similarity"].to_numpy()
    is_rejected, is_removed, is_duplicate = rows["reason"].is_valid().to_numpy(), similarities > 0, kept >= 0
    fates = pa.array(["kept", DUPLICATE, BENCHMARK, "rejected"]).take(
        np.select([is_rejected, is_duplicate, is_removed], [3, 1, 2], 0)
    )

    columns = dict(zip(rows.column_names, rows.columns, strict=True)) | {
        "id": ids,
        "source": files["source"],
        "file": files["file"],
        "normalized": forms["normalized"],
        "fingerprint": forms["fingerprint"],
        "variety": pc.coalesce(rows["variety"], files["variety"]),
        "reason": pc.coalesce(rows["reason"], fates),
        "kept_id": pc.if_else(is_duplicate, _identify(np.maximum(kept, 0), context.files)[1], None),
        "similarity": similarities,
    }
    chosen = {"kept": ~(is_rejected | is_removed), "removed": is_removed, "rejected": is_rejected}
    nothing = pa.nulls(len(rows), pa.string())
    for folder, schema in SCHEMAS.items():
        columns = {field.name: pa.nulls(len(rows), field.type) for field in schema} | columns
        table = pa.table(
            {name: columns.get(name, nothing) for name in [*schema.names, *context.other_columns]}
        )
        write_table(table.filter(chosen[folder]), context.out / folder / f"{part.name}.parquet")
    Index.join([*map(_index, part.spans)]).write(context.out, part.name, chosen)

    tally: dict[str, dict[str, int]] = {}
    for fate in fates.unique():
        for count in files["source"].filter(pc.equal(fates, fate)).value_counts().to_pylist():
            tally.setdefault(count["values"], {})[fate.as_py()] = count["counts"]
    Tally(rows=tally, **listing(context.out, part.files)).write(part.tally)


def _index(span: Span) -> Index:
    types = read_arrow(shard_file(span.bundle, span.shard, "types"))
    return Index(types, span.read("forms", ["words"])["words"].chunk(0))


def _identify(positions: np.ndarray, files: pa.Table) -> tuple[pa.Table, pa.ChunkedArray]:
    """The file and the id of the row at each position."""
    row_files = files.take(np.searchsorted(files["start"].to_numpy(), positions, "right") - 1)
    numbers = pa.array(positions - row_files["start"].to_numpy() + 1).cast(pa.string())
    return row_files, pc.binary_join_element_wise(row_files["file"], numbers, ":")
