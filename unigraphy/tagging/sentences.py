"""Writing a sentence as CoNLL-U."""

import unicodedata
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple


class Word(NamedTuple):
    form: str
    fields: Mapping[str, str | None]
    """UPOS, XPOS, and whatever goes into MISC."""
    parts: int = 0
    """If it stands for several words, how many. They follow it."""


def as_conllu(notes: Mapping[str, str | None], words: Sequence[Word]) -> str:
    """With accents composed, as the format demands. It has no place for a sentence without words."""
    lines = [f"# {name} = {' '.join(value.split())}" for name, value in notes.items() if value]
    number = 1
    for form, fields, parts in words:
        place = f"{number}-{number + parts - 1}" if parts else number
        lines.append(f"{place}\t{' '.join(form.split())}\t_\t{_columns(*fields.items())}")
        number += not parts
    return unicodedata.normalize("NFC", "\n".join(lines) + "\n\n") if words else ""


@lru_cache(1 << 16)
def _columns(*fields: tuple[str, str | None]) -> str:
    """A word's CoNLL-U columns, from UPOS to MISC."""
    values = {name: value.split() for name, value in fields if value and value.strip()}
    tags = ["_".join(values.pop(name, "_")) for name in ("UPOS", "XPOS")]
    misc = "|".join(f"{name}={' '.join(value)}".replace("|", r"\p") for name, value in values.items())
    return "\t".join([*tags, *"____", misc or "_"])
