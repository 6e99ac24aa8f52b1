"""The training stage: the tokens, then the work that models share, then one task for each model."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from unigraphy.embeddings import store
from unigraphy.embeddings.cache import TrainingCache
from unigraphy.embeddings.passages import Passages
from unigraphy.embeddings.templates import is_template_copy
from unigraphy.embeddings.tokens import Part, has_tokens, open_tokens, read_counts, write_tokens
from unigraphy.embeddings.train import memory_needed, prepare, shared_work, train_model
from unigraphy.errors import UserError
from unigraphy.pipelines.corpus.stored import Corpus
from unigraphy.pipelines.engines import Engine, Task
from unigraphy.progress import log
from unigraphy.schemas.manifests import ModelManifest
from unigraphy.schemas.settings import Settings
from unigraphy.schemas.tables import BENCHMARK
from unigraphy.storage import Location, content_key
from unigraphy.storage.output import sweep
from unigraphy.storage.tables import read_table

VERSION = 9
"""Raise it when the same corpus and settings would give other vectors."""
SECONDS_PER_TOKEN = 2e-5  # in an epoch of a small corpus, which `best` repeats


@dataclass(frozen=True)
class Training:
    corpus: Corpus
    settings: Settings
    out: Location
    work: Location
    rank: int = 0

    @property
    def key(self) -> str:
        return content_key(self.tokens.name, self.settings.values(), self.rank)

    @property
    def tokens(self) -> Location:
        key_spaces = [source.keys for source in self.corpus.manifest.sources]
        key = content_key(VERSION, self.corpus.manifest.key, key_spaces, self.settings.with_duplicates)
        return self.work / "tokens" / key

    def cache(self, threads: int | None = None) -> TrainingCache:
        settings = self.settings.model_copy(update={"threads": threads})
        folder = self.work / "shared" / self.tokens.name
        return TrainingCache(folder, settings, self.work / "checkpoints" / self.key, self.rank)


def train_models(
    corpus: Corpus, grid: Mapping[Location, Settings], work: Location, engine: Engine
) -> dict[Location, str]:
    """Train each model that its folder does not hold yet, and say why any of them failed."""
    everything = _with_ranks([Training(corpus, settings, out, work) for out, settings in grid.items()])
    pending = [training for training in everything if not _is_done(training)]
    if not pending:
        log.info("models: up to date")
        _tidy(everything, work)
        return {}
    start = time.perf_counter()
    by_tokens = {training.tokens: training for training in pending if not has_tokens(training.tokens)}
    engine.map("tokenize", [Task(partial(_tokenize, training)) for training in by_tokens.values()])
    for step in range(2):
        engine.map("prepare", _preparations(pending, step, engine))

    tasks = [_task(_train, training, len(pending), engine) for training in pending]
    faults = engine.map(
        "train",
        [
            replace(task, gpus=int(one.settings.device == "cuda"))
            for task, one in zip(tasks, pending, strict=True)
        ],
    )
    _tidy(everything, work)
    log.info("models: %d trained (%.1f s)", faults.count(None), time.perf_counter() - start)
    return {training.out: fault for training, fault in zip(pending, faults, strict=True) if fault}


def _tidy(trainings: Sequence[Training], work: Location) -> None:
    """Only the current corpus's tokens stay, so no words of an earlier corpus do."""
    sweep(work / "tokens", ".*", {training.tokens.name for training in trainings})
    for folder in ("shared", "checkpoints"):
        (work / folder).delete()


def _with_ranks(trainings: Sequence[Training]) -> list[Training]:
    """LSA models that differ only in their dimensions are cut from the decomposition of the largest."""
    files = [
        one.cache().file(one.settings.model) if one.settings.kind.has_nested_dimensions else None
        for one in trainings
    ]
    ranks: dict[Location | None, int] = defaultdict(int)
    for file, training in zip(files, trainings, strict=True):
        ranks[file] = max(ranks[file], training.settings.dim) if file else 0
    return [replace(training, rank=ranks[file]) for file, training in zip(files, trainings, strict=True)]


def _preparations(pending: Sequence[Training], step: int, engine: Engine) -> list[Task]:
    """A task for each piece of work that several models need."""
    users = defaultdict(list)
    for training in pending:
        for kind in shared_work(training.settings)[step : step + 1]:
            users[kind, training.cache().file(kind)].append(training)
    shared = [(kind, found[0]) for (kind, _), found in users.items() if len(found) > 1]
    return [_task(partial(_prepare, kind), training, len(shared), engine) for kind, training in shared]


def _task(work: Callable[[Training, int], object], training: Training, among: int, engine: Engine) -> Task:
    threads = training.settings.threads or max(1, min(engine.cpus, engine.total_cpus // among))
    if training.settings.device == "cuda":
        threads = training.settings.threads or 1
    seconds = read_counts(training.tokens).sum() * training.settings.epochs * SECONDS_PER_TOKEN
    memory = memory_needed(training.tokens, training.settings)
    return Task(partial(work, training, threads), threads, memory, seconds=float(seconds))


def _is_done(training: Training) -> bool:
    manifest = ModelManifest.current(training.out, training.key)
    sources = training.corpus.manifest.sources
    if manifest and manifest.sources != sources:  # a licence or a credit was edited
        manifest.model_copy(update={"sources": sources}).save(training.out)
    return manifest is not None


def _tokenize(training: Training) -> None:
    write_tokens(_parts(training), training.tokens)


def _parts(training: Training) -> Iterator[tuple[pa.Table, Part]]:
    """A key or a translation of a benchmark's text links no rows: that would train on its translations."""
    corpus, links = training.corpus, ["key", "translation"]
    removed = corpus.table("removed", ["reason", *links])
    barred = removed.filter(pc.equal(removed["reason"], BENCHMARK))
    for fate in ("kept", "removed"):
        is_trained = fate == "kept" or training.settings.with_duplicates
        for part in corpus.parts(fate):
            reason = ["reason"] if fate == "removed" else []
            rows = read_table(part, ["fingerprint", "file", "source", *links, *reason])
            columns = {
                name: pc.if_else(pc.is_in(rows[name], barred[name]), None, rows[name]) for name in links
            }
            names = pa.array([source.name for source in corpus.manifest.sources], pa.string())
            spaces = pa.array([source.keys for source in corpus.manifest.sources], pa.string())
            columns |= {"key_space": spaces.take(pc.index_in(rows["source"], names))}
            table, index = (
                pa.table(columns | {name: rows[name] for name in ("fingerprint", "file")}),
                corpus.words(part),
            )
            if fate == "removed":
                is_linked = pc.or_(pc.coalesce(table["key"], table["translation"]).is_valid(), is_trained)
                wanted = pc.and_(pc.not_equal(rows["reason"], BENCHMARK), is_linked)
                table, index = table.filter(wanted), index.filter(wanted)
            elif (is_copy := is_template_copy(index.types["folded"], index.ids, index.offsets)).any():
                table, index = table.filter(~is_copy), index.filter(~is_copy)
            yield index.types, Part(index.ids, index.offsets, table, is_trained)


def _prepare(kind: str, training: Training, threads: int) -> None:
    cache = replace(training.cache(threads), is_preparing=True)
    with open_tokens(training.tokens) as tokens, suppress(UserError):  # each model will meet it, and say so
        prepare(tokens, training.corpus.manifest.profile, cache, kind)


def _train(training: Training, threads: int) -> str | None:
    start, corpus = time.perf_counter(), training.corpus.manifest
    try:
        with open_tokens(training.tokens) as tokens:
            model = train_model(tokens, corpus.profile, training.cache(threads))
            model = replace(model, passages=Passages.of(tokens, corpus.excluded), sources=corpus.sources)
    except UserError as error:
        return str(error)
    store.save(model, training.out, training.key, {"train": time.perf_counter() - start})
    training.cache().checkpoint.delete()
    return None
