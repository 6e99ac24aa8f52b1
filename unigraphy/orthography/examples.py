"""A profile's table of examples, run as tests."""

import unicodedata
from typing import NamedTuple

from unigraphy.errors import UserError
from unigraphy.formats.rows import read_rows
from unigraphy.orthography.inference import normalizer_for
from unigraphy.orthography.profile import EXAMPLES, load_profile, profile_folder
from unigraphy.storage import PathLike


class Example(NamedTuple):
    line: int
    text: str
    to: str
    expected: str
    found: str

    @property
    def passes(self) -> bool:
        return unicodedata.normalize("NFC", self.found) == unicodedata.normalize("NFC", self.expected)


def run_examples(name: PathLike) -> list[Example]:
    """Each filled cell of `examples.tsv` is one: the row's `text`, written in the column's target."""
    profile, file = load_profile(name), profile_folder(name) / EXAMPLES
    examples = []
    for row in read_rows(file, [("text",)]):
        text, spelling = row["text"], row.cells.get("from")
        for to, expected in row.cells.items():
            if expected and to not in ("text", "from", "note"):
                found = normalizer_for(text, profile, to, spelling).normalize(text)
                examples.append(Example(row.line, text, to, expected, found))
    if not examples:
        raise UserError(f"{file} has no examples. It needs a column `text`, and one for a target.")
    return examples
