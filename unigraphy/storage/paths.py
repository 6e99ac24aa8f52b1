"""The paths that users give."""

import os
from collections import Counter
from collections.abc import Sequence

from unigraphy.storage import Location, PathLike

Paths = PathLike | Sequence[PathLike]


def listed(paths: Paths) -> list[str]:
    return [os.fspath(paths)] if isinstance(paths, str | os.PathLike) else [os.fspath(path) for path in paths]


def short_names(places: Sequence[Location]) -> list[str]:
    """Each one's last name, with as many folders before it as tell it from the others."""
    paths = {place: place.path.strip("/").split("/") for place in places}
    depths = dict.fromkeys(paths, 1)
    while True:
        names = {place: "/".join(paths[place][-depths[place] :]) for place in paths}
        uses = Counter(names.values())
        alike = [place for place in paths if uses[names[place]] > 1 and depths[place] < len(paths[place])]
        if not alike:
            return [names[place] for place in places]
        for place in alike:
            depths[place] += 1


def distinct(names: Sequence[str]) -> list[str]:
    """A name that comes again gets a number."""
    found: dict[str, None] = {}
    for name in names:
        free, number = name, 1
        while free in found:
            number += 1
            free = f"{name} ({number})"
        found[free] = None
    return list(found)
