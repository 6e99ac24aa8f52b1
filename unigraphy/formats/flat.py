"""Text files with markers in them, such as Toolbox or subtitles. Respelling changes only the text's bytes."""

import re
from bisect import bisect_right
from collections.abc import Callable
from functools import cached_property, partial

from unigraphy.errors import UserError
from unigraphy.formats.batches import Options
from unigraphy.formats.decoding import Decoded, decode, read_bytes
from unigraphy.formats.limits import MAX_MARKUP
from unigraphy.formats.passages import Span
from unigraphy.storage import Location


class FlatText:
    """A file's text, in which spans are known by their offsets. Its lines end in `\\n`."""

    def __init__(self, file: Location, decoded: Decoded, first_line: int = 1) -> None:
        self.file, self.text, self._decoded, self._first_line = file, decoded.text, decoded, first_line
        self._edits: dict[tuple[int, int], str] = {}

    @classmethod
    def read(cls, file: Location, options: Options) -> FlatText:
        return cls(file, decode(read_bytes(file, MAX_MARKUP), file, options.encoding, options.keeps_damaged))

    def span(self, start: int, end: int, escape: Callable[[str], str] = str) -> Span:
        """`escape` says how new text is to be written in that place."""
        return Span(self.text[start:end], partial(self.put, start, end, escape))

    def put(self, start: int, end: int, escape: Callable[[str], str], new: str) -> None:
        self._edits[start, end] = escape(new)

    def line_at(self, offset: int) -> int:
        return self._first_line + bisect_right(self._line_starts, offset)

    @cached_property
    def _line_starts(self) -> list[int]:
        return [found.end() for found in re.finditer("\n", self.text)]

    def content(self, errors: str = "strict") -> bytes:
        pieces, done = list[str](), 0
        for (start, end), new in sorted(self._edits.items()):
            pieces += self.text[done:start], new
            done = end
        try:
            return self._decoded.encode("".join([*pieces, self.text[done:]]), errors)
        except UnicodeEncodeError as error:
            raise UserError(
                f"{self.file} is in {self._decoded.encoding}, which lacks the new spelling's "
                f"'{error.object[error.start]}'. Save it as UTF-8 first."
            ) from None
