"""Fifth step: find the rows that would let a model see a benchmark's text.

Such rows are compared in `fold`, as models read them, and a changed number or name does not save one.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pyarrow as pa

from unigraphy.orthography.columns import Column, digests
from unigraphy.orthography.normalizer import FOLD, shared_normalizer
from unigraphy.pipelines.corpus.plan import Build
from unigraphy.pipelines.corpus.shards import Layout, Span, layout, read_spans, seconds_for
from unigraphy.pipelines.engines import Task
from unigraphy.schemas.profile import Profile
from unigraphy.schemas.tables import SENTENCE_WORDS
from unigraphy.storage import Location
from unigraphy.storage.tables import read_arrow, write_arrow

BENCHMARK_ROW = -1
"""Stands for the row that is kept, where a row goes for a benchmark's sake."""
MOST_CANDIDATES = 16  # of the benchmarks' texts in one bucket


def write_benchmark_keys(texts: Sequence[str], profile: Profile, out: Location) -> None:
    folder = shared_normalizer(profile, FOLD)
    words = Column(pa.array(texts, pa.string()), folder.tokenizer).words
    keys = words.keys(words.forms(folder))
    is_sentence = np.diff(words.offsets) >= SENTENCE_WORDS
    write_arrow(pa.table({"key": keys, "fingerprint": digests(keys)[:, 0], "is_sentence": is_sentence}), out)


def leak_files(build: Build, rows: Layout) -> dict[Location, list[Span]]:
    """Each lists, for a group of spans, the rows to remove. It has the columns of a file of matches."""
    groups = rows.groups() if build.spec.excluded else []
    return {build.scratch / f"leaks-{group[0].position}-{group[-1].end}.arrow": group for group in groups}


def plan(build: Build) -> list[Task]:
    find = partial(find_leaks, build.benchmarks, build.spec.duplicates.threshold)
    return [
        Task(partial(find, group, file), seconds=seconds_for(group) / 4)
        for file, group in leak_files(build, layout(build)).items()
        if not file.is_file()
    ]


def find_leaks(benchmark_keys: Location, threshold: float, group: Sequence[Span], out: Location) -> None:
    from unigraphy.pipelines.corpus.shingles import contains_any

    forms, benchmarks = read_spans(group, "forms", ["key", "fingerprint"]), read_arrow(benchmark_keys)
    keys, texts = forms["key"].combine_chunks(), benchmarks["key"].combine_chunks()
    fingerprints = forms["fingerprint"].to_numpy()
    is_copy = np.isin(fingerprints, benchmarks["fingerprint"].to_numpy()) & (fingerprints != 0)
    is_copy |= contains_any(keys, texts.filter(benchmarks["is_sentence"].combine_chunks()))
    similarities = np.maximum(is_copy, _nearest(keys, texts))
    rows = np.flatnonzero(similarities >= threshold)
    kept = np.full(len(rows), BENCHMARK_ROW)
    write_arrow(
        pa.table({"position": group[0].position + rows, "kept": kept, "similarity": similarities[rows]}), out
    )


def _nearest(keys: pa.Array, texts: pa.Array) -> np.ndarray:
    """Each key's Jaccard similarity to the nearest of the texts that MinHash LSH proposes, or 0."""
    from unigraphy.pipelines.corpus.shingles import band_hashes, jaccard

    pairs = []
    for row_hashes, text_hashes in zip(band_hashes(keys), band_hashes(texts), strict=True):
        order = np.argsort(text_hashes, kind="stable")
        rows = np.flatnonzero(np.isin(row_hashes, text_hashes) & (row_hashes != 0))
        places = np.searchsorted(text_hashes[order], row_hashes[rows]) + np.arange(MOST_CANDIDATES)[:, None]
        candidates = order.take(places, mode="clip")
        pairs.append((candidates * len(keys) + rows)[text_hashes[candidates] == row_hashes[rows]])
    candidates, rows = np.divmod(np.unique(np.concatenate(pairs)), len(keys))
    nearest = np.zeros(len(keys))
    np.maximum.at(nearest, rows, jaccard(keys, rows, texts, candidates))
    return nearest
