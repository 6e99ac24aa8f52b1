"""Writing a sentence as CoNLL-U."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple


class Word(NamedTuple):
    form: str
    fields: Mapping[str, str | None]
    """UPOS, XPOS, and whatever goes into MISC."""
    parts: int = 0
    """If it stands for several words, how many. They follow it."""


def as_conllu(notes: Mapping[str, str | None], words: Sequence[Word]) -> str:
    lines = [f"# {name} = {' '.join(value.split())}" for name, value in notes.items() if value]
    number = 1
    for form, fields, parts in words:
        values = {
            name: re.sub(r"\s", "_", value) if name.isupper() else value
            for name, value in fields.items()
            if value
        }
        tags = values.pop("UPOS", "_"), values.pop("XPOS", "_")
        misc = "|".join(f"{name}={value}".replace("|", r"\p") for name, value in values.items()) or "_"
        place = f"{number}-{number + parts - 1}" if parts else str(number)
        lines.append("\t".join(" ".join(cell.split()) for cell in [place, form, "_", *tags, *"____", misc]))
        number += not parts
    return "\n".join(lines) + "\n\n"
