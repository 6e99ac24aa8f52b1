"""Finding the recording that a transcript belongs to. Its own link is often from another computer."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import takewhile
from operator import eq

from unigraphy.formats.registry import RECORDINGS, TIMED, format_name
from unigraphy.schemas.sources import column_name
from unigraphy.storage import Location


class Recordings:
    """Those below some folders, by their names. A link that leads out of its folder is not followed."""

    def __init__(self, folders: Iterable[Location]) -> None:
        self._by_stem: dict[str, list[Location]] = defaultdict(list)
        self._transcribed: set[tuple[Location, str]] = set()
        for folder in {folder.real() for folder in folders if folder.is_folder()}:
            for file in map(folder.__truediv__, folder.files()):
                same = self._by_stem[_stem(file.name)] if file.name.lower().endswith(RECORDINGS) else None
                if same is not None and file.real().is_within(folder) and file not in same:
                    same.append(file)
                elif format_name(file) in TIMED:
                    self._transcribed.add((file.parent, _stem(file.name)))

    def find(self, transcript: str, media: str | None) -> Location | None:
        """The one that `media` names, in any format; or else the one with the transcript's own name.

        Of several, it is the one whose folders are most like the link's or the transcript's, if one is.
        """
        folder, link = posixpath.dirname(transcript), (media or "").replace("\\", "/")
        paths = [transcript, *([posixpath.normpath(posixpath.join(folder, link)), link] if link else [])]
        number = "".join(re.findall(r" \(\d+\)$", _stem(transcript)))  # a second a.eaf goes with a (2).wav
        stems = _stem(link) + number, _stem(link), _stem(transcript)
        found = next(filter(None, map(self._by_stem.get, stems)), [])
        likeness = {
            file: max(_shared_folders(file.path, path) for path in paths)
            for file in found
            if not self._is_anothers(file, transcript)
        }
        best = [file for file in likeness if likeness[file] == max(likeness.values())]
        if len({file.parent for file in best}) != 1:
            return None
        named = column_name(posixpath.basename(link))
        return min(best, key=lambda file: (column_name(file.name) != named, _preference(file)))

    def _is_anothers(self, file: Location, transcript: str) -> bool:
        """Where clips are numbered, each folder may have a 1.wav beside a 1.eaf of its own."""
        is_elsewhere = _shared_folders(file.path, transcript) < transcript.count("/")
        return is_elsewhere and (file.parent, _stem(file.name)) in self._transcribed


def _stem(path: str) -> str:
    name = column_name(posixpath.basename(path))
    return posixpath.splitext(name)[0]


def _preference(file: Location) -> int:
    return RECORDINGS.index(posixpath.splitext(file.name.lower())[1])


def _shared_folders(first: str, second: str) -> int:
    """How many of their last folders two paths have in common."""
    folders = (column_name(path).split("/")[-2::-1] for path in (first, second))
    return len([*takewhile(bool, map(eq, *folders))])
