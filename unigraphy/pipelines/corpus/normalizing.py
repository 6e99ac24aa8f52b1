"""Second step: each row's normalized text, its words and its keys."""

from functools import partial
from typing import get_args

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from unigraphy.orthography.columns import Column, digests
from unigraphy.orthography.normalizer import FOLD, Normalizer, shared_normalizer
from unigraphy.pipelines.corpus.decontamination import write_benchmark_keys
from unigraphy.pipelines.corpus.duplicate_keys import duplicate_keys
from unigraphy.pipelines.corpus.index import Index
from unigraphy.pipelines.corpus.languages import refuse_foreign_corpus
from unigraphy.pipelines.corpus.plan import Build
from unigraphy.pipelines.corpus.shards import (
    BYTES_PER_SECOND,
    Piece,
    layout,
    readable,
    seconds_for,
    shard_file,
)
from unigraphy.pipelines.engines import Task
from unigraphy.schemas.profile import Profile
from unigraphy.storage import Location
from unigraphy.storage.tables import read_arrow, write_arrow


def plan(build: Build) -> list[Task]:
    spec, stored = build.spec, build.shards.files()
    refuse_foreign_corpus(layout(build).spans, spec.profile)
    shards = {(span.bundle, span.shard): span for span in layout(build).spans}
    work = partial(normalize_shard, profile=spec.profile, to=spec.to, compressed=layout(build).is_large)
    tasks = [
        Task(partial(work, bundle, shard), seconds=seconds_for([span]))
        for (bundle, shard), span in shards.items()
        if any(
            shard_file(bundle, shard, piece).relative_to(build.shards) not in stored
            for piece in get_args(Piece)
        )
    ]
    if spec.excluded and not build.benchmarks.is_file():
        texts = sorted({text for benchmark in spec.excluded.values() for text in benchmark})
        keying = partial(write_benchmark_keys, texts, spec.profile, build.benchmarks)
        tasks.append(Task(keying, seconds=sum(map(len, texts)) / BYTES_PER_SECOND))
    return tasks


def normalize_shard(bundle: Location, shard: int, profile: Profile, to: str, compressed: bool) -> None:
    """The keys come from the text as it was written, and the words from what a learned normalizer made."""
    rows = read_arrow(shard_file(bundle, shard, "rows"))
    # A row that needs no respelling, such as a foreign one, joins a neighbour to spare a pass.
    spellings = pc.if_else(rows["normalized"].is_valid(), None, rows["spelling"].fill_null(""))
    spellings = pc.fill_null_backward(pc.fill_null_forward(spellings)).fill_null("")
    readers: dict[Normalizer, list[str]] = {}
    for spelling in spellings.unique().to_pylist():
        readers.setdefault(shared_normalizer(profile, to, spelling or None), []).append(spelling)

    folder = shared_normalizer(profile, FOLD)
    parts, indexes, places = [], [], []
    for normalizer, names in readers.items():
        places.append(np.flatnonzero(pc.is_in(spellings, pa.array(names))))
        alike = rows.take(places[-1]) if len(readers) > 1 else rows
        written = corrected = Column(readable(alike), folder.tokenizer)
        if "corrected" in alike.column_names:
            corrected = Column(readable(alike, "corrected"), folder.tokenizer)
        indexes.append(Index.of(corrected.words, folder))
        normalized = pc.coalesce(alike["normalized"], corrected.normalized(normalizer))
        folded = indexes[-1].types["folded"].chunk(0) if written is corrected else written.words.forms(folder)
        keys = written.words.keys(folded)
        columns = {"normalized": normalized, "key": keys, "fingerprint": digests(keys)[:, 0]}
        parts.append(pa.table(columns | duplicate_keys(alike, written, profile)))
    index = Index.join(indexes) if len(readers) > 1 else indexes[0]
    forms = pa.concat_tables(parts).append_column("words", index.rows)
    if len(readers) > 1:
        forms = forms.take(np.argsort(np.concatenate(places)))
    write_arrow(index.types, shard_file(bundle, shard, "types"), compressed)
    write_arrow(forms, shard_file(bundle, shard, "forms"), compressed)
