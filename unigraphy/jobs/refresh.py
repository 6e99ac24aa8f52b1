"""Running a job again, and releasing its results if they are new."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from unigraphy.errors import UserError
from unigraphy.eval.comparison import compare
from unigraphy.jobs.holding_out import with_held_out
from unigraphy.jobs.plan import Plan, plan_job
from unigraphy.jobs.publishing.publish import publish
from unigraphy.jobs.releases import Release, Releases
from unigraphy.jobs.run import Outcome, begin, run_stages
from unigraphy.pipelines.engines import Engine
from unigraphy.pipelines.scoring import score_models
from unigraphy.progress import log
from unigraphy.schemas.choices import EngineName
from unigraphy.schemas.manifests import (
    CorpusManifest,
    JobManifest,
    Manifest,
    ModelManifest,
    NewerFormat,
    listing,
)
from unigraphy.schemas.releases import Latest, Refreshes, ReleaseManifest
from unigraphy.schemas.scores import Difference, Scores
from unigraphy.schemas.tables import DATASETS_FILE
from unigraphy.storage import Location, PathLike, content_key
from unigraphy.storage.keys import file_digest
from unigraphy.storage.output import MANIFEST, WORK
from unigraphy.storage.ownership import mark

NEGLIGIBLE = 0.01
"""Training twice on the same text moves a score this much, and a large benchmark can tell even that."""
MOST_LOST = 0.2
"""A release that has lost this share of the rows may come from a disk that was not mounted."""


@dataclass(frozen=True)
class Refreshed:
    """A refresh's `outcome` and its `release`. It works as the path of that release."""

    outcome: Outcome = field(repr=False)
    release: Release
    is_new: bool
    latest: int | None

    def __fspath__(self) -> str:
        return str(self.release.folder)


def refresh(
    job_file: PathLike,
    *,
    out: PathLike | None = None,
    engine: EngineName = "local",
    workers: int | None = None,
    beam_options: Sequence[str] = (),
) -> Refreshed:
    """Redo what changed, make a release, and move `latest` to it unless scores fell or many rows went.

    Args:
        job_file: The job's YAML file.
        out: The output folder, in place of the job file's own.
        engine: What runs the tasks.
        workers: How many cores to use. The default is all.
        beam_options: Beam's own command-line options.
    """
    plan = plan_job(job_file, out)
    with begin(plan, engine, workers, beam_options) as (work, opened), _recording(plan.out):
        plan = with_held_out(plan, work, opened)
        outcome = run_stages(plan, work, opened)
        releases, job = Releases(plan.out), JobManifest.of(plan.out)
        releases.delete_unfinished()
        release = _unchanged_release(releases, job)
        is_new = release is None
        release = release or _release(plan, outcome, job, releases, work, opened)
        pointer = Latest.of(plan.out)
        if pointer.newest < release.number:
            chosen = pointer.release if release.manifest.held_back else release.number
            Latest(release=chosen, newest=release.number).save(plan.out)
        if releases.latest == release.number:
            _publish(plan, release, work)
        return Refreshed(outcome, release, is_new, releases.latest)


def _unchanged_release(releases: Releases, job: JobManifest) -> Release | None:
    """The newest release, if it has the job's results. Its damaged files are copied from those again."""
    try:
        release = releases[max(releases.numbers(), default=0)]
    except NewerFormat:
        raise
    except UserError:  # there is none, or its manifest is damaged
        return None
    if release.manifest.key != job.key:
        return None
    for name in release.manifest.damaged(release.folder):
        original = releases.out / name
        if not original.is_file() or file_digest(original) != release.manifest.digests[name]:
            log.warning("%s is damaged, so a new release takes its place.", release.folder / name)
            return None
        log.warning("%s was missing or damaged, and is copied again.", release.folder / name)
        original.copy_to(release.folder / name)
    return release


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
    differences, reasons = [], [f"{name} failed" for name in outcome.failures if name in plan.grid]
    if releases.latest is not None:
        try:
            latest = releases[releases.latest]
            before, now = latest.corpus.total("read"), outcome.corpus.manifest.total("read")
            if before - now >= MOST_LOST * before:
                reasons.append(f"it has {now:,} rows, and release {latest.number} has {before:,}")
            earlier = score_models(latest.models, plan.benchmarks, None, work / "earlier", engine)
            differences = _differences(plan, outcome.measured, earlier)
        except NewerFormat:
            raise
        except UserError as error:
            log.warning("The scores cannot be compared with those of the latest release: %s", error)
    reasons += [
        f"{one.model} fell by {-one.difference:.3f} on {one.benchmark}"
        for one in differences
        if one.high < 0 and one.difference < -NEGLIGIBLE
    ]
    number = releases.free_number()
    folder = releases.folder / str(number)
    manifest = ReleaseManifest(
        key=job.key,
        **_copy_results(plan.out, job, folder),
        number=number,
        made=datetime.now(UTC),
        models=job.models,
        compared_with=releases.latest,
        differences=differences,
        held_back="; ".join(reasons) or None,
    )
    manifest.save(folder)
    (folder / WORK).delete()
    return Release(folder, manifest)


def _copy_results(out: Location, job: JobManifest, folder: Location) -> dict[str, Any]:
    """Give the copies' sizes and digests, which are in the results' own manifests."""
    mark(folder, "release")
    files, digests = dict(job.files), dict(job.digests)
    parts: dict[str, Manifest] = {"corpus": CorpusManifest.of(out / "corpus")}
    parts |= {f"models/{name}": ModelManifest.of(out / "models" / name) for name in job.models}
    for path, manifest in parts.items():
        itself = listing(out / path, [MANIFEST])
        files |= {f"{path}/{name}": size for name, size in (manifest.files | itself["files"]).items()}
        digests |= {
            f"{path}/{name}": digest for name, digest in (manifest.digests | itself["digests"]).items()
        }
    for name in [*files, f"corpus/{DATASETS_FILE}"]:
        (out / name).copy_to(folder / name)
    return {"files": files, "digests": digests}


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
                if s.benchmark == benchmark.name and s.model in trained and not s.trained_on
            }
            for side, trained in ((new, plan.grid), (old, {s.model for s in old.scores}))
        )
        names = [(name, name) for name in ours if name in theirs]
        if ours and theirs and not names:
            names = [(max(ours, key=lambda n: ours[n].score), max(theirs, key=lambda n: theirs[n].score))]
        pairs += [(benchmark, new.runs(a, benchmark.name), old.runs(b, benchmark.name)) for a, b in names]
    return [compare(*pair, comparisons=len(pairs)) for pair in pairs]
