"""Digests of the files that one run keeps for the next, so that a damaged one is made again, not trusted."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from unigraphy.progress import log
from unigraphy.storage.keys import file_digest, file_stamp
from unigraphy.storage.location import Location

SEALS = "seals.json"


@contextmanager
def sealed(work: Location) -> Iterator[None]:
    """Around a run: delete the files in the work folder's subfolders that changed since the last run.

    An object store checks its own objects, and changes none in place, so there it does nothing.
    """
    if not work.is_local:
        yield
        return
    seals: dict[str, str] = {}
    with suppress(FileNotFoundError, ValueError):
        seals = json.loads((work / SEALS).read_bytes())
    intact = {}
    for name in _reused(work).keys() & seals.keys():
        if file_digest(work / name) == seals[name]:
            intact[name] = file_stamp(work / name)
        else:
            log.warning("%s was damaged, and is made again.", work / name)
            (work / name).delete()
    try:
        yield
    finally:
        with suppress(OSError):  # such as a full disk, which the run itself reports
            now = {
                name: seals[name] if intact.get(name) == file_stamp(work / name) else file_digest(work / name)
                for name in _reused(work)
            }
            if now != seals:
                (work / SEALS).write_bytes(json.dumps(now).encode())


def _reused(work: Location) -> dict[str, int]:
    """A checkpoint is replaced as training goes on, so it carries its own digest."""
    others = ("checkpoints/", "written/")
    return {name: size for name, size in work.files().items() if "/" in name and not name.startswith(others)}
