"""Scoring models and LLMs without a job file."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias

from unigraphy.api.inputs import Rows, as_files
from unigraphy.embeddings.model import Model
from unigraphy.embeddings.store import load
from unigraphy.errors import UserError, raise_failures
from unigraphy.eval.benchmarks import Benchmark
from unigraphy.eval.files import PAIRS
from unigraphy.eval.llm.rankers import Estimates, LlmRankers
from unigraphy.eval.pretrained.encoders import Encoder
from unigraphy.eval.pretrained.finding import check_present, find, is_ours
from unigraphy.eval.pretrained.scoring import Pretrained, check_names
from unigraphy.eval.report.for_papers import writer_for
from unigraphy.eval.results import Evaluation, Leaderboard
from unigraphy.eval.scoring import score_baselines, score_model
from unigraphy.jobs.plan import is_job_file, plan_job
from unigraphy.jobs.run import Outcome
from unigraphy.jobs.sources import read_benchmarks
from unigraphy.orthography.profile import load_profile
from unigraphy.progress import log
from unigraphy.schemas.checking import check
from unigraphy.schemas.job import Job, PretrainedModel
from unigraphy.schemas.manifests import ModelManifest
from unigraphy.schemas.profile import Profile
from unigraphy.schemas.scores import Scores
from unigraphy.storage import Location, PathLike
from unigraphy.storage.paths import Paths, distinct, listed

AnyModel: TypeAlias = Model | PathLike | Encoder
Models: TypeAlias = AnyModel | Sequence[AnyModel] | Mapping[str, AnyModel]
Entries: TypeAlias = PathLike | Mapping[str, Any] | Sequence[PathLike | Mapping[str, Any]]
"""LLMs, endpoints or files of pasted rankings, as a job file names them."""


def evaluate(
    models: Models,
    benchmarks: Rows,
    *,
    endpoints: Entries = (),
    normalize: str | Sequence[str] = (),
    profile: PathLike | None = None,
    llms: Entries = (),
    rankings: Entries = (),
    replies: PathLike = "replies",
    columns: Mapping[str, str | int] | None = None,
    save: Paths = (),
    keep_going: bool = False,
) -> Evaluation:
    """Score models and LLMs on benchmarks, beside character TF-IDF and chance.

    Args:
        models: Ours or anyone's: models, folders, Hub ids, files of word vectors, objects with `encode`,
            or the outcome of a job. A dict gives them names.
        benchmarks: Benchmark files; or a table with a benchmark's columns, or a list of `(a, b, score)`.
        endpoints: Embedding models on a server: `provider/model`, or a dict with a job file's keys for one.
        normalize: Score others' models behind our normalizer too, in these spellings, such as `unigraphy`.
        profile: The profile of that normalizer. The default is that of our own `models`, or else `nahuatl`.
        llms: LLMs that rank the blocks too: `provider/model`, or a dict with a job file's keys for one.
        rankings: Files of rankings that were pasted from a chat.
        replies: The folder where the LLMs' replies and the endpoints' vectors are stored.
        columns: The benchmarks' own headers or numbers for our columns, such as `{"a": "word1"}`.
        save: Files for the leaderboard, ending in `.csv`, `.tex` or `.svg`.
        keep_going: If an LLM or an endpoint fails, do not raise: give the other scores, and its `failures`.
    """
    rankers, named = _rankers(benchmarks, llms, rankings, replies, columns), dict(_named(models))
    if not rankers.benchmarks or not (named or endpoints or rankers.judges or rankers.pasted):
        raise UserError("name at least one model and one benchmark.")
    for file in listed(save):
        writer_for(Location.parse(file))  # a wrong name is told before the work
    ours, others = _by_maker(named)
    if normalize and not (others or endpoints):
        raise UserError("`normalize` is for others' models. Ours have a normalizer of their own.")
    profiles = [
        one.profile if isinstance(one, Model) else ModelManifest.of(one).profile for one in ours.values()
    ]
    if profile or not profiles:
        profiles.insert(0, load_profile(profile))
    stored = [Pretrained(name, one, profiles[0], _targets(normalize)) for name, one in others.items()]
    served = _served(endpoints, normalize, profiles[0], replies)
    check_names([*named, *(one.name for one in served), *(judge.llm.label for judge in rankers.judges)])

    scores = [_score_ours(name, model, rankers.benchmarks) for name, model in ours.items()]
    scores += [model.score(rankers.benchmarks) for model in stored]
    judged, failures = rankers.score()
    for model in served:
        try:
            scores.append(model.score(rankers.benchmarks))
        except UserError as error:
            failures[model.name] = str(error)
    if not keep_going:
        raise_failures(failures)
    baselines = score_baselines(set(profiles), rankers.benchmarks)
    evaluation = Evaluation(Scores.join([*scores, judged, baselines]), rankers.benchmarks, failures)
    for file in listed(save):
        evaluation.save(file)
    return evaluation


def compare(
    models: Models,
    benchmarks: Rows,
    *,
    endpoints: Entries = (),
    normalize: str | Sequence[str] = (),
    profile: PathLike | None = None,
    llms: Entries = (),
    rankings: Entries = (),
    replies: PathLike = "replies",
) -> Leaderboard:
    """Like `evaluate`, with a model's seeds taken together, and each paired with the benchmark's leader.

    Args:
        models: Ours or anyone's: models, folders, Hub ids, files of word vectors, objects with `encode`,
            or the outcome of a job. A dict gives them names.
        benchmarks: Benchmark files; or a table with a benchmark's columns, or a list of `(a, b, score)`.
        endpoints: Embedding models on a server: `provider/model`, or a dict with a job file's keys for one.
        normalize: Score others' models behind our normalizer too, in these spellings, such as `unigraphy`.
        profile: The profile of that normalizer. The default is that of our own `models`, or else `nahuatl`.
        llms: LLMs that rank the blocks too: `provider/model`, or a dict with a job file's keys for one.
        rankings: Files of rankings that were pasted from a chat.
        replies: The folder where the LLMs' replies and the endpoints' vectors are stored.
    """
    return evaluate(
        models,
        benchmarks,
        endpoints=endpoints,
        normalize=normalize,
        profile=profile,
        llms=llms,
        rankings=rankings,
        replies=replies,
    ).leaderboard


def estimate_requests(
    benchmarks: Rows,
    *,
    endpoints: Entries = (),
    normalize: str | Sequence[str] = (),
    profile: PathLike | None = None,
    llms: Entries = (),
    replies: PathLike = "replies",
    columns: Mapping[str, str | int] | None = None,
) -> Estimates:
    """Count the requests and tokens that each LLM and endpoint still needs. Nothing is sent.

    Args:
        benchmarks: As for `evaluate`; or a job file, which names the rest too.
        endpoints: As for `evaluate`.
        normalize: As for `evaluate`.
        profile: As for `evaluate`.
        llms: `provider/model`, or a dict with a job file's keys for one.
        replies: The folder where the LLMs' replies and the endpoints' vectors are stored.
        columns: As for `evaluate`.
    """
    if isinstance(benchmarks, str | os.PathLike) and is_job_file(benchmarks):
        plan = plan_job(benchmarks)
        rankers, served = plan.rankers, plan.pretrained
    else:
        rankers = _rankers(benchmarks, llms, (), replies, columns)
        served = _served(endpoints, normalize, load_profile(profile), replies)
    return Estimates(
        [*rankers.estimates(), *(cost for one in served for cost in one.estimate(rankers.benchmarks))]
    )


def _rankers(
    benchmarks: Rows, llms: Entries, rankings: Entries, replies: PathLike, columns: Mapping | None = None
) -> LlmRankers:
    with as_files(benchmarks, "benchmark", PAIRS) as files:
        entries = [{"path": file, "columns": columns or {}} for file in files]
        job = check(Job, {"sources": "", "benchmarks": entries, "llms": llms, "rankings": rankings})
        return LlmRankers.of(job.llms, job.rankings, read_benchmarks(job.benchmarks), Location.parse(replies))


def _served(
    endpoints: Entries, normalize: str | Sequence[str], profile: Profile, replies: PathLike
) -> list[Pretrained]:
    return [
        Pretrained.served(
            entry.model_copy(update={"normalize": entry.normalize or _targets(normalize)}),
            profile,
            Location.parse(replies),
        )
        for entry in check(Job, {"sources": "", "endpoints": endpoints}).endpoints
    ]


def _targets(normalize: str | Sequence[str]) -> list[str]:
    return check(PretrainedModel, {"model": "", "normalize": normalize}).normalize


def _named(models: Models) -> Iterator[tuple[str, AnyModel]]:
    """A stored model is called by its path, ours in memory by its settings, and any other by its class."""
    if isinstance(models, Outcome):
        models = models.models
    if isinstance(models, Mapping):
        return ((str(name), model) for name, model in models.items())
    is_one = isinstance(models, os.PathLike | Encoder) or not isinstance(models, Iterable)
    listing: Any = [models] if is_one else models
    given = list({one if isinstance(one, str | os.PathLike) else id(one): one for one in listing}.values())
    return zip(distinct([*map(_name, given)]), given, strict=True)


def _name(model: AnyModel) -> str:
    if isinstance(model, str | os.PathLike):
        return os.fspath(model)
    return model.name if isinstance(model, Model) else type(model).__name__


def _by_maker(
    named: Mapping[str, AnyModel],
) -> tuple[dict[str, Model | Location], dict[str, Encoder | Location]]:
    """Our own models, and others'. Those on the Hub are downloaded."""
    ours: dict[str, Model | Location] = {}
    others: dict[str, Encoder | Location] = {}
    for name, model in named.items():
        if isinstance(model, str | os.PathLike):
            check_present(model)
            place = find(model)
            (ours if is_ours(place) else others)[name] = place
        elif isinstance(model, Model):
            ours[name] = model
        elif isinstance(model, Encoder):
            others[name] = model
        else:
            raise UserError(f"{name} is not a model: it is no path, and has no `encode`.")
    return ours, others


def _score_ours(name: str, model: Model | Location, benchmarks: Sequence[Benchmark]) -> Scores:
    scores = score_model(name, model if isinstance(model, Model) else load(model), benchmarks)
    for score in scores.scores:
        if score.trained_on:
            advice = "Build its corpus with --exclude."
            log.warning(
                "%s was trained on %d texts of %s. %s", name, score.trained_on, score.benchmark, advice
            )
    return scores
