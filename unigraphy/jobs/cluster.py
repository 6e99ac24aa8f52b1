"""Jobs on a Ray cluster, through its jobs API. Only code and settings are uploaded."""

import logging
import os
import re
import shutil
import tempfile
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import requires
from pathlib import Path
from typing import Any

import yaml

import unigraphy
from unigraphy.errors import UserError, require_extra
from unigraphy.eval.pretrained.finding import is_on_hub
from unigraphy.formats.decoding import read_text
from unigraphy.jobs.plan import read_job
from unigraphy.jobs.translations import translation_files
from unigraphy.orthography.profile import SETTINGS, load_profile
from unigraphy.pipelines.corpus.annotating import SourceModels
from unigraphy.schemas.job import Job
from unigraphy.schemas.options import options_of
from unigraphy.schemas.sources import Source
from unigraphy.storage import Location, PathLike

DEFAULT_ADDRESS = "http://127.0.0.1:8265"
SECONDS_BETWEEN_POLLS = 1
SECONDS_TO_INSTALL = 3600  # on each node; Ray's own ten minutes are too few for torch
PATIENCE = 120  # seconds for which a cluster may stay silent while we wait
PATH_KEYS = {option.name for option in options_of(Source) if option.is_path}


class Cluster:
    """A cluster's jobs server. Its token is read from RAY_AUTH_TOKEN, or from where Ray keeps it.

    Args:
        address: The server's URL. The default is RAY_API_SERVER_ADDRESS, or else `http://127.0.0.1:8265`.
    """

    def __init__(self, address: str | None = None) -> None:
        require_extra("ray", "ray")
        from ray.job_submission import JobSubmissionClient

        known = (os.getenv(name, "") for name in ("RAY_API_SERVER_ADDRESS", "RAY_ADDRESS"))
        address = address or next((one for one in known if one.startswith("http")), DEFAULT_ADDRESS)
        if "@" in address:
            raise UserError("a cluster's address must not hold keys. Set RAY_AUTH_TOKEN.")
        self.address = address if "://" in address else f"http://{address}"
        token = os.getenv("RAY_AUTH_TOKEN")
        for name in ("ray.dashboard.modules.dashboard_sdk", "ray._private.runtime_env.packaging"):
            logging.getLogger(name).setLevel(logging.WARNING)
        with self._asking():
            headers = {"Authorization": f"Bearer {token}"} if token else None
            self._client = JobSubmissionClient(self.address, headers=headers)

    def submit(
        self, job_file: PathLike, *, out: PathLike | None = None, refresh: bool = False, install: bool = True
    ) -> str:
        """Start the job, and give its id.

        Args:
            job_file: The job's YAML file. Its texts and its output must be on storage that all nodes share.
            out: The output folder, in place of the job file's own.
            refresh: Refresh, and make a release.
            install: Have the cluster install the libraries that the job needs.
        """
        job, file = read_job(job_file)
        with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as code, self._asking():
            pack(job, file, out, Path(folder))
            # Apart from the job, so that a node keeps the code, and the kernels it compiled, for the next.
            runtime: dict[str, Any] = {"working_dir": folder, "py_modules": [_copy_package(Path(code))]}
            if install:
                runtime |= {
                    "pip": _requirements(job, file),
                    "config": {"setup_timeout_seconds": SECONDS_TO_INSTALL},
                }
            return self._client.submit_job(
                entrypoint=f"python -m unigraphy {'refresh' if refresh else 'run'} job.yaml --engine ray",
                submission_id=f"unigraphy-{uuid.uuid4().hex[:12]}",
                runtime_env=runtime,
            )

    def status(self, job: str) -> str:
        """PENDING, RUNNING, SUCCEEDED, FAILED or STOPPED.

        Args:
            job: The id that `submit` gave.
        """
        with self._asking(job):
            return str(self._client.get_job_status(job))

    def logs(self, job: str) -> str:
        """The job's log so far.

        Args:
            job: The id that `submit` gave.
        """
        with self._asking(job):
            return self._client.get_job_logs(job)

    def stop(self, job: str) -> bool:
        """Stop the job, and say whether it was still running.

        Args:
            job: The id that `submit` gave.
        """
        with self._asking(job):
            return self._client.stop_job(job)

    def follow(self, job: str) -> Iterator[str]:
        """The job's log as it grows, until the job ends.

        Args:
            job: The id that `submit` gave.
        """
        shown, heard = 0, time.monotonic()
        while True:
            try:
                has_ended = self.status(job) not in ("PENDING", "RUNNING")
                text, heard = self.logs(job), time.monotonic()
            except ConnectionError:
                if time.monotonic() - heard > PATIENCE:
                    raise
            else:
                yield text[shown:]
                shown = len(text)
                if has_ended:
                    return
            time.sleep(SECONDS_BETWEEN_POLLS)

    def exit_status(self, job: str) -> int:
        """For a job that has ended: 0, or 2 for a fault in its input, or 1 for any other.

        Args:
            job: The id that `submit` gave.
        """
        with self._asking(job):
            info = self._client.get_job_info(job)
        return 0 if info.status == "SUCCEEDED" else 2 if info.driver_exit_code == 2 else 1

    @contextmanager
    def _asking(self, job: str | None = None) -> Iterator[None]:
        from ray.exceptions import AuthenticationError
        from requests import RequestException

        if job is not None and not re.fullmatch(r"[\w-]+", job):
            raise UserError(f"'{job}' is not a job's id.")
        try:
            yield
        except (AuthenticationError, ConnectionError, RequestException, RuntimeError) as error:
            if isinstance(error, AuthenticationError) or re.search(r"(^|status code )40[13]\b", str(error)):
                raise UserError(f"{self.address} refused the token. Set RAY_AUTH_TOKEN to its own.") from None
            if isinstance(error, ConnectionError | RequestException):
                advice = "`ray dashboard ray_cluster.yaml` opens a tunnel to one."
                raise ConnectionError(f"no Ray jobs server answers at {self.address}. {advice}") from None
            if "status code 404" in str(error):
                raise UserError(f"{self.address} has no job '{job}'.") from None
            raise OSError(f"{self.address} failed: {error}") from None


def _copy_package(folder: Path) -> str:
    """Without the compiled files, which would make Ray take the same code for new."""
    code = Path(unigraphy.__file__).parent
    return str(shutil.copytree(code, folder / code.name, ignore=shutil.ignore_patterns("__pycache__", ".*")))


def pack(job: Job, file: Location, out: PathLike | None, folder: Path) -> None:
    """Write the profile and the job into `folder`. Texts stay where they are."""
    profile = load_profile(job.profile, file.parent, job.words)
    for name, text in {
        SETTINGS: yaml.safe_dump(profile.model_dump(exclude={"files"})),
        **profile.files,
    }.items():
        Location.parse(folder / "profile" / name).write_bytes(text.encode())

    values: dict[str, Any] = job.model_dump(exclude_unset=True, exclude_none=True, exclude={"words"})
    for entry in [*values["sources"], *values.get("benchmarks", []), *values.get("rankings", [])]:
        is_column = not translation_files(entry.get("translation"), file.parent)
        for key in entry.keys() & PATH_KEYS - ({"translation"} if is_column else set()):
            entry[key] = str(Location.parse(entry[key], file.parent))
    for entry in values.get("pretrained", []):
        if not is_on_hub(entry["model"], file.parent):
            entry.setdefault("name", entry["model"])
            entry["model"] = str(Location.parse(entry["model"], file.parent))
    for number, llm in enumerate(llm for llm in values.get("llms", []) if "prompt" in llm):
        text, llm["prompt"] = read_text(Location.parse(llm["prompt"], file.parent)), f"prompt-{number}.txt"
        (folder / llm["prompt"]).write_text(text, "utf-8")
    models = [{k: v for k, v in one.values().items() if v is not None} for one in job.grid().values()]
    output = Location.parse(out) if out else Location.parse(job.output, file.parent)
    values |= {"name": job.name or file.name, "models": models, "output": str(output)}
    # Without a name, the profile stays one that is only assumed.
    values |= {"profile": "profile"} if job.profile else {"words": "profile/own-words"} if job.words else {}
    if job.words and not job.profile:
        (folder / "profile/own-words").write_text(read_text(Location.parse(job.words, file.parent)), "utf-8")
    (folder / "job.yaml").write_text(yaml.safe_dump(values), "utf-8")


def _requirements(job: Job, file: Location) -> list[str]:
    """The libraries that the job needs on a Linux node, whatever system it is submitted from."""
    from packaging.requirements import Requirement

    extras = {"", *(extra for settings in job.grid().values() for extra in settings.extras())}
    uses = {"llm": job.llms or job.endpoints, "hub": job.publish, "pretrained": job.pretrained}
    extras |= {extra for extra, entries in uses.items() if entries}
    for source in job.sources:
        extras |= SourceModels.of(source, file.parent, file.parent).extras
    needed = []
    for line in requires("unigraphy") or []:
        marker = Requirement(line).marker
        if not marker or any(marker.evaluate({"extra": extra, "sys_platform": "linux"}) for extra in extras):
            needed.append(line.partition(";")[0])
    return needed
