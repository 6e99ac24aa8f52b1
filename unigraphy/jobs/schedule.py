"""Refreshes by a cron expression, and whether they still happen."""

import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from unigraphy.errors import UserError
from unigraphy.jobs import timers
from unigraphy.jobs.plan import is_job_file, output_of, read_job
from unigraphy.jobs.refresh import refreshes_file
from unigraphy.jobs.releases import Releases
from unigraphy.pipelines.engines import open_engine
from unigraphy.progress import log
from unigraphy.schemas.checking import check
from unigraphy.schemas.choices import EngineName, Timer, chosen
from unigraphy.schemas.releases import Latest, Refreshes, Scheduled
from unigraphy.schemas.schedule import Schedule
from unigraphy.storage import Location, PathLike
from unigraphy.storage.locks import hold
from unigraphy.storage.output import WORK

LONGEST_SLEEP = 30  # seconds: the clock may jump while a laptop is shut
STALE_WITHOUT_SCHEDULE = timedelta(days=8)


@dataclass(frozen=True)
class Recurring:
    """A job's refresh, with its times and its place."""

    job_file: Location
    out: Location
    schedule: Schedule
    options: Sequence[str]
    """The command-line options for `refresh`, or for `submit` if they name an address."""

    def command(self) -> list[str]:
        verb = ["submit", "--refresh"] if "--address" in self.options else ["refresh"]
        return [sys.executable, "-m", "unigraphy", *verb, str(self.job_file), *self.options]

    def announce(self) -> Scheduled:
        """Record the schedule with the output, so that `status` can tell when it stopped."""
        earlier = Scheduled.read_if_there(_record(self.out))
        record = Scheduled(schedule=self.schedule, last_run=earlier.last_run if earlier else None)
        if record != earlier:
            record.write(_record(self.out))
        return record

    def timer(self, system: Timer) -> str:
        """The text that makes the operating system keep this schedule.

        Args:
            system: Units for systemd, a line for a crontab, or a task for Windows' Task Scheduler.
        """
        forms = {
            "systemd": timers.systemd_units,
            "crontab": timers.crontab_line,
            "windows": timers.windows_task,
        }
        text = forms[chosen("form", system, Timer)](self)
        self.announce()
        return text

    def run(self, once: bool = False) -> int:
        """Refresh at each due time, until stopped. Times that were missed count as one.

        Each refresh is a process of its own, so that nothing that befalls it ends the schedule.

        Args:
            once: Refresh if one is due, and give its exit status.
        """
        with hold(self.out / WORK / "schedule-lock", f"the schedule of {self.out}"):
            last_run = self.announce().last_run
            while True:
                due = self.schedule.next_after(last_run) if last_run else now()
                if due > now():
                    if once:
                        return 0
                    log.info("next refresh: %s", f"{due:%Y-%m-%d %H:%M %Z}")
                while due > now():
                    time.sleep(min(LONGEST_SLEEP, max(0, (due - now()).total_seconds())))
                last_run = now()
                status = subprocess.run(self.command(), check=False).returncode
                try:
                    Scheduled(schedule=self.schedule, last_run=last_run).write(_record(self.out))
                except OSError as error:
                    log.warning("the schedule's record could not be written: %s", error)
                if once:
                    return status


def schedule(
    job_file: PathLike,
    cron: str | None = None,
    timezone: str | None = None,
    *,
    out: PathLike | None = None,
    engine: EngineName | None = None,
    workers: int | None = None,
    address: str | None = None,
) -> Recurring:
    """Plan a job's refreshes. Nothing happens until you `run` the plan, or install its `timer`.

    Args:
        job_file: The job's YAML file.
        cron: When to refresh, such as `0 3 * * mon`. The default is the job file's `schedule`.
        timezone: A name such as `America/Mexico_City`. The default is the job file's, or else UTC.
        out: The output folder, in place of the job file's own.
        engine: `local`, `ray` or `beam`.
        workers: How many cores to use. The default is all.
        address: Submit each refresh to the Ray cluster at this address.
    """
    job, file = read_job(job_file)
    times = job.schedule.model_dump() if job.schedule else {}
    times |= {name: value for name, value in {"cron": cron, "timezone": timezone}.items() if value}
    if "cron" not in times:
        raise UserError(
            "give the times with --cron, such as '0 3 * * mon', or as `schedule` in the job file."
        )
    if address and (engine or workers):
        raise UserError("--engine and --workers are for this machine, and cannot go with --address.")
    open_engine(engine or "local", workers)  # a wrong choice is told now, not at the first refresh
    folder = Location.parse(out) if out else output_of(file)
    given = {"--out": out and folder, "--engine": engine, "--workers": workers, "--address": address}
    options = [str(part) for pair in given.items() if pair[1] for part in pair]
    return Recurring(file, folder, check(Schedule, times), options)


@dataclass(frozen=True)
class Status:
    out: Location
    refreshes: Refreshes
    latest: Latest
    schedule: Schedule | None
    stale_from: datetime | None
    held_back: str | None
    """Why `latest` did not move to the newest release, unless the user has accepted that one."""

    @property
    def is_stale(self) -> bool:
        return self.stale_from is None or self.stale_from < now()


def status(job: PathLike, max_age: timedelta | None = None) -> Status:
    """When a job was last refreshed, and whether it `is_stale`.

    Args:
        job: The job's file, or its output folder.
        max_age: It is stale after this long. Otherwise it is once two scheduled times are missed.
    """
    out = output_of(job)
    record = Scheduled.read_if_there(_record(out))
    times = record.schedule if record else read_job(job)[0].schedule if is_job_file(job) else None
    refreshes = Refreshes.read_if_there(refreshes_file(out)) or Refreshes()
    stale_from = None
    if success := refreshes.last_success:
        stale_from = success + (STALE_WITHOUT_SCHEDULE if max_age is None else max_age)
        if times and max_age is None:
            stale_from = times.next_after(times.next_after(success))
    latest, releases = Latest.of(out), Releases(out) if out.is_folder() else None
    is_waiting = releases and latest.newest != latest.release and latest.newest in releases.numbers()
    held_back = releases[latest.newest].manifest.held_back if releases and is_waiting else None
    return Status(out, refreshes, latest, times, stale_from, held_back)


def now() -> datetime:
    return datetime.now(UTC)


def _record(out: Location) -> Location:
    return out / WORK / "schedule.json"
