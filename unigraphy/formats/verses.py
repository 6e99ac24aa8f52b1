"""What USFM and USX share: the meaning of their markers, and verses that run across paragraphs."""

import re

from unigraphy.formats.passages import SPACE, Passage, Span

NOTES = {"f", "fe", "ef", "x", "ex", "fig", "rq", "va", "vp", "ca", "fm", "cat", "pro", "ior", "xt", "ndx"}
"""Markers whose content, up to their closing one, is no part of the text."""
_NOT_TEXT = re.compile(r"id|ide|usfm|sts|rem|restore|h\d?|toca?\d|r|mr|sr|cl|cp|io\d?|periph|lit")
_APART = re.compile(r"i\w+|mte?\d?|ms\d?|s\d?|sd\d?|sp|d|cd|qa|qd")
_PARAGRAPH = re.compile(
    r"p|m|p[omrc]|pm[ocr]|(pi|mi|ph|q|qm|li|lim)\d?|q[rc]|nb|cls|b|l[hf]|tr|t[hc][rc]?[\d-]+"
)
_CHARACTER = {"it", "ior", "iqt"}


def is_paragraph(marker: str) -> bool:
    kinds = (_NOT_TEXT, _APART, _PARAGRAPH)
    return marker not in _CHARACTER and any(kind.fullmatch(marker) for kind in kinds)


class Verses:
    """Gathers text into a passage for each verse, with a key such as `MRK 1:2`, and one for each heading."""

    def __init__(self) -> None:
        self.passages: list[Passage] = []
        self.book, self._chapter = "", ""
        self._verse: Passage | None = None
        self._open: Passage | None = None

    def chapter(self, number: str) -> None:
        self._chapter, self._verse, self._open = number, None, None

    def verse(self, number: str, line: int) -> None:
        self._verse = self._begin(line)
        self._verse.cells["key"] = f"{self.book} {self._chapter}:{number}".strip()

    def paragraph(self, marker: str, line: int) -> None:
        if _NOT_TEXT.fullmatch(marker):
            self._open = None
        elif _APART.fullmatch(marker) or not self._verse:
            self._begin(line)
        else:
            self._open = self._verse
            self.add(SPACE)

    def add(self, span: Span) -> None:
        if self._open:
            self._open.spans.append(span)

    def _begin(self, line: int) -> Passage:
        self._open = Passage(line, [])
        self.passages.append(self._open)
        return self._open
