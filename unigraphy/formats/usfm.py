"""USFM scripture: a row for each verse, with its key, and for each heading. Notes are left out."""

import re
from collections.abc import Iterator

from unigraphy.formats.batches import Options
from unigraphy.formats.flat import FlatText
from unigraphy.formats.passages import SPACE, Document
from unigraphy.formats.verses import NOTES, Verses, is_paragraph
from unigraphy.storage import Location

_TOKEN = re.compile(
    r"\\(?P<numbered>id|c|v)\s+(?P<number>[^\s\\]+)"
    r"|\\[\w-]+\s*(?:\|[^\\]*)?\\\*"  # a milestone
    r"|\\\w+-[se]\b[ \t]*(?:\|[^\\\n]*)?"  # one that is not closed, as older aligners wrote it
    r"|(?:\|[^\\|]*)?\\\+?(?P<closing>[\w-]*)\*"  # with the attributes that stand before it
    r"|\\\+?(?P<opening>[a-z]+[\d-]*)[ \n]?"
    r"|(?P<space>~|//)"
)


def parse(file: Location, options: Options) -> Iterator[Document]:
    source, verses = FlatText.read(file, options), Verses()
    start, note = 0, None
    for token in _TOKEN.finditer(source.text):
        if not note:
            verses.add(source.span(start, token.start()))
        start, marker = token.end(), token["opening"] or ""
        if token["numbered"] or is_paragraph(marker):
            note = None  # one that is never closed ends with its paragraph
            _begin(verses, token, source.line_at(token.start()))
        elif note:
            note = None if token["closing"] == note else note
        elif marker in NOTES:
            note = marker
        elif token["space"]:
            verses.add(SPACE)
    if not note:
        verses.add(source.span(start, len(source.text)))
    yield Document(verses.passages, source.content)


def _begin(verses: Verses, token: re.Match[str], line: int) -> None:
    match token["numbered"]:
        case "id":
            verses.book = token["number"].upper()
            verses.chapter("")
        case "c":
            verses.chapter(token["number"])
        case "v":
            verses.verse(token["number"], line)
        case _:
            verses.paragraph(token["opening"], line)
