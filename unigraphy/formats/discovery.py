"""The files behind a path, a folder or a glob."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from unicodedata import normalize

from unigraphy.errors import UserError
from unigraphy.formats.languages import choose_translation, language_in
from unigraphy.formats.registry import RECORDINGS, SAVE_AS
from unigraphy.formats.sniffing import is_readable
from unigraphy.progress import log
from unigraphy.schemas.sources import column_name
from unigraphy.storage import Location
from unigraphy.storage.ownership import outputs_among, written_by_us

HIDDEN = re.compile(r"(^|/)(\.|~\$|__MACOSX/)")  # ~$ marks a document that is open in Office
_WITH_LANGUAGE = re.compile(
    r"(.+?)[._-](?!txt|wav|pdf|csv|tsv|xml|doc|log)([a-z]{2,3})(\.txt)?", re.IGNORECASE
)


def find_files(
    pattern: Location, ignore: Sequence[Location] = (), recordings: bool = False
) -> dict[str, Location]:
    """The files that `pattern` names, in order, by their path from its fixed part, if any.

    A folder gives the files of known formats below it, and those of a parallel text. Our own outputs and
    `ignore` are left out. With `recordings`, it gives those alone.
    """
    if not pattern.path.isascii() and not pattern.exists():  # a Mac decomposes the accents in names
        forms = (pattern.at(normalize(form, pattern.path)) for form in ("NFC", "NFD"))
        pattern = next(filter(Location.exists, forms), pattern)
    if pattern.is_file():
        return {"": pattern}
    root, parts = pattern, list[str]()
    while not root.is_folder() and re.search(r"[*?[]", root.path):
        root, parts = root.parent, [root.name, *parts]
    if not root.is_folder():
        raise UserError(f"{pattern} does not exist.")

    try:
        names = root.files(recursive=len(parts) != 1 or parts == ["**"])
    except UnicodeDecodeError as error:
        raise UserError(
            f"the name of {error.object.decode(errors='replace')} is not UTF-8. Rename it."
        ) from None
    ignore = [place for place in ignore if not root.is_within(place)]
    found = {
        name: root / name
        for name in sorted(names.keys() - outputs_among(root, names))
        if not HIDDEN.search(name)
        and _matches(name.split("/"), parts or ["**"])
        and not any(map((root / name).is_within, ignore))
    }
    written = written_by_us(found.values())
    if exports := [name for name, file in found.items() if written.get(file)]:
        log.warning("%s: not read, since unigraphy wrote them: %s", pattern, ", ".join(exports))
        found = {name: file for name, file in found.items() if not written.get(file)}
    if recordings:
        found = {name: file for name, file in found.items() if name.lower().endswith(RECORDINGS)}
        if not found:
            raise UserError(f"{pattern} holds no recording.")
    elif not parts:
        sides = {name for pair in parallel_names(found).items() for name in pair}
        skipped = {name for name, file in found.items() if name not in sides and not is_readable(file)}
        warn_of_skipped(pattern, sorted(skipped))
        found = {name: file for name, file in found.items() if name not in skipped}
    if not found:
        wanted = "" if parts else " in a format that unigraphy reads"
        raise UserError(f"{pattern} holds no file{wanted}.")
    return found


def warn_of_skipped(place: Location, names: Iterable[str]) -> None:
    if endings := Counter(name.rpartition("/")[2].rpartition(".")[2].lower() for name in names):
        kinds = (
            f"{count} .{end} (save as .{SAVE_AS[end]})" if end in SAVE_AS else f"{count} .{end}"
            for end, count in endings.items()
        )
        log.warning("%s: not read, for their format: %s", place, ", ".join(kinds))


def parallel_names(names: Iterable[str]) -> dict[str, str]:
    """Each text with its translation, where two names differ only in a language: train.nah, train.es."""
    by_stem: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    for name in names:
        if parts := _WITH_LANGUAGE.fullmatch(name):
            by_stem[parts[1], parts[3] or ""][parts[2]] = name
    pairs: dict[str, str] = {}
    for sides in by_stem.values():
        if translation := choose_translation({code: 1 for code in sides if language_in(code)}, None, ""):
            texts = [name for code, name in sides.items() if not language_in(code)]
            pairs |= dict.fromkeys(texts if len(texts) == 1 else [], sides[translation])
    return pairs


def _matches(path: Sequence[str], pattern: Sequence[str]) -> bool:
    if not path or not pattern:
        return not path and not pattern
    if pattern[0] == "**":
        return len(pattern) == 1 or any(_matches(path[skip:], pattern[1:]) for skip in range(len(path)))
    return fnmatchcase(column_name(path[0]), column_name(pattern[0])) and _matches(path[1:], pattern[1:])
