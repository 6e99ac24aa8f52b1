"""Progress on standard error: a bar on a terminal, and the `unigraphy` logger everywhere."""

import logging
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache

log = logging.getLogger("unigraphy")

Advance = Callable[[], None]
seconds_between_lines: float = 15
shows_bars = True


def use_lines(seconds: float) -> None:
    """Log each step's progress this often, and draw no bar, for a program that reads the log."""
    global seconds_between_lines, shows_bars
    seconds_between_lines, shows_bars = seconds, False


@cache
def warn_once(message: str) -> None:
    log.warning("%s", message)


@contextmanager
def track(label: str, total: int) -> Iterator[Advance]:
    """Yield a function to call as each of `total` pieces of work ends."""
    if log.isEnabledFor(logging.INFO) and shows_bars and sys.stderr.isatty():
        from rich.console import Console
        from rich.markup import escape
        from rich.progress import Progress

        with Progress(console=Console(stderr=True), transient=True) as bar:
            task = bar.add_task(escape(label), total=total)
            yield lambda: bar.advance(task)
        return

    done, last_line = 0, time.monotonic()

    def advance() -> None:
        nonlocal done, last_line
        done += 1
        if time.monotonic() - last_line > seconds_between_lines:
            log.info("%s: %d%%", label, 100 * done // total)
            last_line = time.monotonic()

    yield advance
