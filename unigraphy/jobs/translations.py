"""Which files translate which, among a job's sources."""

import re
from collections.abc import Sequence
from dataclasses import replace

from unigraphy.errors import UserError
from unigraphy.formats.discovery import find_files, parallel_names
from unigraphy.formats.parallel import are_aligned
from unigraphy.formats.registry import FORMATS
from unigraphy.formats.sniffing import detect
from unigraphy.pipelines.corpus.plan import InputFile
from unigraphy.storage import Location
from unigraphy.storage.keys import file_digest


def translation_files(named: str | None, base: Location | None) -> dict[Location, str]:
    """The files that a source's `translation` names, if it names files, with their digests."""
    if not named:
        return {}
    place = Location.parse(named, base)
    # A bare word may be a language or a column, even if a folder has its name.
    if not place.is_file() and not re.search(r"[/\\]", named):
        return {}
    try:
        return {file: file_digest(file) for file in find_files(place).values()}
    except UserError:
        if place.exists():
            raise
        return {}  # a column may be called español/inglés


def translating(file: Location, translations: dict[Location, str]) -> dict[Location, str]:
    """Among several, the one of the same name if there is one."""
    stem = file.name.partition(".")[0]
    return {
        one: digest for one, digest in translations.items() if one.name.partition(".")[0] == stem
    } or translations


def check_translations(files: Sequence[InputFile]) -> None:
    """A name that no file could hold is a file's that was mistyped."""
    for name in {file.options.translation for file in files} - {None}:
        if not any(
            FORMATS[detect(file.location)].has_translations
            for file in files
            if file.options.translation == name
        ):
            raise UserError(
                f"the translation {name} is no file, and the texts have no columns, tiers or languages."
            )


def with_obvious_translations(files: Sequence[InputFile]) -> list[InputFile]:
    """train.es translates train.nah, if both are sources and they have as many lines."""
    free = {str(file.location): file.location for file in files if not file.source.translation}
    named = ((free[text], free[translation]) for text, translation in parallel_names(free).items())
    pairs = {text: translation for text, translation in named if are_aligned(text, translation)}
    translations = set(pairs.values())
    return [
        replace(file, translations={other: file_digest(other)})
        if (other := pairs.get(file.location))
        else file
        for file in files
        if file.location not in translations
    ]
