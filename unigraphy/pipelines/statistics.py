"""What the report tells about a corpus: word types at each step, merged spellings and removed rows."""

import time
from collections.abc import Iterable
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from unigraphy.orthography.columns import Column
from unigraphy.orthography.normalizer import FOLD, Normalizer, shared_normalizer
from unigraphy.pipelines.corpus.languages import foreign_rows
from unigraphy.pipelines.corpus.stored import Corpus
from unigraphy.pipelines.engines import Engine, Task
from unigraphy.schemas.profile import Profile
from unigraphy.schemas.statistics import ExampleRow, Merger, Statistics, WordTypes
from unigraphy.storage import Location, content_key
from unigraphy.storage.output import sweep
from unigraphy.storage.tables import read_table

VERSION = 2
EXAMPLES = 12
LONGEST_EXAMPLE = 300


def describe(corpus: Corpus, work: Location, engine: Engine) -> Statistics:
    file = work / "statistics" / f"{content_key(VERSION, corpus.manifest.key)}.json"
    if file.is_file():
        return Statistics.read(file)
    start, profile = time.perf_counter(), corpus.manifest.profile
    tasks = [
        Task(partial(_count_words, kept, removed, profile))
        for kept, removed in zip(corpus.parts("kept"), corpus.parts("removed"), strict=True)
    ]
    counts = _add_up(pa.concat_tables(engine.map("count", tasks)), ["source", "step", "word"])
    overall = _add_up(counts, ["step", "word"])
    statistics = Statistics(
        types=_types(counts),
        all_types=_types(overall.append_column("source", pa.repeat("", len(overall)))).get("", WordTypes()),
        mergers=_mergers(overall, Normalizer(profile, corpus.manifest.to)),
        removed=_examples(corpus, "removed"),
        rejected=_examples(corpus, "rejected"),
        seconds=time.perf_counter() - start,
    )
    statistics.write(file)
    sweep(file.parent, ".*", [file.name])
    return statistics


def _count_words(kept: Location, removed: Location, profile: Profile) -> pa.Table:
    """How often each source has each word, at each step. Foreign rows do not count."""
    folder = shared_normalizer(profile, FOLD)
    counts = []
    for file in (kept, removed):
        rows = read_table(file, ["source", "text", "normalized", "language"])
        rows = rows.filter(pc.invert(foreign_rows(rows, profile)))
        sources = rows["source"].combine_chunks().dictionary_encode()
        for column, steps in {"text": ["written", "folded"], "normalized": ["normalized", "kept"]}.items():
            words = Column(rows[column], folder.tokenizer).words
            pairs = sources.indices.to_numpy()[words.rows()].astype(np.int64) * len(words.types) + words.ids
            pairs, count = np.unique(pairs, return_counts=True)
            source, word = np.divmod(pairs, max(1, len(words.types)))
            for step in steps if file == kept else steps[:1]:
                types = pa.array(folder.forms(words.types) if step == "folded" else words.types, pa.string())
                found = {"source": sources.dictionary.take(source), "word": types.take(word), "count": count}
                counts.append(pa.table(found | {"step": pa.repeat(step, len(pairs))}))
    return _add_up(pa.concat_tables(counts), ["source", "step", "word"])


def _add_up(counts: pa.Table, keys: list[str]) -> pa.Table:
    return counts.group_by(keys).aggregate([("count", "sum")]).rename_columns({"count_sum": "count"})


def _types(counts: pa.Table) -> dict[str, WordTypes]:
    found: dict[str, dict[str, int]] = {}
    for row in (
        counts.group_by(["source", "step"]).aggregate([("count", "sum"), ("word", "count")]).to_pylist()
    ):
        found.setdefault(row["source"], {})[row["step"]] = row["word_count"]
        if row["step"] == "kept":
            found[row["source"]]["tokens"] = row["count_sum"]
    return {source: WordTypes(**steps) for source, steps in found.items()}


def _mergers(counts: pa.Table, normalizer: Normalizer) -> list[Merger]:
    """The words whose rarer spellings are the most used."""
    written = counts.filter(pc.equal(counts["step"], "written"))
    written = written.sort_by([("count", "descending"), ("word", "ascending")])[:50_000]
    words = written["word"].to_pylist()
    spellings: dict[str, dict[str, int]] = {}
    for word, form, count in zip(words, normalizer.forms(words), written["count"].to_pylist(), strict=True):
        spellings.setdefault(form, {})[word] = count
    merged = [form for form in spellings if len(spellings[form]) > 1 and len(form) > 2]
    merged.sort(key=lambda form: -sum(list(spellings[form].values())[1:]))
    return [
        Merger(word=form, spellings=dict(list(spellings[form].items())[:8])) for form in merged[:EXAMPLES]
    ]


def _examples(corpus: Corpus, fate: str) -> list[ExampleRow]:
    """A few rows for each reason, from all over the corpus.

    A rejected row is not quoted, even by its reason. It holds all its columns, such as a speaker's name.
    """
    candidates = [row for table in corpus.tables(fate) for row in _spread(table)]
    by_reason: dict[str, list[dict]] = {}
    for row in candidates:
        by_reason.setdefault(row["reason"], []).append(row)
    each = max(1, EXAMPLES // max(1, len(by_reason)))
    rows = [row for same in by_reason.values() for row in same[:: -(-len(same) // each)]][:EXAMPLES]

    wanted, kept = pa.array([row.get("kept_id") for row in rows], pa.string()), dict[str, str]()
    for table in corpus.tables("kept", ["id", "text"]) if wanted.null_count < len(wanted) else []:
        found = table.filter(pc.is_in(table["id"], wanted))
        kept |= zip(found["id"].to_pylist(), found["text"].to_pylist(), strict=True)
    return [
        ExampleRow(
            place=f"{row['file']}, line {row['line']}",
            reason=row["reason"].partition(": ")[0],
            text=row["text"][:LONGEST_EXAMPLE] if fate == "removed" else "",
            kept=kept.get(row.get("kept_id", ""), "")[:LONGEST_EXAMPLE],
        )
        for row in rows
    ]


def _spread(table: pa.Table) -> Iterable[dict]:
    for reason in table["reason"].unique()[:EXAMPLES]:
        rows = table.filter(pc.equal(table["reason"], reason))
        yield from rows.take(np.unique(np.linspace(0, len(rows) - 1, EXAMPLES).astype(int))).to_pylist()
