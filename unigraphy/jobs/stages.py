"""One stage at a time, without a job file."""

import os
from collections.abc import Sequence
from typing import Any

from unigraphy.embeddings.model import Model
from unigraphy.embeddings.store import load
from unigraphy.embeddings.train import check_device, check_trainable
from unigraphy.errors import UserError, raise_failures
from unigraphy.eval.scoring import score_baselines, score_model
from unigraphy.eval.standings import standings
from unigraphy.jobs.panel import Panel
from unigraphy.jobs.paths import Paths, listed
from unigraphy.jobs.resolve import corpus_recipe, read_benchmarks
from unigraphy.orthography.profile import load_profile
from unigraphy.pipelines.corpus import build
from unigraphy.pipelines.corpus.plan import Recipe
from unigraphy.pipelines.corpus.stored import Corpus, is_corpus
from unigraphy.pipelines.engines import open_engine
from unigraphy.pipelines.training import train_models
from unigraphy.progress import log
from unigraphy.readers.discovery import find_files
from unigraphy.schemas.checking import check
from unigraphy.schemas.job import Job
from unigraphy.schemas.scores import Score, Scores, Standing
from unigraphy.schemas.settings import Settings
from unigraphy.storage import Location, PathLike
from unigraphy.storage.output import claim, let_go
from unigraphy.storage.seals import sealed


def build_corpus(
    files: Paths,
    out: PathLike,
    *,
    profile: PathLike = "nahuatl",
    to: str = "unigraphy",
    column: str = "text",
    spelling: str | None = None,
    encoding: str | None = None,
    words: PathLike | None = None,
    tier: str | None = None,
    wrapped: bool = False,
    sentences: bool = False,
    normalizer: PathLike | None = None,
    tagger: PathLike | None = None,
    lid: PathLike | None = None,
    duplicates: str = "near",
    threshold: float = 0.8,
    exclude: Paths = (),
    engine: str = "local",
    workers: int | None = None,
    beam_options: Sequence[str] = (),
) -> Corpus:
    """Normalize and deduplicate files, folders and globs. Where they repeat each other, the earlier wins."""
    folder = Location.parse(out)
    source = {
        "columns": {"text": column},
        "spelling": spelling,
        "encoding": encoding,
        "tier": tier,
        "wrapped": wrapped,
        "sentences": sentences,
        "normalizer": normalizer and os.fspath(normalizer),
        "tagger": tagger and os.fspath(tagger),
        "lid": lid and os.fspath(lid),
    }
    job = {
        "profile": os.fspath(profile),
        "to": to,
        "duplicates": {"remove": duplicates, "threshold": threshold},
        "words": words and os.fspath(words),
    }
    recipe = _recipe(files, exclude, folder, source, job)
    placer = open_engine(engine, workers, beam_options)
    with claim(folder, "corpus") as work, sealed(work), placer:
        return build.build_corpus(recipe, folder, work, placer)


def _recipe(
    files: Paths, exclude: Paths, out: Location, source: dict[str, Any], job: dict[str, Any]
) -> Recipe:
    """Each file is a source of its own."""
    ignore = [*map(Location.parse, listed(exclude))]
    found = [file for path in listed(files) for file in find_files(Location.parse(path), ignore).values()]
    sources = [{"path": str(file), **source} for file in found]
    checked = check(Job, {"sources": sources, "benchmarks": listed(exclude), **job})
    return corpus_recipe(checked, read_benchmarks(checked.benchmarks), None, out)


def train(
    corpus: PathLike | Corpus, out: PathLike, *, profile: PathLike | None = None, **settings: Any
) -> Model:
    """Train one model into the folder `out`, and return it. docs/job-file.md lists the settings.

    `corpus` is a folder that `build_corpus` made, or else the text to make one from, with `profile`.
    """
    return load(train_into(corpus, out, profile, check(Settings, settings)))


def train_into(
    corpus: PathLike | Corpus, out: PathLike, profile: PathLike | None, settings: Settings
) -> Location:
    folder = Location.parse(out)
    source: Corpus | Recipe
    if isinstance(corpus, Corpus):
        source = corpus
    elif is_corpus(corpus):
        source = Corpus.open(corpus)
    else:
        source = _recipe(corpus, (), folder, {}, {"profile": os.fspath(profile or "nahuatl")})
    if profile and isinstance(source, Corpus):
        raise UserError(f"{source.folder} already has its profile. Give one only with text files.")
    check_trainable(settings, source.manifest.profile if isinstance(source, Corpus) else source.profile)
    check_device(settings)

    with open_engine(workers=settings.threads) as engine, claim(folder, "model") as work:
        if isinstance(source, Recipe):
            source = build.build_corpus(source, work / "corpus", work, engine)
        faults = train_models(source, {folder: settings}, work, engine)
    let_go(folder)
    if faults:
        raise UserError(faults[folder])
    return folder


Named = Sequence[str | dict[str, Any]]
"""LLMs, or files of pasted rankings, as a job file names them."""


def evaluate(
    models: Paths, benchmarks: Paths, *, llms: Named = (), rankings: Named = (), replies: PathLike = "replies"
) -> list[Score]:
    """Score saved models, and any LLMs, on benchmark files, beside character TF-IDF and chance."""
    return _whole(*measure(models, panel_for(benchmarks, llms, rankings, replies))).scores


def compare(
    models: Paths, benchmarks: Paths, *, llms: Named = (), rankings: Named = (), replies: PathLike = "replies"
) -> list[Standing]:
    """Like `evaluate`, with a model's seeds taken together, and each paired with the benchmark's leader."""
    panel = panel_for(benchmarks, llms, rankings, replies)
    return standings(panel.benchmarks, _whole(*measure(models, panel)))


def _whole(scores: Scores, failures: dict[str, str]) -> Scores:
    raise_failures(failures)
    return scores


def panel_for(benchmarks: Paths, llms: Named, rankings: Named, replies: PathLike) -> Panel:
    job = check(Job, {"sources": "", "benchmarks": listed(benchmarks), "llms": llms, "rankings": rankings})
    return Panel.of(job.llms, job.rankings, read_benchmarks(job.benchmarks), Location.parse(replies))


def measure(models: Paths, panel: Panel) -> tuple[Scores, dict[str, str]]:
    """The scores, and why any LLM has none."""
    read, profiles = panel.benchmarks, set()
    if not read or not (listed(models) or panel.judges or panel.pasted):
        raise UserError("name at least one model and one benchmark.")
    scores = []
    for name in dict.fromkeys(listed(models)):
        model = load(name)
        scores.append(score_model(name, model, read))
        profiles.add(model.profile)
    for score in Scores.join(scores).scores:
        if score.trained_on:
            log.warning(
                "%s was trained on %d texts of %s. Build its corpus with --exclude.",
                *(score.model, score.trained_on, score.benchmark),
            )
    judged, failures = panel.score()
    return Scores.join(
        [*scores, judged, score_baselines(profiles or [load_profile("nahuatl")], read)]
    ), failures
