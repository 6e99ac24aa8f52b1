"""Finding out, before any work, whether workers on other machines see the job's files."""

import socket
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from unigraphy import __version__
from unigraphy.errors import UserError
from unigraphy.storage import Location


class SharedStorage(NamedTuple):
    """What every worker must be able to see."""

    work: Location
    sources: Sequence[Location]


@contextmanager
def probe(shared: SharedStorage) -> Iterator[Callable[[], None]]:
    """Yield a call that fails on a worker that cannot see what is written here and now."""
    file, token = shared.work / "probe", uuid.uuid4().hex.encode()
    file.write_bytes(token)
    yield partial(_look, file, token, shared.sources, __version__)
    file.delete()


def _look(file: Location, token: bytes, sources: Sequence[Location], version: str) -> None:
    worker = f"the worker on {socket.gethostname()}"
    if version != __version__:
        raise UserError(f"{worker} has unigraphy {__version__}, not {version}.")
    advice = "Use storage that all nodes share, such as an s3:// URI or a network disk."
    if not file.is_file() or file.read_bytes() != token:
        raise UserError(f"{worker} cannot see the output folder {file.parent.parent}. {advice}")
    for source in sources:
        if not source.is_file():
            raise UserError(f"{worker} cannot see {source}. {advice}")
