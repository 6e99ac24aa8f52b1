"""Which row of a table is its header, and which columns hold the text and its translation."""

from collections.abc import Iterable, Sequence

from unigraphy.errors import UserError
from unigraphy.formats.batches import Options, distinct_names
from unigraphy.formats.languages import (
    choose_translation,
    find_named,
    language_in,
    names_language,
    names_translation,
    words_of,
)
from unigraphy.schemas.sources import Reading, column_name

IN_SPANISH = {"text": "texto", "variety": "variedad", "key": "clave", "translation": "traducción"}
_NOT_THE_TEXT = {"id", "n", "no", "num", "numero", "number", "key", "clave", "variety", "variedad", "sheet"}
FLAGS = {
    "text": "--column",
    "variety": "--variety-column",
    "key": "--key-column",
    "translation": "--translation",
}


class NoTextColumn(UserError):
    """The table does not say which of its columns is the text."""


def how_to_name(role: str) -> str:
    return f"Name the {role}'s column by its header or its number: {FLAGS[role]}, or `columns` in a job."


def wanted_names(options: Reading) -> dict[str, str]:
    """The header or number of each role's column."""
    return options.columns.model_dump() | (
        {"translation": column_name(options.translation)} if options.translation else {}
    )


def source_headers(options: Reading) -> tuple[tuple[str, ...], ...]:
    """The names by which the header of a corpus's source is known."""
    wanted = wanted_names(options)
    if wanted["text"].isdigit():
        return (
            ((wanted["translation"],),) if options.translation and not options.translation.isdigit() else ()
        )
    return (("text",), (IN_SPANISH["text"],)) if wanted["text"] == "text" else ((wanted["text"],),)


def as_header(cells: Sequence[str], options: Options, place: str) -> list[str] | None:
    """The columns' names, if this row is a header that `options` asks for."""
    names = [column_name(cell) for cell in cells]
    for wanted in options.headers:
        if set(wanted) <= set(names):
            if twice := [name for name in wanted if names.count(name) > 1]:
                raise UserError(f"{place}: two columns are named '{twice[0]}'.")
            return _names(names, options)
    return None


def as_obvious_header(cells: Sequence[str], options: Options) -> list[str] | None:
    """The columns' names, if a source's first row with several cells names languages: `Español,Náhuatl`."""
    if not options.is_source:
        return None
    ours = [
        cell
        for cell in cells
        if names_language(cell, options.languages) or column_name(cell) in ("text", "texto")
    ]
    widespread = [
        cell for cell in cells if names_translation(cell) and words_of(cell) not in (("es",), ("en",))
    ]
    return _names(cells, options) if ours or widespread else None


def _names(cells: Sequence[str], options: Options) -> list[str]:
    """A column that the user gave by its number has no other name."""
    numbers = wanted_names(options).values()
    return distinct_names("" if str(number) in numbers else cell for number, cell in enumerate(cells, 1))


def text_column(names: Sequence[str], file: object, options: Options) -> str:
    """For a table that is respelt. One of a single column needs no header."""
    if found := roles_of(names, options).get("text") or (names[0] if list(names) == ["1"] else None):
        return found
    raise NoTextColumn(f"{file} has no column '{options.columns.text}'. {how_to_name('text')}")


def roles_of(names: Iterable[str], options: Options) -> dict[str, str]:
    """The column of each role that has one: as the user named it, or else the obvious one."""
    names, wanted = list(names), wanted_names(options)
    roles = {}
    for role, name in wanted.items():
        usual = [name, IN_SPANISH[role]] if name == role else [name]
        if found := [one for one in usual if one in names]:
            roles[role] = found[0]
    free = [name for name in names if name not in roles.values()]
    translations = [name for name in free if names_translation(name)]
    if options.translation and "translation" not in roles:
        roles |= dict(zip(["translation"], find_named(options.translation, translations), strict=False))
    if wanted["text"] == "text" and "text" not in roles:
        ours = [name for name in free if names_language(name, options.languages)]
        rest = [name for name in free if name not in translations and {*words_of(name)} - _NOT_THE_TEXT]
        if len(found := ours or (rest if translations or "translation" in roles else [])) == 1:
            roles["text"] = found[0]
    if wanted["translation"] == "translation" and "translation" not in roles:
        others = [
            name
            for name in translations
            if language_in(name) != language_in(roles.get("text", "")) or not language_in(name)
        ]
        if chosen := choose_translation(dict.fromkeys(others, 1), None, ""):
            roles["translation"] = chosen
    return roles
