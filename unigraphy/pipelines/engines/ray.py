"""Tasks on a Ray cluster, through Ray Core."""

import math
from collections.abc import Sequence
from contextlib import ExitStack
from functools import cached_property
from typing import Any, NamedTuple

from unigraphy.errors import UserError
from unigraphy.pipelines.engines.base import Engine, Task, run_on_worker
from unigraphy.pipelines.engines.ray_nodes import Node, autoscaled_nodes, described
from unigraphy.pipelines.engines.ray_start import connection
from unigraphy.pipelines.engines.visibility import SharedStorage, probe
from unigraphy.progress import log, track

RETRIES = 4
SECONDS_BETWEEN_CHECKS = 30
SECONDS_TO_END = 20
ON_THE_HEAD = {"node:__internal_head__": 0.001}


class _Cluster(NamedTuple):
    ray: Any
    autoscaled: list[Node]


class RayEngine(Engine):
    """It joins the cluster when it is first needed, so a run with nothing to do stays quick."""

    def __init__(self, workers: int | None = None, shared: SharedStorage | None = None) -> None:
        self._workers, self._shared, self._stack = workers, shared, ExitStack()

    def __exit__(self, *error: object) -> None:
        self._stack.close()

    @property
    def cpus(self) -> int:
        return int(min(max(1, *(node.cpus for node in self._nodes())), self._workers or math.inf))

    @property
    def total_cpus(self) -> int:
        """GPU nodes that are started on demand cost too much to count, if there are others."""
        nodes = [node for node in self._cluster.autoscaled if not node.gpus] or self._nodes()
        return self._workers or max(1, int(sum(node.cpus * node.number for node in nodes)))

    def map[T](self, name: str, tasks: Sequence[Task[T]]) -> list[T]:
        if not tasks:
            return []
        self._refuse_impossible(name, tasks)
        # The autoscaler starts any node that a waiting task fits, so send only what the CPU nodes can take.
        most_cpus = self.total_cpus if self._workers or self._cluster.autoscaled else math.inf
        cpus_needed = [0 if task.gpus and not self._workers else task.cpus for task in tasks]
        busy_cpus = 0
        results: dict[int, T] = {}
        running: dict[Any, int] = {}
        with track(name, len(tasks)) as advance:
            try:
                while len(results) < len(tasks):
                    for number in range(len(results) + len(running), len(tasks)):
                        if running and busy_cpus + cpus_needed[number] > most_cpus:
                            break
                        running[self._start(name, tasks[number])] = number
                        busy_cpus += cpus_needed[number]
                    done, _ = self._ray.wait(list(running), timeout=SECONDS_BETWEEN_CHECKS)
                    if not done:  # the only nodes that fitted may be gone
                        self._refuse_impossible(name, [tasks[at] for at in running.values()])
                    for reference in done:
                        number = running.pop(reference)
                        results[number] = _result(reference)
                        busy_cpus -= cpus_needed[number]
                        advance()
            finally:
                # Let the other tasks end before the output is let go. `ray.cancel` can take the driver
                # down with it, and Ray ends any that are left when the driver leaves.
                self._ray.wait(list(running), num_returns=len(running), timeout=SECONDS_TO_END)
        return [results[number] for number in range(len(tasks))]

    def _start(self, name: str, task: Task) -> Any:
        needs = {"num_cpus": task.cpus, "num_gpus": task.gpus}
        # The autoscaler would wait for ever for a kind of node whose memory it is not told.
        if all(node.memory < math.inf for node in self._cluster.autoscaled):
            needs["memory"] = task.memory
        return self._call.options(name=name, **needs).remote(task.work)

    @cached_property
    def _call(self) -> Any:
        """A task whose worker is lost, or whose storage fails, runs again."""
        return self._ray.remote(max_retries=RETRIES, retry_exceptions=[OSError])(run_on_worker)

    @property
    def _ray(self) -> Any:
        return self._cluster.ray

    @cached_property
    def _cluster(self) -> _Cluster:
        """Join it, learn what it can add, and check that its workers see the job's files."""
        is_our_own = self._stack.enter_context(connection(self._workers))
        import ray
        from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

        call = ray.remote(num_cpus=0)(run_on_worker)
        autoscaled = (
            [] if is_our_own else _result(call.options(resources=ON_THE_HEAD).remote(autoscaled_nodes))
        )
        if self._shared:
            workers = [
                node["NodeID"] for node in ray.nodes() if node["Alive"] and node["Resources"].get("CPU")
            ]
            places: list[dict] = [
                {"scheduling_strategy": NodeAffinitySchedulingStrategy(node, soft=True)} for node in workers
            ]
            if autoscaled and not workers:
                log.info("waiting for the cluster to start a worker")
                places = [{"num_cpus": 1}]
            with probe(self._shared) as look:
                for reference in [call.options(**place).remote(look) for place in places]:
                    _result(reference)
        return _Cluster(ray, autoscaled)

    def _nodes(self) -> list[Node]:
        """Those that are up, and those that autoscaling can add. No node is counted twice."""
        autoscaled = self._cluster.autoscaled
        alive = (node["Resources"] for node in self._ray.nodes() if node["Alive"])
        return [Node.of(resources, number=0 if autoscaled else 1) for resources in alive] + autoscaled

    def _refuse_impossible(self, name: str, tasks: Sequence[Task]) -> None:
        nodes = self._nodes()
        for task in tasks:
            if not any(node.fits(task) for node in nodes):
                had = "; ".join(dict.fromkeys(map(described, nodes)))
                raise UserError(
                    f"a task to {name} needs {described(task)}, and the cluster neither has nor can add "
                    f"such a node. Its nodes have {had}."
                )


def _result(reference: Any) -> Any:
    import ray
    from ray.exceptions import RayError, RayTaskError

    try:
        return ray.get(reference)
    except RayTaskError as error:
        if isinstance(error.cause, UserError | OSError | MemoryError):
            raise error.cause from None
        raise
    except RayError as error:
        raise OSError(f"a task was lost {RETRIES + 1} times: {str(error).splitlines()[0]}") from None
