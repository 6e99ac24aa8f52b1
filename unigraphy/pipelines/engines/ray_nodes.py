"""The kinds of node that a Ray cluster has, or can add."""

import math
import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import yaml

from unigraphy.pipelines.engines.base import Task

CLUSTER_FILE = "ray_bootstrap_config.yaml"
"""The copy of the cluster file that `ray up` leaves in the head's home folder. Ray has no call for it."""
DEFAULT_MAX_WORKERS = 2  # Ray's own


class Node(NamedTuple):
    cpus: float
    gpus: float
    memory: float
    """The node's memory in bytes, or infinity if the cluster file does not say."""
    number: int = 1
    """How many such nodes the cluster can have."""

    @classmethod
    def of(cls, resources: Mapping[str, float], number: int = 1) -> Node:
        return cls(
            resources.get("CPU", 0), resources.get("GPU", 0), resources.get("memory", math.inf), number
        )

    def fits(self, task: Task) -> bool:
        return task.cpus <= self.cpus and task.gpus <= self.gpus and task.memory <= self.memory


def autoscaled_nodes() -> list[Node]:
    """The workers that the autoscaler may start. This must run on the head."""
    file = Path(os.path.expanduser("~"), CLUSTER_FILE)  # noqa: PTH111 (pathlib fails for a user with no home)
    cluster = yaml.safe_load(file.read_bytes()) if file.is_file() else {}
    limit, nodes = cluster.get("max_workers", DEFAULT_MAX_WORKERS), []
    for name, kind in cluster.get("available_node_types", {}).items():
        most = min(limit, kind.get("max_workers", 0 if name == cluster.get("head_node_type") else limit))
        if most:
            nodes.append(Node.of(kind.get("resources", {}), most))
    return nodes


def described(needs: Node | Task) -> str:
    memory = f"{needs.memory / 1e9:.1f} GB" if needs.memory < math.inf else "any memory"
    return f"{needs.cpus:g} CPUs, {needs.gpus:g} GPUs and {memory}"
