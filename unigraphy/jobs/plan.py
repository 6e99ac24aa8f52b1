"""From the names in a job file or on a command line to checked things, before any work."""

from collections.abc import Sequence
from dataclasses import dataclass

from unigraphy.embeddings.train import check_trainable
from unigraphy.errors import UserError, require_extra, unknown
from unigraphy.eval.benchmarks import Benchmark
from unigraphy.eval.llm.rankers import LlmRankers
from unigraphy.eval.pretrained.scoring import Pretrained, check_names
from unigraphy.formats.decoding import read_text
from unigraphy.jobs.sources import corpus_spec, read_benchmarks
from unigraphy.orthography.normalizer import UNCHANGED, shared_normalizer
from unigraphy.pipelines.corpus.plan import CorpusSpec
from unigraphy.schemas.checking import check_yaml
from unigraphy.schemas.job import Job, Publication
from unigraphy.schemas.profile import Profile
from unigraphy.schemas.settings import Settings
from unigraphy.storage import Location, PathLike
from unigraphy.storage.ownership import TABLES

MAX_JOB_FILE = 4 << 20
JOB_OUTPUTS = (
    "corpus",
    "models",
    "releases",
    "latest.json",
    "replies",
    "report.html",
    TABLES,
    *(f"scores.{ending}" for ending in ("json", "csv", "tex", "svg")),
)


@dataclass(frozen=True)
class Plan:
    """A job with every name in it resolved."""

    title: str
    spec: CorpusSpec
    grid: dict[str, Settings]
    benchmarks: list[Benchmark]
    out: Location
    rankers: LlmRankers
    pretrained: list[Pretrained]
    publications: list[Publication]
    hold_out: float


def read_job(job_file: PathLike) -> tuple[Job, Location]:
    file = Location.parse(job_file)
    return check_yaml(Job, read_text(file, MAX_JOB_FILE), file), file


def is_job_file(path: PathLike) -> bool:
    return Location.parse(path).name.lower().endswith((".yaml", ".yml"))


def output_of(job: PathLike) -> Location:
    """A job's output folder, named by itself or by the job's file."""
    if is_job_file(job):
        values, file = read_job(job)
        return Location.parse(values.output, file.parent)
    if not Location.parse(job).is_folder():
        raise UserError(f"{job} is neither a job file nor a job's output folder.")
    return Location.parse(job)


def plan_job(job_file: PathLike, out: PathLike | None = None) -> Plan:
    """Paths in a job file start at its own folder."""
    job, file = read_job(job_file)
    output = Location.parse(out) if out else Location.parse(job.output, file.parent)
    benchmarks = read_benchmarks(job.benchmarks, file.parent)
    spec = corpus_spec(job, benchmarks, file.parent, output)
    grid = {name: _with_task(settings, benchmarks, spec.profile) for name, settings in job.grid().items()}
    for settings in grid.values():
        check_trainable(settings, spec.profile)
    rankers = LlmRankers.of(job.llms, job.rankings, benchmarks, output / "replies", file.parent)
    pretrained = [Pretrained.stored(entry, spec.profile, file.parent) for entry in job.pretrained]
    pretrained += [Pretrained.served(entry, spec.profile, output / "replies") for entry in job.endpoints]
    check_names([*grid, *(one.name for one in pretrained), *(llm.label for llm in job.llms)])
    if job.publish:
        require_extra("hub", "huggingface_hub")
    return Plan(
        job.name or file.name, spec, grid, benchmarks, output, rankers, pretrained, job.publish, job.hold_out
    )


def _with_task(settings: Settings, benchmarks: Sequence[Benchmark], profile: Profile) -> Settings:
    """Add the words of the benchmark that is a model's `task` to its `vocabulary`."""
    if not settings.task:
        return settings
    by_name = {benchmark.name: benchmark for benchmark in benchmarks}
    if settings.task not in by_name:
        raise UserError(f"task: {unknown('benchmark', settings.task, by_name)}")
    tokens = shared_normalizer(profile, UNCHANGED).tokens
    words = {word for text in by_name[settings.task].texts for word in tokens(text)}
    return settings.model_copy(update={"vocabulary": sorted({*settings.vocabulary, *words})})
