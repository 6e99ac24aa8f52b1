"""The files behind a path, a folder or a glob."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase

from unigraphy.errors import UserError
from unigraphy.progress import log
from unigraphy.readers.formats import READERS, format_of
from unigraphy.storage import Location

_HIDDEN = re.compile(r"(^|/)(\.|~\$|__MACOSX/)")  # ~$ marks a document that is open in Office


def find_files(pattern: Location, ignore: Sequence[Location] = ()) -> dict[str, Location]:
    """The files that `pattern` names, in order, by their path from its fixed part.

    A folder gives the files of known formats below it. `ignore` keeps a run from reading its own output.
    """
    if pattern.is_file():
        return {pattern.name: pattern}
    root, parts = pattern, list[str]()
    while not root.is_folder() and re.search(r"[*?[]", root.path):
        root, parts = root.parent, [root.name, *parts]
    if not root.is_folder():
        raise UserError(f"{pattern} does not exist.")

    entries = root.entries(recursive=len(parts) != 1 or parts == ["**"])
    files = [root.at(entry.path) for entry in entries if entry.is_file]
    ignore = [place for place in ignore if not root.is_within(place)]
    found = {
        name: file
        for file in sorted(files)
        if not _HIDDEN.search(name := file.relative_to(root))
        and _matches(name.split("/"), parts or ["**"])
        and not any(map(file.is_within, ignore))
    }
    if not parts and (skipped := [name for name, file in found.items() if not format_of(file)]):
        log.warning("%s: skipped %d files of unknown format, such as %s", pattern, len(skipped), skipped[0])
        found = {name: file for name, file in found.items() if format_of(file)}
    if not found:
        wanted = "" if parts else f" that ends in .{', .'.join(READERS)}"
        raise UserError(f"{pattern} holds no file{wanted}.")
    return found


def _matches(path: Sequence[str], pattern: Sequence[str]) -> bool:
    if not path or not pattern:
        return not path and not pattern
    if pattern[0] == "**":
        return len(pattern) == 1 or any(_matches(path[skip:], pattern[1:]) for skip in range(len(path)))
    return fnmatchcase(path[0].casefold(), pattern[0].casefold()) and _matches(path[1:], pattern[1:])
