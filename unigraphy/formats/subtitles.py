"""SRT and WebVTT: a row for each cue, with its times, and its speaker if it names one."""

import re
from collections.abc import Iterator
from html import unescape
from itertools import pairwise

from unigraphy.errors import UserError
from unigraphy.formats.batches import Options
from unigraphy.formats.flat import FlatText
from unigraphy.formats.passages import SPACE, Document, Passage, seconds, timed
from unigraphy.storage import Location

_TIMES = re.compile(r"^[ \t]*(\S+?)[ \t]*-->[ \t]*(\S*).*", re.MULTILINE)
# After a cue come the next one's number or name, and WebVTT's comments.
_AFTER_CUE = re.compile(r"\n[ \t]*\n(?:(?:NOTE|STYLE|REGION)\s|.*\n\Z)|\n[ \t]*\d+[ \t]*\n\Z")
_MARKUP = re.compile(
    r"<rt>.{0,200}?</rt>|<v[. ][^<>]*>|</?[a-zA-Z][^<>]*>|<[\d:.]+>|\{\\[^{}]*\}|&#?\w+;|\\[Nnh]"
)


def parse(file: Location, options: Options) -> Iterator[Document]:
    source = FlatText.read(file, options)
    cues = list(_TIMES.finditer(source.text))
    if not cues and source.text.strip().removeprefix("WEBVTT"):
        raise UserError(
            f"{file} cannot be read as subtitles: no line has times, as in 00:01,000 --> 00:03,000."
        )
    passages = (
        passage
        for cue, following in pairwise([*cues, None])
        if cue
        for passage in _cue(source, cue, following.start() if following else None)
    )
    yield Document(passages, source.content)


def _cue(source: FlatText, cue: re.Match[str], next_cue: int | None) -> Iterator[Passage]:
    """A passage for each voice in it."""
    start, end, times = cue.end(), next_cue or len(source.text), timed(seconds(cue[1]), seconds(cue[2]))
    if after := _AFTER_CUE.search(source.text[start:end] + ("" if next_cue else "\0\0")):
        end = start + after.start()
    passage = Passage(source.line_at(cue.start()) + 1, [], dict(times))
    for mark in _MARKUP.finditer(source.text, start, end):
        passage.spans.append(source.span(start, mark.start()))
        start = mark.end()
        if mark[0][0] == "&":
            passage.spans.append(source.span(*mark.span())._replace(text=unescape(mark[0])))
        elif mark[0][0] == "\\" or mark[0].startswith("<br"):
            passage.spans.append(SPACE)
        elif mark[0].startswith(("<v ", "<v.")):
            yield passage
            passage = Passage(passage.line, [], times | {"speaker": unescape(mark[0][:-1].partition(" ")[2])})
    passage.spans.append(source.span(start, end))
    yield passage
