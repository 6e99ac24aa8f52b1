"""The one description of a document that serves both reading and respelling.

A format's `parse` finds the spans that are text, and gathers them into passages. `corpus` takes a row from
each passage. `normalize --out` puts new letters back into the same spans, and saves the document.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from unigraphy.formats.hyphens import BROKEN_WORD, broken_words

JOIN = "\0"
"""Stands where a word goes on, whatever hyphen or space the markup has there."""
_JOINT = re.compile(rf"(?:[-¬=]|(?<!\s))\s*{JOIN}[\s{JOIN}]*")
_IN_TEXT = re.compile(rf"[^\s{JOIN}]|(?<=\S)\s(?=\s*\S)")
_NOTE_MARK = re.compile(r"[\s\d*†‡§,()\[\]–-]+|[(\[]\w[)\]]")


class Span(NamedTuple):
    """A stretch of text in one place, such as a run of formatting."""

    text: str
    put: Callable[[str], None] | None = None
    """Replaces it in the document. What markup only stands for, such as a line break, has none."""
    is_raised: bool = False


SPACE, LINE_BREAK, JOINED = Span(" "), Span("\n"), Span(JOIN)

Cells = dict[str, str | None]


@dataclass(slots=True)
class Passage:
    """The text of one row, such as a paragraph, a verse or an utterance."""

    line: int
    spans: list[Span]
    cells: Cells = field(default_factory=dict)
    """Its other columns."""
    is_row: bool = True
    """False for a second copy of a row's words, which must be respelt with it."""
    fault: str | None = None
    hyphens: re.Pattern[str] | None = BROKEN_WORD
    """How a word is broken at the end of a line, if it can be."""

    def text(self) -> str:
        """With single spaces, and with broken words joined."""
        return " ".join(self._written().replace(JOIN, "").split())

    def put(self, new: str) -> None:
        """Make `new` the text. Each changed letter goes into the span of the letter that it replaces."""
        written, old = self._written(), self.text()
        if len(self.spans) == 1 and written.strip() == old:
            letters = [written.replace(old, new, 1)]
            ends = [0, 1]
        else:
            letters = list("".join(span.text for span in self.spans))
            ends = [0, *accumulate(len(span.text) for span in self.spans)]
            places = [found.start() for found in _IN_TEXT.finditer(written)]
            for at, replacement in _changes(old, new).items():
                letters[places[at]] = replacement
        for span, (start, end) in zip(self.spans, pairwise(ends), strict=True):
            if span.put and (changed := "".join(letters[start:end])) != span.text:
                span.put(changed)

    def _written(self) -> str:
        """The spans' letters, with `JOIN` over each that only breaks a word."""
        text = "".join([span.text for span in self.spans])
        if JOIN in text:
            text = _JOINT.sub(lambda joint: JOIN * len(joint[0]), text)
        if self.hyphens and "\n" in text:
            text = broken_words(text, self.hyphens, lambda joint: JOIN * len(joint))
        return text


class Document(NamedTuple):
    """A file, or one part of a file that may be larger than memory."""

    passages: Iterable[Passage]
    content: Callable[[], bytes] | None = None
    """Its bytes, with whatever was put into the passages. A format that is only read has none."""


def _changes(old: str, new: str) -> dict[int, str]:
    """What becomes of each letter of `old` that changes. Words are aligned one by one, in linear time."""
    changed: dict[int, str] = {}
    leading: dict[int, str] = {}
    for start, before, after in _changed_words(old, new):
        for edit in Levenshtein.editops(before, after):
            kind, at, to = edit.tag, edit.src_pos, edit.dest_pos
            place = start + at
            if kind != "insert":
                changed[place] = after[to] if kind == "replace" else ""
            elif at and (before[at - 1].isalpha() or at == len(before)):
                changed[place - 1] = changed.get(place - 1, old[place - 1]) + after[to]
            else:  # at the start of a word, there is no letter to follow
                leading[place] = leading.get(place, "") + after[to]
    return changed | {at: letters + changed.get(at, old[at]) for at, letters in leading.items()}


def _changed_words(old: str, new: str) -> Iterator[tuple[int, str, str]]:
    if old.count(" ") != new.count(" "):  # a learned normalizer may split and join words
        yield 0, old, new
        return
    start = 0
    for before, after in zip(old.split(" "), new.split(" "), strict=True):
        if before != after:
            yield start, before, after
        start += len(before) + 1


def without_note_marks(spans: list[Span]) -> list[Span]:
    """Raised numbers and asterisks call a note or count a verse, unless they mark tones, as in ka³ni²."""
    marks = {at for at, span in enumerate(spans) if span.is_raised and _NOTE_MARK.fullmatch(span.text)}
    if not marks:
        return spans
    outline = "".join(JOIN if at in marks else span.text for at, span in enumerate(spans))
    after_letters = len(re.findall(rf"[^\W\d]{JOIN}", outline))
    if after_letters >= max(2, len(outline.split()) / 2):
        return spans
    return [
        Span(" " * (span.text != span.text.strip())) if at in marks else span for at, span in enumerate(spans)
    ]


def timed(start: float | None, end: float | None) -> Cells:
    """The columns for a stretch of a recording, given in seconds."""
    times = {"start_ms": start, "end_ms": end}
    return {name: None if time is None else str(round(time * 1000)) for name, time in times.items()}


def seconds(time: str | None) -> float | None:
    """From `12.5`, `1:02.5` or `00:01:02,500`."""
    if not time or not re.fullmatch(r"(\d{1,9}:){0,2}-?\d{1,12}([.,]\d*)?([eE]-\d+)?", time.strip()):
        return None
    parts = time.replace(",", ".").split(":")
    return sum(float(part) * 60**place for place, part in enumerate(reversed(parts)))
