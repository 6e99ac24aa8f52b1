"""What an engine is asked to do."""

import gc
import math
import os
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass


@dataclass(frozen=True)
class Task[T]:
    """A call that can run on any worker, and run again with the same result."""

    work: Callable[[], T]
    cpus: int = 1
    memory: int = 1 << 30
    gpus: int = 0
    seconds: float = math.inf
    """A rough guess, so that no process is started for less work than starting it takes."""


def run_on_worker[T](work: Callable[[], T]) -> T:
    """Windows cannot delete a file that a worker's garbage still maps, as numba's does after compiling."""
    try:
        return work()
    finally:
        if os.name == "nt":
            gc.collect()


@dataclass(frozen=True)
class Step:
    """Tasks that may run side by side. `plan` looks at storage, and lists those that are left to do."""

    name: str
    plan: Callable[[], Sequence[Task]]


class Engine(AbstractContextManager, ABC):
    """An engine only places tasks. It knows nothing of what they do."""

    @property
    @abstractmethod
    def cpus(self) -> int:
        """The most that one task can have."""

    @property
    def total_cpus(self) -> int:
        return self.cpus

    @abstractmethod
    def map[T](self, name: str, tasks: Sequence[Task[T]]) -> list[T]:
        """The tasks' results, in order."""

    def run(self, steps: Sequence[Step]) -> dict[str, float]:
        """Take the steps one after another, and give the seconds that each took."""
        seconds = {}
        for step in steps:
            start = time.perf_counter()
            self.map(step.name, step.plan())
            seconds[step.name] = time.perf_counter() - start
        return seconds
