"""Praat TextGrid, long or short: a row for each interval of the text's tiers, in order of time."""

import re
from collections.abc import Iterator
from unicodedata import normalize

from unigraphy.errors import UserError
from unigraphy.formats.batches import Options
from unigraphy.formats.flat import FlatText
from unigraphy.formats.passages import Document, Span
from unigraphy.formats.tiers import Annotation, Tier, tier_passages
from unigraphy.storage import Location

# Praat reads only the strings and the numbers that stand alone. The rest of the long form is comment.
_VALUE = re.compile(r'"((?:[^"]++|"")*+)"|(?<![^\s=])(-?\d+\.?\d*(?:[eE][-+]?\d{1,2})?)(?!\S)|!.*')
_PAUSE = re.compile(r"\s*(|sil|sp|spn|#|_|<p:>|<sil>|sounding|silent)\s*")
_TRIGRAPH = re.compile(r'""|\\[A-Za-z](?:""|[\'`^~,])|\\\?g|\\[?!]d')
_ACCENTS = {"'": "\u0301", "`": "\u0300", "^": "\u0302", "~": "\u0303", ",": "\u0327", '""': "\u0308"}
_SIGNS = {'""': '"', "\\?g": "ʔ", "\\?d": "¿", "\\!d": "¡"}


def parse(file: Location, options: Options) -> Iterator[Document]:
    source = FlatText.read(file, options)
    if not re.match(
        r'\s*(File type\s*=\s*)?"ooTextFile[^\n]*\s*(Object class\s*=\s*)?"TextGrid', source.text
    ):
        raise UserError(f"{file} cannot be read as a TextGrid. In Praat, save it as a text file.")
    yield Document(tier_passages(_tiers(source), None, file, options), source.content)


def _tiers(source: FlatText) -> list[Tier]:
    """The stated sizes are not needed, and editing by hand often leaves them wrong."""
    tiers: list[Tier] = []
    times: list[float] = []
    is_name, is_interval = False, True
    for value in _VALUE.finditer(source.text):
        if value[2]:
            times.append(float(value[2]))
        elif value[1] is None:
            continue
        elif is_name:
            tiers.append(Tier(value[1]))
            is_name = False
        elif value[1] in ("IntervalTier", "TextTier"):
            is_name, is_interval, times = True, value[1] == "IntervalTier", []
        elif tiers:
            if len(times) < 1 + is_interval:
                line = source.line_at(value.start())
                raise UserError(f"{source.file}, line {line}: a text has no times, or a quote is not closed.")
            if not _PAUSE.fullmatch(value[1]):
                spans = _spans(source, *value.span(1))
                tiers[-1].annotations.append(Annotation(times[-1 - is_interval], times[-1], spans))
            times = []
    return tiers


def _spans(source: FlatText, start: int, end: int) -> list[Span]:
    """Praat doubles a quote, and may write `\\a'` for á."""
    spans: list[Span] = []
    for sign in _TRIGRAPH.finditer(source.text, start, end):
        letter = _SIGNS.get(sign[0]) or normalize("NFC", sign[0][1] + _ACCENTS[sign[0][2:]])
        spans += (
            source.span(start, sign.start(), _quoted),
            source.span(*sign.span(), _quoted)._replace(text=letter),
        )
        start = sign.end()
    return [*spans, source.span(start, end, _quoted)]


def _quoted(text: str) -> str:
    return text.replace('"', '""')
