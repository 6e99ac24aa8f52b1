"""Joining the user's Ray cluster, or starting one on this machine that sends nothing out."""

import logging
import os
import secrets
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from unigraphy.errors import UserError
from unigraphy.pipelines.engines.ray_nodes import CLUSTER_FILE

HOME = "USERPROFILE" if os.name == "nt" else "HOME"
"""The variable from which Python takes the home folder."""


def quiet_environment(home: Path) -> dict[str, str]:
    """Even with its usage statistics off, Ray asks cloud metadata addresses where it runs, unless a
    cluster file in the home folder tells it. It also finds its own address through a public one.
    """
    (home / CLUSTER_FILE).write_text("provider: {type: local}\n")
    return {
        HOME: str(home),
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_USAGE_STATS_REPORT_URL": "disabled",
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
        "RAY_GRAFANA_HOST": "DISABLED",
        "AWS_EC2_METADATA_DISABLED": "true",
    }


@contextmanager
def environment(values: Mapping[str, str]) -> Iterator[None]:
    before = {name: os.environ.get(name) for name in values}
    os.environ.update(values)
    try:
        yield
    finally:
        for name, value in before.items():
            os.environ.pop(name, None) if value is None else os.environ.update({name: value})


@contextmanager
def connection(cpus: int | None) -> Iterator[bool]:
    """To the cluster that the program has joined, or else to the one at RAY_ADDRESS, or else to a new one.

    It yields whether the cluster is a new one.
    """
    import ray

    if ray.is_initialized():
        yield False
        return
    with ExitStack() as stack:
        if address := os.environ.get("RAY_ADDRESS"):
            try:
                ray.init(address, logging_level=logging.ERROR)
            except ConnectionError as error:
                raise UserError(f"the Ray cluster at {address} cannot be reached: {error}") from None
        else:
            scratch = stack.enter_context(
                tempfile.TemporaryDirectory(prefix="ray", ignore_cleanup_errors=True)
            )
            # Ray would keep a new token in the scratch home, where tasks do not look.
            stack.enter_context(
                environment({"RAY_AUTH_TOKEN": os.getenv("RAY_AUTH_TOKEN") or secrets.token_hex()})
            )
            _start(Path(scratch), cpus)
        stack.callback(ray.shutdown)
        yield not address


def _start(scratch: Path, cpus: int | None) -> None:
    import ray
    from ray._private import ray_constants

    # Ray read this from the environment when it was imported, and has no public way to change it.
    # It is why pyproject.toml bounds Ray's version.
    ray_constants.ENABLE_RAY_CLUSTER = False
    # Tasks get the user's own settings back, since they lead to the storage's keys.
    variables = {
        HOME: os.getenv(HOME, ""),
        "AWS_EC2_METADATA_DISABLED": os.getenv("AWS_EC2_METADATA_DISABLED", "false"),
    }
    with environment(quiet_environment(scratch)):
        ray.init(
            "local",
            num_cpus=cpus,
            include_dashboard=False,
            object_store_memory=200 << 20,  # tasks meet through storage
            runtime_env={"env_vars": variables},
            logging_level=logging.ERROR,
        )
