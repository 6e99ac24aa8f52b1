"""The `unigraphy` command. It parses and prints; each command imports the library call behind it."""

import gc
import logging
import os
import signal
import sys
from pathlib import Path
from typing import Annotated

import typer

from unigraphy import __version__
from unigraphy.cli import (
    benchmarks,
    jobs,
    models,
    normalizers,
    operations,
    page,
    profiles,
    scores,
    search,
    sharing,
    speech,
    taggers,
    texts,
)
from unigraphy.errors import UserError
from unigraphy.imports import keep_pandas_from_arrow
from unigraphy.progress import log

app = typer.Typer(
    add_completion=False, no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False
)
for commands in (
    page,
    jobs,
    texts,
    search,
    models,
    scores,
    sharing,
    operations,
    normalizers,
    taggers,
    speech,
    benchmarks,
    profiles,
):
    app.add_typer(commands.app)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"unigraphy {__version__}")
        raise typer.Exit


@app.callback()
def options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Clean corpora and word embeddings for languages written in many spellings."""


class _ToStandardError(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print(record.getMessage(), file=sys.stderr)  # looked up each time: a progress bar replaces it


def main() -> None:
    """Exit with 2 for a fault in the user's input, and with 1 for one of the machine."""
    gc.set_threshold(100_000)  # imports and word lists make many objects, and few cycles
    keep_pandas_from_arrow()
    log.handlers, log.propagate = [_ToStandardError()], False
    log.setLevel(logging.INFO)
    _write_utf8()
    for name in ("SIGTERM", "SIGBREAK"):  # the second is Windows' Ctrl-Break, or its closing the window
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), lambda *_: sys.exit(143))  # lets go of the output
    try:
        # Windows' shells leave wildcards to the program, but those in a query stand for letters.
        app(prog_name="unigraphy", windows_expand_args=sys.argv[1:2] not in (["search"], ["similar"]))
    except (UserError, OSError, MemoryError) as error:
        print(f"error: {str(error) or 'out of memory.'}", file=sys.stderr)
        sys.exit(2 if isinstance(error, UserError | PermissionError | NotADirectoryError) else 1)
    finally:
        if "triton" not in sys.modules:  # it would list every object of its own as a leak
            gc.freeze()  # spares the collection at exit


def _write_utf8() -> None:
    """The same bytes on every system. Under pythonw, which Task Scheduler starts, there are no streams."""
    for name, errors in {"stdout": "strict", "stderr": "backslashreplace"}.items():
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open("w"))  # noqa: SIM115
        getattr(sys, name).reconfigure(encoding="utf-8", errors=errors, newline="\n")
