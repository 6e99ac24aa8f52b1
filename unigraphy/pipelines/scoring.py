"""The scoring stage: one task for each model, and one for the baselines."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from unigraphy.embeddings.store import load
from unigraphy.errors import UserError
from unigraphy.eval.benchmarks import Benchmark
from unigraphy.eval.effects import effects
from unigraphy.eval.leaderboard import leaderboard
from unigraphy.eval.pretrained.scoring import Pretrained
from unigraphy.eval.scoring import score_baselines, score_model
from unigraphy.pipelines.engines import Engine, Task
from unigraphy.progress import log
from unigraphy.schemas.manifests import ModelManifest
from unigraphy.schemas.profile import Profile
from unigraphy.schemas.scores import Scores
from unigraphy.storage import Location, content_key
from unigraphy.storage.keys import file_stamp
from unigraphy.storage.output import sweep

VERSION = 3
"""Raise it when the same model and benchmark would get another score."""
LETTERS_PER_SECOND, MODEL_BYTES_PER_SECOND = 500_000, 50 << 20


def score_models(
    models: Mapping[str, Location],
    benchmarks: Sequence[Benchmark],
    profile: Profile | None,
    work: Location,
    engine: Engine,
    others: Scores | None = None,
) -> Scores:
    """Every model's scores and, with a profile, the baselines' and the leaderboard."""
    if not benchmarks:
        return Scores()
    key = content_key(VERSION, [benchmark.key for benchmark in benchmarks])
    reading = sum(len(text) for one in benchmarks for text in one.texts) / LETTERS_PER_SECOND
    scorers: dict[str, Task[Scores]] = {}
    for name, folder in models.items():
        manifest = ModelManifest.of(folder)
        scorers[content_key(key, name, manifest.model_dump(include={"key", "digests"}))] = Task(
            partial(_score, name, folder, benchmarks),
            seconds=reading + sum(manifest.files.values()) / MODEL_BYTES_PER_SECOND,
        )
    if profile:
        baselines = partial(score_baselines, [profile], benchmarks)
        scorers[content_key(key, profile.model_dump())] = Task(baselines, seconds=reading)

    files = {work / "scores" / f"{key}.json": scorer for key, scorer in scorers.items()}
    tasks = [
        Task(partial(_store, scorer.work, file), seconds=scorer.seconds)
        for file, scorer in files.items()
        if not file.is_file()
    ]
    start = time.perf_counter()
    engine.map("score", tasks)
    log.info("scores: %s", f"done ({time.perf_counter() - start:.1f} s)" if tasks else "up to date")
    others = others or Scores()
    scores = Scores.join([*map(Scores.read, files), others])
    table = (
        work
        / "scores"
        / f"{content_key([file.name for file in files], others.model_dump(exclude={'seconds'}))}.json"
    )
    if profile and not table.is_file():
        Scores(leaderboard=leaderboard(benchmarks, scores), effects=effects(benchmarks, scores)).write(table)
    sweep(work / "scores", ".*", {file.name for file in [*files, table]})
    compared = Scores.read(table) if profile else Scores()
    return scores.model_copy(update={"leaderboard": compared.leaderboard, "effects": compared.effects})


def score_pretrained(
    models: Sequence[Pretrained], benchmarks: Sequence[Benchmark], work: Location
) -> tuple[Scores, dict[str, str]]:
    """The scores of the models that the job did not train, and why any of them has none."""
    scores, failures, kept = [], {}, set()
    for model in models if benchmarks else ():
        try:
            if isinstance(place := model.found(), Location):
                file = work / "pretrained" / f"{_key(model, place, benchmarks)}.json"
                if not file.is_file():
                    log.info("scores: %s", model.name)
                    _store(partial(replace(model, model=place).score, benchmarks), file)
                scores.append(Scores.read(file))
                kept.add(file.name)
            else:  # an endpoint, whose vectors are stored
                scores.append(model.score(benchmarks))
        except (UserError, OSError) as error:
            failures[model.name] = str(error)
    if not failures:
        sweep(work / "pretrained", ".*", kept)
    return Scores.join(scores), failures


def _key(model: Pretrained, place: Location, benchmarks: Sequence[Benchmark]) -> str:
    files = [place] if place.is_file() else [place / name for name in sorted(place.files())]
    return content_key(
        VERSION,
        [benchmark.key for benchmark in benchmarks],
        [(str(file), file_stamp(file)) for file in files],
        model.name,
        model.targets,
        model.profile.model_dump(),
    )


def _score(name: str, folder: Location, benchmarks: Sequence[Benchmark]) -> Scores:
    return score_model(name, load(folder), benchmarks)


def _store(scorer: Callable[[], Scores], file: Location) -> None:
    start = time.perf_counter()
    scores = scorer()
    scores.model_copy(update={"seconds": time.perf_counter() - start}).write(file)
