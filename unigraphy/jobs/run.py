"""A whole job, from its file to its report."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from unigraphy import __version__
from unigraphy.embeddings.store import load
from unigraphy.eval.report import Report, for_papers
from unigraphy.eval.report.paper_tables import paper_tables
from unigraphy.eval.results import Effects, Evaluation
from unigraphy.jobs.holding_out import with_held_out
from unigraphy.jobs.plan import JOB_OUTPUTS, Plan, plan_job
from unigraphy.pipelines.corpus.build import build_corpus
from unigraphy.pipelines.corpus.stored import Corpus
from unigraphy.pipelines.engines import Engine, open_engine
from unigraphy.pipelines.scoring import score_models, score_pretrained
from unigraphy.pipelines.statistics import describe
from unigraphy.pipelines.training import train_models
from unigraphy.pipelines.withdrawal import delete_stale_models
from unigraphy.progress import log
from unigraphy.results import Result, Section
from unigraphy.schemas.choices import EngineName, Stage, chosen
from unigraphy.schemas.manifests import JobManifest, ModelManifest, listing
from unigraphy.schemas.scores import Score, Scores, as_json
from unigraphy.storage import Location, PathLike, content_key
from unigraphy.storage.output import claim, sweep
from unigraphy.storage.ownership import TABLE_NAMES, TABLES
from unigraphy.storage.seals import sealed


@dataclass(frozen=True, repr=False)
class Outcome(Result):
    """What a job made: its `corpus`, its `models`' folders by name, their `scores`, and any `failures`.

    It works as the path of the job's output, and prints as its leaderboard.
    """

    out: Location
    corpus: Corpus
    models: dict[str, Location] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)
    """Why each of the other models could not be trained, and why anyone else's has no score."""
    measured: Scores = field(default_factory=Scores)

    @property
    def scores(self) -> list[Score]:
        return self.measured.scores

    @property
    def effects(self) -> Effects:
        """What each setting of the grid does to the scores."""
        return Effects(self.measured.effects)

    def __fspath__(self) -> str:
        return str(self.out)

    def records(self) -> list[dict[str, Any]]:
        return Evaluation(self.measured).records()

    def sections(self) -> Iterator[Section]:
        yield repr(self.corpus)
        yield from Evaluation(self.measured).sections() if self.scores else self.models
        yield from (f"{name} failed: {reason}" for name, reason in self.failures.items())


def run(
    job_file: PathLike,
    *,
    out: PathLike | None = None,
    engine: EngineName = "local",
    workers: int | None = None,
    beam_options: Sequence[str] = (),
    until: Stage = "report",
) -> Outcome:
    """Run a job file. Work that an earlier run finished is not done again.

    Args:
        job_file: The job's YAML file.
        out: The output folder, in place of the job file's own.
        engine: What runs the tasks.
        workers: How many cores to use. The default is all.
        beam_options: Beam's own command-line options.
        until: The last stage to run.
    """
    until = chosen("stage", until, Stage)
    plan = plan_job(job_file, out)
    with begin(plan, engine, workers, beam_options) as (work, opened):
        return run_stages(with_held_out(plan, work, opened), work, opened, until)


@contextmanager
def begin(
    plan: Plan, engine: str, workers: int | None, beam_options: Sequence[str]
) -> Iterator[tuple[Location, Engine]]:
    """Take the output, and give its work folder and an engine whose workers end before it is let go."""
    opened = open_engine(engine, workers, beam_options, plan.spec.shared_storage(plan.out))
    with claim(plan.out, "job", JOB_OUTPUTS) as work, sealed(work), opened:
        yield work, opened


def run_stages(plan: Plan, work: Location, engine: Engine, until: Stage = "report") -> Outcome:
    corpus = build_corpus(plan.spec, plan.out / "corpus", work, engine)
    if until == "corpus":
        return Outcome(plan.out, corpus)

    folders = {name: plan.out / "models" / name for name in plan.grid}
    faults = train_models(corpus, {folders[name]: plan.grid[name] for name in folders}, work, engine)
    models = {name: folder for name, folder in folders.items() if folder not in faults}
    failures = {folder.name: fault for folder, fault in faults.items()}
    delete_stale_models(plan.out / "models", models, corpus)
    if until == "train":
        return Outcome(plan.out, corpus, models, failures)

    judged, unanswered = plan.rankers.score()
    pretrained, unscored = score_pretrained(plan.pretrained, plan.benchmarks, work)
    others = Scores.join([pretrained, judged])
    scores = score_models(models, plan.benchmarks, plan.spec.profile, work, engine, others)
    outcome = Outcome(plan.out, corpus, models, failures | unscored | unanswered, scores)
    _report(plan, outcome, scores, work, engine)
    return outcome


def _report(plan: Plan, outcome: Outcome, scores: Scores, work: Location, engine: Engine) -> None:
    corpus = outcome.corpus.manifest
    models = {name: ModelManifest.of(folder) for name, folder in outcome.models.items()}
    key = content_key(
        __version__,
        plan.title,
        corpus.model_dump(include={"key", "sources"}),
        {name: model.key for name, model in models.items()},
        [(benchmark.key, benchmark.note) for benchmark in plan.benchmarks],
        outcome.failures,
        [score.model_dump() for score in scores.scores if score.model not in models],
    )
    if JobManifest.current(plan.out, key):
        log.info("report: up to date")
        return
    statistics = describe(outcome.corpus, work, engine)
    seconds = corpus.seconds | {f"train {name}": model.seconds["train"] for name, model in models.items()}
    seconds |= {"score": scores.seconds, "count word types": statistics.seconds}
    shown = next((one.model for one in scores.leaderboard if one.model in models), next(iter(models), None))
    model = load(outcome.models[shown]) if shown else None
    report = Report(
        title=plan.title,
        corpus=corpus,
        statistics=statistics,
        benchmarks=plan.benchmarks,
        leaderboard=scores.leaderboard,
        effects=scores.effects,
        shown=shown,
        model=model,
        failures=outcome.failures,
        seconds=seconds,
    )
    contents = {"report.html": report.html().encode(), "scores.json": as_json(scores.scores).encode()}
    for ending, write in for_papers.FORMATS.items():
        if scores.leaderboard:
            contents[f"scores.{ending}"] = write(scores.leaderboard).encode()
        else:
            (plan.out / f"scores.{ending}").delete()
    tables = paper_tables(plan.benchmarks, scores, plan.spec.profile) if scores.leaderboard else {}
    contents |= {f"{TABLES}/{name}": text.encode() for name, text in tables.items()}
    sweep(plan.out / TABLES, TABLE_NAMES, keep=tables)
    for name, content in contents.items():
        (plan.out / name).write_bytes(content)
    JobManifest(
        key=key,
        **listing(plan.out, contents),
        seconds=seconds,
        models=list(models),
        failures=outcome.failures,
    ).save(plan.out)
    log.info("report: %s", plan.out / "report.html")
