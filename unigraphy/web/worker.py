"""Building and training in a process of their own, so that the page stays quick."""

import logging
import os
import re
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import psutil

from unigraphy import progress
from unigraphy.api.collection import Collection
from unigraphy.errors import UserError
from unigraphy.storage import Location

_STEP = re.compile(r"(.+): (\d+)%")


class Progress(NamedTuple):
    task: str
    """`build` or `train`."""
    step: str = ""
    percent: int | None = None


class Worker:
    """It runs one task at a time, in the order that they were asked for."""

    def __init__(self, place: Location, when_done: Callable[[], None]) -> None:
        self.progress: Progress | None = None
        self.failure: str | None = None
        self._place, self._when_done = place, when_done
        self._waiting, self._lock = deque[str](), threading.Lock()
        self._process: subprocess.Popen[str] | None = None

    def ask(self, task: str) -> None:
        with self._lock:
            if task not in self._waiting:
                self._waiting.append(task)
            if not self.progress:
                self.progress, self.failure = Progress(task), None
                threading.Thread(target=self._work, daemon=True).start()

    def stop(self) -> None:
        """A later task goes on from what this one had finished."""
        with self._lock:
            self._waiting.clear()
            process, self._process = self._process, None
        if process:
            process.kill()
            process.wait()

    def _work(self) -> None:
        while True:
            with self._lock:
                if not self._waiting:
                    self.progress = None
                    break
                self.progress = Progress(task := self._waiting.popleft())
                command = [
                    sys.executable,
                    "-P",
                    "-X",
                    "utf8",
                    "-m",
                    __name__,
                    task,
                    str(self._place),
                    str(os.getpid()),
                ]
                self._process = process = subprocess.Popen(
                    command,
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.PIPE,
                    encoding="utf-8",
                    errors="replace",
                )
            self._follow(task, process)
        self._when_done()

    def _follow(self, task: str, process: subprocess.Popen[str]) -> None:
        said = ""
        with process:
            for line in process.stdout or []:
                if said or line.startswith("error: "):
                    said += line
                elif step := _STEP.fullmatch(line.strip()):
                    self.progress = Progress(task, step[1], int(step[2]))
        if process.returncode and process is self._process:  # and so was not stopped
            self.failure = (
                said.removeprefix("error: ").strip() or "the work ended early. The terminal may say why."
            )


def _do(task: str, place: str, server: str) -> None:
    def end_with_server() -> None:
        with suppress(psutil.NoSuchProcess):
            psutil.Process(int(server)).wait()
        os._exit(1)

    threading.Thread(target=end_with_server, daemon=True).start()
    progress.use_lines(0.5)
    logging.basicConfig(stream=sys.stdout, format="%(message)s")
    progress.log.setLevel(logging.INFO)
    try:
        getattr(Collection(place), task)()
    except (UserError, OSError, MemoryError) as error:
        print(f"error: {str(error) or 'out of memory.'}")
        sys.exit(2)


if __name__ == "__main__":
    _do(*sys.argv[1:])
