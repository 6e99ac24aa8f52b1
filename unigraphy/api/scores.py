"""Scoring models and LLMs without a job file."""

import os
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeAlias

from unigraphy.api.inputs import Rows, as_files
from unigraphy.embeddings.model import Model
from unigraphy.embeddings.store import load
from unigraphy.errors import UserError, raise_failures
from unigraphy.eval.files import PAIRS
from unigraphy.eval.llm.rankers import Estimates, LlmRankers
from unigraphy.eval.report.for_papers import writer_for
from unigraphy.eval.results import Evaluation, Leaderboard
from unigraphy.eval.scoring import score_baselines, score_model
from unigraphy.jobs.plan import is_job_file, plan_job, read_benchmarks
from unigraphy.jobs.run import Outcome
from unigraphy.orthography.profile import load_profile
from unigraphy.progress import log
from unigraphy.schemas.checking import check
from unigraphy.schemas.job import Job
from unigraphy.schemas.scores import Scores
from unigraphy.storage import Location, PathLike
from unigraphy.storage.paths import Paths, distinct, listed

AnyModel: TypeAlias = Model | PathLike
Models: TypeAlias = AnyModel | Sequence[AnyModel] | Mapping[str, AnyModel]
Entries: TypeAlias = PathLike | Mapping[str, Any] | Sequence[PathLike | Mapping[str, Any]]
"""LLMs, or files of pasted rankings, as a job file names them."""


def evaluate(
    models: Models,
    benchmarks: Rows,
    *,
    llms: Entries = (),
    rankings: Entries = (),
    replies: PathLike = "replies",
    columns: Mapping[str, str | int] | None = None,
    save: Paths = (),
    keep_going: bool = False,
) -> Evaluation:
    """Score models and LLMs on benchmarks, beside character TF-IDF and chance.

    Args:
        models: Models, their folders or Hub ids, or the outcome of a job. A dict gives them names.
        benchmarks: Benchmark files; or a table with a benchmark's columns, or a list of `(a, b, score)`.
        llms: LLMs that rank the blocks too: `provider/model`, or a dict with a job file's keys for one.
        rankings: Files of rankings that were pasted from a chat.
        replies: The folder where the LLMs' replies are stored.
        columns: The benchmarks' own headers or numbers for our columns, such as `{"a": "word1"}`.
        save: Files for the leaderboard, ending in `.csv`, `.tex` or `.svg`.
        keep_going: If an LLM fails, give the other scores with its reason in `failures`, and do not raise.
    """
    rankers, named = _rankers(benchmarks, llms, rankings, replies, columns), dict(_named(models))
    if not rankers.benchmarks or not (named or rankers.judges or rankers.pasted):
        raise UserError("name at least one model and one benchmark.")
    for file in listed(save):
        writer_for(Location.parse(file))  # a wrong name is told before the work
    scores, profiles = [], set()
    for name, given in named.items():
        model = given if isinstance(given, Model) else load(given)
        scores.append(score_model(name, model, rankers.benchmarks))
        profiles.add(model.profile)
    for score in Scores.join(scores).scores:
        if score.trained_on:
            advice = "Build its corpus with --exclude."
            log.warning(
                "%s was trained on %d texts of %s. %s", score.model, score.trained_on, score.benchmark, advice
            )
    judged, failures = rankers.score()
    if not keep_going:
        raise_failures(failures)
    baselines = score_baselines(profiles or [load_profile("nahuatl")], rankers.benchmarks)
    evaluation = Evaluation(Scores.join([*scores, judged, baselines]), rankers.benchmarks, failures)
    for file in listed(save):
        evaluation.save(file)
    return evaluation


def compare(
    models: Models,
    benchmarks: Rows,
    *,
    llms: Entries = (),
    rankings: Entries = (),
    replies: PathLike = "replies",
) -> Leaderboard:
    """Like `evaluate`, with a model's seeds taken together, and each paired with the benchmark's leader.

    Args:
        models: Models, their folders or Hub ids, or the outcome of a job. A dict gives them names.
        benchmarks: Benchmark files; or a table with a benchmark's columns, or a list of `(a, b, score)`.
        llms: LLMs that rank the blocks too: `provider/model`, or a dict with a job file's keys for one.
        rankings: Files of rankings that were pasted from a chat.
        replies: The folder where the LLMs' replies are stored.
    """
    return evaluate(models, benchmarks, llms=llms, rankings=rankings, replies=replies).leaderboard


def estimate_requests(
    benchmarks: Rows,
    *,
    llms: Entries = (),
    replies: PathLike = "replies",
    columns: Mapping[str, str | int] | None = None,
) -> Estimates:
    """Count the requests and tokens that each LLM still needs. Nothing is sent.

    Args:
        benchmarks: As for `evaluate`; or a job file, which names the rest too.
        llms: `provider/model`, or a dict with a job file's keys for one.
        replies: The folder where the LLMs' replies are stored.
        columns: As for `evaluate`.
    """
    if isinstance(benchmarks, str | os.PathLike) and is_job_file(benchmarks):
        return plan_job(benchmarks).rankers.estimates()
    return _rankers(benchmarks, llms, (), replies, columns).estimates()


def _rankers(
    benchmarks: Rows, llms: Entries, rankings: Entries, replies: PathLike, columns: Mapping | None = None
) -> LlmRankers:
    with as_files(benchmarks, "benchmark", PAIRS) as files:
        entries = [{"path": file, "columns": columns or {}} for file in files]
        job = check(Job, {"sources": "", "benchmarks": entries, "llms": llms, "rankings": rankings})
        return LlmRankers.of(job.llms, job.rankings, read_benchmarks(job.benchmarks), Location.parse(replies))


def _named(models: Models) -> Iterator[tuple[str, AnyModel]]:
    """A stored model is called by its path, and one in memory by its settings."""
    if isinstance(models, Outcome):
        models = models.models
    if isinstance(models, Mapping):
        return ((str(name), model) for name, model in models.items())
    given = [models] if isinstance(models, Model | str | os.PathLike) else list(dict.fromkeys(models))
    names = [model.name if isinstance(model, Model) else os.fspath(model) for model in given]
    return zip(distinct(names), given, strict=True)
