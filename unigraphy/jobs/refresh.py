"""Running a job again, and releasing its results if they are new."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime

from unigraphy.eval.comparison import compare
from unigraphy.jobs.publishing.publish import publish
from unigraphy.jobs.releases import Release, Releases
from unigraphy.jobs.resolve import Plan, plan_job
from unigraphy.jobs.run import Outcome, begin, run_stages
from unigraphy.pipelines.engines import Engine
from unigraphy.pipelines.scoring import score_models
from unigraphy.progress import log
from unigraphy.schemas.manifests import JobManifest, ModelManifest
from unigraphy.schemas.releases import Latest, Refreshes, ReleaseManifest
from unigraphy.schemas.scores import Difference, Scores
from unigraphy.schemas.tables import DATASETS_FILE
from unigraphy.storage import Location, PathLike, content_key
from unigraphy.storage.output import MANIFEST, WORK

NEGLIGIBLE = 0.01
"""Training twice on the same text moves a score this much, and a large benchmark can tell even that."""


@dataclass(frozen=True)
class Refreshed:
    outcome: Outcome
    release: Release
    is_new: bool
    latest: int | None


def refresh(
    job_file: PathLike,
    *,
    out: PathLike | None = None,
    engine: str = "local",
    workers: int | None = None,
    beam_options: Sequence[str] = (),
) -> Refreshed:
    """Redo what changed, make a release, and move `latest` to it unless its scores clearly fell."""
    plan = plan_job(job_file, out)
    with begin(plan, engine, workers, beam_options) as (work, placer), _recording(plan.out):
        outcome = run_stages(plan, work, placer)
        releases, job = Releases(plan.out), JobManifest.open(plan.out)
        release = next(map(releases.__getitem__, releases.numbers()[-1:]), None)
        is_new = not release or release.manifest.key != job.key
        if not release or is_new:
            release = _release(plan, outcome, job, releases, work, placer)
        pointer = Latest.of(plan.out)
        if pointer.newest < release.number:
            chosen = pointer.release if release.manifest.held_back else release.number
            Latest(release=chosen, newest=release.number).save(plan.out)
        if releases.latest == release.number:
            _publish(plan, release, work)
        return Refreshed(outcome, release, is_new, releases.latest)


def _publish(plan: Plan, release: Release, work: Location) -> None:
    """Once for each release. One that failed is tried again by the next refresh."""
    for how in plan.publications:
        done = work / "published" / content_key(release.number, release.manifest.key, how.model_dump())
        if not done.is_file():
            log.info("published: %s, as %s", how.repository, publish(plan.out, **how.model_dump()).tag)
            done.write_bytes(b"")


def refreshes_file(out: Location) -> Location:
    return out / WORK / "refreshes.json"


@contextmanager
def _recording(out: Location) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        with suppress(OSError):
            earlier = Refreshes.read_if_there(refreshes_file(out)) or Refreshes()
            failed = {"last_failure": datetime.now(UTC), "fault": str(error)}
            earlier.model_copy(update=failed).write(refreshes_file(out))
        raise
    Refreshes(last_success=datetime.now(UTC)).write(refreshes_file(out))


def _release(
    plan: Plan, outcome: Outcome, job: JobManifest, releases: Releases, work: Location, engine: Engine
) -> Release:
    differences = []
    if releases.latest is not None:
        models = releases[releases.latest].models
        earlier = score_models(models, plan.benchmarks, None, work / "earlier", engine)
        differences = _differences(plan, outcome.measured, earlier)
    reasons = [f"{name} failed" for name in outcome.failures if name in plan.grid] + [
        f"{one.model} fell by {-one.difference:.3f} on {one.benchmark}"
        for one in differences
        if one.high < 0 and one.difference < -NEGLIGIBLE
    ]

    number = max([Latest.of(plan.out).newest, *releases.numbers()]) + 1
    folder = releases.folder / str(number)
    folder.delete()
    names = [*job.files, *(f"corpus/{name}" for name in [*outcome.corpus.manifest.files, MANIFEST])]
    for model, place in outcome.models.items():
        names += [f"models/{model}/{name}" for name in [*ModelManifest.open(place).files, MANIFEST]]
    for name in names:
        (plan.out / name).copy_to(folder / name)
    (plan.out / "corpus" / DATASETS_FILE).copy_to(folder / "corpus" / DATASETS_FILE)
    sizes = folder.files()
    manifest = ReleaseManifest(
        key=job.key,
        files={name: sizes[name] for name in names},
        number=number,
        made=datetime.now(UTC),
        models=job.models,
        compared_with=releases.latest,
        differences=differences,
        held_back="; ".join(reasons) or None,
    )
    manifest.save(folder)
    return Release(folder, manifest)


def _differences(plan: Plan, new: Scores, old: Scores) -> list[Difference]:
    """Each model beside its earlier self; or, if the grid has no name in common, the best beside the best.

    An earlier model that was trained on a benchmark's texts is no fair match on it.
    """
    pairs = []
    for benchmark in plan.benchmarks:
        ours, theirs = (
            {
                s.model: s
                for s in side.scores
                if s.benchmark == benchmark.name and s.family and not s.trained_on
            }
            for side in (new, old)
        )
        names = [(name, name) for name in ours if name in theirs]
        if ours and theirs and not names:
            names = [(max(ours, key=lambda n: ours[n].score), max(theirs, key=lambda n: theirs[n].score))]
        pairs += [(benchmark, new.runs(a, benchmark.name), old.runs(b, benchmark.name)) for a, b in names]
    return [compare(*pair, comparisons=len(pairs)) for pair in pairs]
