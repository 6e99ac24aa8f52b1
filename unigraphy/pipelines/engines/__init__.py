"""Where tasks run."""

from collections.abc import Sequence

from unigraphy.errors import UserError, require_extra, unknown
from unigraphy.pipelines.engines.base import Engine, Step, Task
from unigraphy.pipelines.engines.local import LocalEngine
from unigraphy.pipelines.engines.visibility import SharedStorage

__all__ = ["Engine", "Step", "Task", "open_engine"]


def open_engine(
    name: str = "local",
    workers: int | None = None,
    beam_options: Sequence[str] = (),
    shared: SharedStorage | None = None,
) -> Engine:
    """An engine with workers on other machines first checks that they see the `shared` storage."""
    if workers is not None and workers < 1:
        raise UserError(f"workers must be at least 1, not {workers}.")
    if beam_options and name.casefold() != "beam":
        raise UserError(f"unknown option {beam_options[0]}. Beam's own options need --engine beam.")
    match name.casefold():
        case "local":
            return LocalEngine(workers)
        case "ray":
            require_extra("ray", "ray")
            from unigraphy.pipelines.engines.ray import RayEngine

            return RayEngine(workers, shared)
        case "beam":
            require_extra("beam", "apache_beam")
            from unigraphy.pipelines.engines.beam import BeamEngine

            return BeamEngine(workers, beam_options, shared)
    raise UserError(unknown("engine", name, ["local", "ray", "beam"]))
