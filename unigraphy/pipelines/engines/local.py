"""A pool of processes on this machine."""

import gc
import os
import signal
import threading
import time
import warnings
from collections.abc import Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import suppress
from typing import Any

from unigraphy.imports import keep_pandas_from_arrow
from unigraphy.pipelines.engines.base import Engine, Task, run_on_worker
from unigraphy.progress import track

WORTH_A_POOL = 2  # seconds
SECONDS_BETWEEN_CHECKS = 0.2  # on Windows, Ctrl-C does not end a wait


class LocalEngine(Engine):
    def __init__(self, workers: int | None = None) -> None:
        self._workers = workers
        self._pool: Any = None

    @property
    def cpus(self) -> int:
        self._workers = self._workers or _cores()
        return self._workers

    def __exit__(self, *error: object) -> None:
        if self._pool:
            self._pool.shutdown(kill_workers=any(error))

    def map[T](self, name: str, tasks: Sequence[Task[T]]) -> list[T]:
        if len(tasks) <= 1 or sum(task.seconds for task in tasks) < WORTH_A_POOL:
            return [task.work() for task in tasks]
        with track(name, len(tasks)) as advance:
            if self.cpus == 1:
                return [(task.work(), advance())[0] for task in tasks]
            import loky  # unlike multiprocessing, it does not run the user's script again in each worker
            import psutil

            warnings.filterwarnings("ignore", "A worker was restarted")  # between tasks, to free its memory
            self._pool = self._pool or loky.ProcessPoolExecutor(
                self.cpus, initializer=_start_worker, initargs=(os.getpid(),)
            )
            memory = psutil.virtual_memory().available
            futures: list[Future[T]] = []
            running: dict[Future[T], Task[T]] = {}
            while running or len(futures) < len(tasks):
                task = tasks[len(futures)] if len(futures) < len(tasks) else None
                if task and (not running or self._fit([*running.values(), task], memory)):
                    futures.append(self._pool.submit(run_on_worker, task.work))
                    running[futures[-1]] = task
                    continue
                for future in wait(running, SECONDS_BETWEEN_CHECKS, FIRST_COMPLETED).done:
                    try:
                        future.result()
                    except BrokenExecutor:
                        raise OSError("a worker was killed, perhaps for memory. Try fewer workers.") from None
                    del running[future]
                    advance()
            return [future.result() for future in futures]

    def _fit(self, tasks: Sequence[Task], memory: int) -> bool:
        cpus, gpus, needed = map(
            sum, zip(*((task.cpus, task.gpus, task.memory) for task in tasks), strict=True)
        )
        return cpus <= self.cpus and gpus <= 1 and needed <= memory


def _cores() -> int:
    import loky

    return loky.cpu_count()


def _start_worker(parent: int) -> None:
    gc.set_threshold(100_000)  # as on the command line
    keep_pandas_from_arrow()
    _end_with(parent)


def _end_with(parent: int) -> None:
    """A worker must not outlive a run that was killed, and write beside the next one."""

    import psutil

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            run = psutil.Process(parent)
            # Elsewhere an orphan gets a new parent at once, even before its old one has been waited for.
            while run.is_running() if os.name == "nt" else os.getppid() == parent:
                time.sleep(0.05)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
