"""Benchmarks from a share of a job's own translations and keys, so that any parallel corpus gets a score."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

import xxhash

from unigraphy.errors import UserError
from unigraphy.eval.files import PARALLEL, TRANSLATED, read_benchmark
from unigraphy.jobs.plan import Plan
from unigraphy.pipelines.corpus.build import build_corpus, plan_build
from unigraphy.pipelines.corpus.stored import Corpus
from unigraphy.pipelines.engines import Engine
from unigraphy.storage import Location, content_key
from unigraphy.storage.output import sweep

VERSION = 1
FEWEST, MOST = 10, 2_000
"""Translations or keys in one benchmark. More would add to the time, and little to the precision."""
NOTE = "Held out of the job's own rows."

Row = dict[str, str]


def with_held_out(plan: Plan, work: Location, engine: Engine) -> Plan:
    """The plan with those benchmarks too. Like any other's, their texts are kept out of training."""
    if not plan.hold_out:
        (work / "held-out").delete()
        return plan
    spaces = [file.source.keys for file in plan.spec.files]
    key = content_key(VERSION, plan.hold_out, spaces, plan_build(plan.spec, plan.out, work).key)
    folder = work / "held-out" / key
    sweep(folder.parent, ".*", keep=[key])
    if not (folder / "done").is_file():
        whole = build_corpus(plan.spec, folder / "corpus", work, engine)
        for kind, rows in _held_out(whole, plan.hold_out).items():
            (folder / f"{kind}.jsonl").write_bytes("".join(json.dumps(row) + "\n" for row in rows).encode())
        (folder / "corpus").delete()
        (folder / "done").write_bytes(b"")
    files = {f"held-out {kind}": folder / f"{kind}.jsonl" for kind in ("translations", "keys")}
    held = [read_benchmark(file, name, NOTE) for name, file in files.items() if file.is_file()]
    if not held:
        raise UserError(
            f"hold_out: {plan.hold_out} gives fewer than {FEWEST} translations, and fewer than {FEWEST} keys "
            "that two varieties share. Raise it, or give the sources a `translation` or the same `keys`."
        )
    excluded = {**plan.spec.excluded, **{benchmark.texts_key: benchmark.texts for benchmark in held}}
    return replace(plan, spec=replace(plan.spec, excluded=excluded), benchmarks=[*plan.benchmarks, *held])


def _held_out(corpus: Corpus, share: float) -> dict[str, list[Row]]:
    """A hash decides, so what is held out stays so as the corpus grows, and releases can be compared."""
    by_key: dict[str, list[Row]] = defaultdict(list)
    drawn = []
    for row in _rows(corpus):
        if _chance(row["key"] or row["translation"]) < share:
            by_key[row["key"]].append(row)
            drawn.append(row["translation"])
    keys = _first(key for key, rows in by_key.items() if key and len({row["variety"] for row in rows}) > 1)
    translations = _first(filter(None, drawn))
    return {
        kind: [{column: row[column] for column in columns} for row in rows]
        for kind, columns, chosen, rows in [
            ("keys", PARALLEL, keys, (row for key in sorted(keys) for row in by_key[key])),
            (
                "translations",
                TRANSLATED,
                translations,
                (r for r in _rows(corpus) if r["translation"] in translations),
            ),
        ]
        if len(chosen) >= FEWEST
    }


def _rows(corpus: Corpus) -> Iterator[Row]:
    """Any table may count 1, 2, 3, so files share such keys only if their sources name the same `keys`."""
    declared = {source.name: source.keys for source in corpus.manifest.sources}
    for table in corpus.tables(columns=["source", "file", "text", "variety", "key", "translation"]):
        for row in table.to_pylist():
            key, translation = ((row[name] or "").strip() for name in ("key", "translation"))
            space = declared[row["source"]] or (row["file"] if key.isdecimal() else "")
            if key or translation:
                yield {
                    "key": key and f"{space}/{key}",
                    "variety": row["variety"] or row["file"],
                    "text": row["text"],
                    "translation": translation,
                }


def _chance(unit: str) -> float:
    return xxhash.xxh3_64_intdigest(unit.casefold().encode()) / 2**64


def _first(units: Iterable[str]) -> set[str]:
    return set(sorted(set(units), key=_chance)[:MOST])
