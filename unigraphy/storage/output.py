"""Taking an output folder for one run, without touching what the user keeps there."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from unigraphy.errors import UserError
from unigraphy.storage.location import UNFINISHED, Location
from unigraphy.storage.locks import hold
from unigraphy.storage.ownership import MANIFEST, RECORDS, WORK, kind_of, mark

__all__ = ["MANIFEST", "WORK", "claim", "let_go", "sweep"]


@contextmanager
def claim(folder: Location, kind: str, names: Collection[str] = ()) -> Iterator[Location]:
    """Hold `folder` for one run that writes a `kind` of output there, and yield its work folder.

    `names` are the files beside the manifest that the run replaces. A folder that holds one of
    them, and is not already an output of this kind, is refused.
    """
    if folder.is_file():
        raise UserError(f"{folder} is a file. The output must be a folder.")
    is_marked = (folder / WORK / kind).is_file() and not (folder / MANIFEST).is_file()
    if not is_marked and kind_of(folder) != kind:
        for name in (MANIFEST, *names):
            if (folder / name).exists():
                raise UserError(
                    f"{folder / name} is not part of a unigraphy {kind}, and would be overwritten. "
                    "Choose another output folder."
                )
    mark(folder, kind)
    with hold(folder / WORK / "lock", folder):
        sweep(folder, "")
        yield folder / WORK


def let_go(folder: Location) -> None:
    """Delete the work folder of an output that no later run builds on. Records of exports stay."""
    sweep(folder / WORK, ".*", keep=[RECORDS.rpartition("/")[2]])
    if not (folder / WORK).files():
        (folder / WORK).delete()


def sweep(folder: Location, ours: str, keep: Collection[str] = ()) -> None:
    """Delete unfinished files, and the entries whose names match `ours` but are not in `keep`."""
    for entry in folder.entries():
        name = entry.base_name
        if UNFINISHED.fullmatch(name) or (re.fullmatch(ours, name) and name not in keep):
            (folder / name).delete()
