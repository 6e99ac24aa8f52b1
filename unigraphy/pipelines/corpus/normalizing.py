"""Second step: each row's normalized text, its words, its duplicate key and that key's sketch."""

from collections.abc import Sequence
from functools import partial
from typing import get_args

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import xxhash

from unigraphy.orthography.columns import Column, Words, digests
from unigraphy.orthography.normalizer import FOLD, Normalizer, shared_normalizer
from unigraphy.orthography.patterns import word_pattern
from unigraphy.pipelines.corpus.index import Index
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

NUMERAL = r".*\d.*|(xc|xl|l?x{0,3})(ix|iv|v?i{0,3})"


def plan(build: Build) -> list[Task]:
    recipe, stored = build.recipe, build.shards.files()
    shards = {(span.bundle, span.shard): span for span in layout(build).spans}
    tasks = [
        Task(partial(normalize_shard, bundle, shard, recipe.profile, recipe.to), seconds=seconds_for([span]))
        for (bundle, shard), span in shards.items()
        if any(
            shard_file(bundle, shard, piece).relative_to(build.shards) not in stored
            for piece in get_args(Piece)
        )
    ]
    if not build.benchmarks.is_file():
        work = partial(sketch_benchmarks, recipe.excluded, recipe.profile, build.benchmarks)
        tasks.append(Task(work, seconds=sum(map(len, recipe.excluded)) / BYTES_PER_SECOND))
    return tasks


def normalize_shard(bundle: Location, shard: int, profile: Profile, to: str) -> None:
    """The key is that of the text as it was written. The words are those that a learned normalizer made."""
    rows = read_arrow(shard_file(bundle, shard, "rows"))
    spellings = rows["spelling"].fill_null("")
    readers: dict[Normalizer, list[str]] = {}
    for spelling in spellings.unique().to_pylist():
        readers.setdefault(shared_normalizer(profile, to, spelling or None), []).append(spelling)

    folder = shared_normalizer(profile, FOLD)
    parts, indexes, places = [], [], []
    for normalizer, names in readers.items():
        places.append(np.flatnonzero(pc.is_in(spellings, pa.array(names))))
        own = rows.take(places[-1]) if len(readers) > 1 else rows
        written = Column(readable(own), folder.tokenizer)
        column = (
            Column(readable(own, "corrected"), folder.tokenizer)
            if "corrected" in own.column_names
            else written
        )
        indexes.append(Index.of(column.words, folder))
        normalized = column.normalized(normalizer)
        if "normalized" in own.column_names:
            normalized = pc.coalesce(own["normalized"], normalized)
        columns = {"normalized": normalized, "decisive": _decisive(indexes[-1], folder)}
        parts.append(pa.table(columns | _sketches(written.words, folder)))
    index = Index.join(indexes)
    forms = pa.concat_tables(parts).append_column("words", index.rows)
    if len(readers) > 1:
        forms = forms.take(np.argsort(np.concatenate(places)))
    write_arrow(index.types, shard_file(bundle, shard, "types"))
    write_arrow(forms, shard_file(bundle, shard, "forms"))


def sketch_benchmarks(texts: Sequence[str], profile: Profile, out: Location) -> None:
    folder = shared_normalizer(profile, FOLD)
    words = Column(pa.array(texts, pa.string()), folder.tokenizer).words
    write_arrow(pa.table(_sketches(words, folder)), out)


def _sketches(words: Words, folder: Normalizer) -> dict[str, pa.Array]:
    from unigraphy.pipelines.corpus.shingles import band_columns

    keys = words.keys(folder)
    digest = digests(keys)
    return {"key": keys, "fingerprint": digest[:, 0], "check": digest[:, 1]} | band_columns(keys)


def _decisive(index: Index, folder: Normalizer) -> np.ndarray:
    """A hash of each row's numbers and other decisive words, in their order."""
    pattern = "|".join([NUMERAL, *(word_pattern(word, folder) for word in folder.profile.decisive)])
    folded = index.types["folded"]
    chosen = np.flatnonzero(pc.match_substring_regex(folded, f"^(?:{pattern})$"))
    hashes = np.zeros(len(folded), np.uint64)
    hashes[chosen] = [xxhash.xxh3_64_intdigest(word.encode()) for word in folded.take(chosen).to_pylist()]
    places = np.flatnonzero((hashes != 0)[index.ids])
    rows = np.searchsorted(index.offsets, places, "right") - 1
    order_in_row = np.arange(len(rows)) - np.searchsorted(rows, rows)
    sums = np.zeros(len(index.rows), np.uint64)
    np.add.at(sums, rows, hashes[index.ids[places]] * (2 * order_in_row + 1).astype(np.uint64))
    return sums
