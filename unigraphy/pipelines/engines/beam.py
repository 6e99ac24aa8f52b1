"""The corpus stage as one Beam pipeline. Models train where the job was started."""

import re
import time
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from functools import partial
from typing import Any

import apache_beam as beam
from apache_beam.options.pipeline_options import DirectOptions, PipelineOptions, StandardOptions

from unigraphy.errors import UserError
from unigraphy.pipelines.engines.base import Step, Task
from unigraphy.pipelines.engines.local import LocalEngine
from unigraphy.pipelines.engines.visibility import SharedStorage, probe

# Beam's own default downloads a program, and its other local modes listen on every interface.
IN_MEMORY = "apache_beam.runners.portability.fn_api_runner.FnApiRunner"

_FAULT = re.compile(r"unigraphy-(user|system)-fault-([0-9a-f]+)-")


class BeamEngine(LocalEngine):
    def __init__(
        self, workers: int | None = None, options: Sequence[str] = (), shared: SharedStorage | None = None
    ) -> None:
        super().__init__(workers)
        self._shared = shared
        self._options = PipelineOptions(list(options))
        known = self._options.get_all_options()
        standard = self._options.view_as(StandardOptions)
        if not standard.runner:  # another runner may have options that Beam's Python side does not know
            for name in (option[2:].partition("=")[0] for option in options if option.startswith("--")):
                if name not in known and name.removeprefix("no_") not in known:
                    raise UserError(f"unknown option --{name}: neither unigraphy nor Beam has it.")
        if (standard.runner or IN_MEMORY).endswith("FnApiRunner"):
            standard.runner = IN_MEMORY
        if workers:
            self._options.view_as(DirectOptions).direct_num_workers = workers

    def run(self, steps: Sequence[Step]) -> dict[str, float]:
        """Each step is planned on a worker, once every task of the step before has ended."""
        start = time.perf_counter()
        try:
            pipeline = beam.Pipeline(options=self._options)
        except (ValueError, ImportError) as error:
            raise UserError(f"Beam refuses its options: {error}") from None
        with probe(self._shared) if self._shared else nullcontext(list) as look:
            ended = pipeline | beam.Create([0])
            for step in [Step("look", partial(list, [Task(look)])), *steps]:
                ended = ended | step.name >> _Fan(step.plan)
            try:
                state = pipeline.run().wait_until_finish()
            except Exception as error:
                if fault := _FAULT.search(str(error)):
                    kind = UserError if fault[1] == "user" else OSError
                    raise kind(bytes.fromhex(fault[2]).decode()) from None
                raise
        if state not in ("DONE", None):
            raise OSError(f"the Beam pipeline ended in the state {state}.")
        return {"Beam pipeline": time.perf_counter() - start}


class _Fan(beam.PTransform):
    """From one element to a step's tasks, spread over the workers, and back to one element."""

    def __init__(self, plan: Callable[[], Sequence[Task]]) -> None:
        super().__init__()
        self.plan = plan

    def expand(self, before: Any) -> Any:
        return (
            before
            | "plan" >> beam.FlatMap(partial(_plan, self.plan))
            | beam.Reshuffle()
            | "work" >> beam.Map(_work)
            | beam.combiners.Count.Globally()
        )


def _plan(plan: Callable[[], Sequence[Task]], _: int) -> list[bytes]:
    return [beam.internal.pickler.dumps(task.work) for task in _told(plan)]


def _work(work: bytes) -> int:
    _told(beam.internal.pickler.loads(work))
    return 0


def _told[T](call: Callable[[], T]) -> T:
    """A runner hands back only the text of a failure, so ours is written in a form that survives."""
    try:
        return call()
    except (UserError, OSError) as error:
        kind = "user" if isinstance(error, UserError) else "system"
        raise RuntimeError(f"{error} (unigraphy-{kind}-fault-{str(error).encode().hex()}-)") from error
