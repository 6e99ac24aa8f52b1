"""Telling the files that we wrote from the user's. Only ours are deleted, replaced, or left out of a corpus.

A file in an output folder is ours if the folder is marked, and the name is one that we give. A file that
the user named, such as an export, is ours if a record beside it says so, and it has not been edited.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager

from unigraphy.errors import UserError
from unigraphy.storage.keys import file_digest
from unigraphy.storage.location import UNFINISHED, Location

WORK = ".unigraphy"
MANIFEST = "manifest.json"
RECORDS = f"{WORK}/written"

_KEY = "[0-9a-f]{16}"
PART_NAMES = rf"part-\d+-{_KEY}\.(parquet|\w+\.arrow)"
MODEL_NAMES = rf"(vectors|words|passages|arrays|values)-{_KEY}\.(safetensors|json|bloom)"
_MODEL = rf"manifest\.json|{MODEL_NAMES}"
_CORPUS = rf"manifest\.json|\.huggingface\.yaml|(kept|removed|rejected|index)/{PART_NAMES}"
TABLES = "score-tables"
TABLE_NAMES = r"([^/]+-(ranking|by-dimension|raw-unified|lsa)|statistics|effects|differences)\.(csv|tex|svg)"
_RELEASE = (
    rf"manifest\.json|report\.html|scores\.(json|csv|tex|svg)|{TABLES}/{TABLE_NAMES}"
    rf"|corpus/({_CORPUS})|models/[^/]+/({_MODEL})"
)
_NOTES = rf"(replies|published)/{_KEY}(\.json|-{_KEY}\.safetensors)"
_NAMES = {
    "corpus": f"{_CORPUS}|{_NOTES}",
    "release": _RELEASE,
    "job": rf"(releases/\d+/)?({_RELEASE})|latest\.json|{_NOTES}",
    **dict.fromkeys(["model", "normalizer", "tagger", "recognizer"], _MODEL),
}


def kind_of(folder: Location) -> str | None:
    """What the folder's manifest says that it is, or else the marker of a run that wrote none."""
    if (folder / MANIFEST).is_file():
        with (folder / MANIFEST).stream() as stream:
            stated = re.search(rb'"format":\s*"unigraphy\.(\w+)"', stream.read(200))
        if stated:
            return stated[1].decode()
    markers = (folder / WORK).files(recursive=False) if (folder / WORK).is_folder() else {}
    return next((kind for kind in _NAMES if kind in markers), None)


def mark(folder: Location, kind: str) -> None:
    """Before anything is written there, so that what a killed run leaves is known as ours."""
    if not (folder / WORK / kind).is_file():
        (folder / WORK / kind).write_bytes(b"")


def outputs_among(root: Location, names: Collection[str]) -> set[str]:
    """Those of the files below `root` that belong to any of our output folders."""
    hints = (re.fullmatch(rf"(.*/|)(manifest\.json|\{WORK}/\w+)", name) for name in names)
    found = set()
    for folder in {hint[1] for hint in hints if hint}:
        if pattern := _NAMES.get(kind_of(root / folder.rstrip("/") if folder else root) or ""):
            found |= set(filter(re.compile(f"{re.escape(folder)}({pattern})").fullmatch, names))
    return found


def delete_output(folder: Location, kind: str) -> None:
    """Delete our files, and the folders that this leaves empty. Whatever the user put there stays."""
    mark(folder, kind)
    (folder / MANIFEST).delete()  # first, so that a part is never taken for the whole
    names = [name for name in folder.files() if not name.startswith(f"{WORK}/")]
    ours = {name for name in names if re.fullmatch(_NAMES[kind], name) or UNFINISHED.search(name)}
    for name in ours:
        (folder / name).delete()
    subfolders = {name.rpartition("/")[0] for name in ours} | {name.partition("/")[0] for name in ours}
    for name in sorted(subfolders - ours - {""}, reverse=True):
        if not (folder / name).files():
            (folder / name).delete()
    (folder / WORK if len(ours) < len(names) else folder).delete()


@contextmanager
def user_named(place: Location, may_replace: bool = False, is_text: bool = False) -> Iterator[None]:
    """Around the writing of a file or folder that the user named. It records what the block wrote.

    Nothing that exists is overwritten, unless we wrote it, it has not been edited, and `may_replace` is set.
    What `is_text`, such as a respelt document, is a fine source: a corpus treats it as an edited file.
    """
    check_free(place, may_replace)
    yield
    for file in [place] if place.is_file() else [place / name for name in place.files()]:
        record = file_digest(file) + " text" * is_text
        (place.parent / RECORDS / file.relative_to(place.parent)).write_bytes(record.encode())


def check_free(place: Location, may_replace: bool = False) -> None:
    if place.is_file():
        record = place.parent / RECORDS / place.name
        if may_replace and record.is_file() and record.read_text().partition(" ")[0] == file_digest(place):
            return
    elif not place.entries():
        return
    raise UserError(f"{place} already exists, and may hold someone's work. Delete it, or give another name.")


def written_by_us(files: Iterable[Location]) -> dict[Location, bool]:
    """Those of the files that `user_named` recorded, each with whether it is still as we wrote it."""
    files = set(files)
    recorded = {
        folder / name: folder / RECORDS / name
        for folder in {home for parent in {file.parent for file in files} for home in (parent, parent.parent)}
        if (folder / RECORDS).is_folder()
        for name in (folder / RECORDS).files()
    }
    return {
        file: recorded[file].read_bytes().decode() == file_digest(file) for file in files & recorded.keys()
    }
