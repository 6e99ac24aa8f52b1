"""PAGE XML, from Transkribus or eScriptorium: a row for each region of a page, in reading order."""

import re
from collections.abc import Iterator

from unigraphy.formats.batches import Options
from unigraphy.formats.hyphens import BROKEN_IN_MANUSCRIPT
from unigraphy.formats.passages import LINE_BREAK, SPACE, Document, Passage, Span
from unigraphy.formats.trees import Element, XmlFile, text_span
from unigraphy.storage import Location

_NOT_TEXT = re.compile(
    r"page-number|header|footer|footnote|catch-word|signature-mark|(Numbering|RunningTitle|QuireMarks)Zone"
)


def parse(file: Location, options: Options) -> Iterator[Document]:
    xml = XmlFile.read(file, options, "PAGE XML", "pcgts")
    yield Document((one for page in xml.root.iter("{*}Page") for one in _page(page)), xml.content)


def _page(page: Element) -> Iterator[Passage]:
    order = {link.get("regionRef"): _number(link.get("index")) for link in page.iter("{*}RegionRefIndexed")}
    regions = page.iter("{*}TextRegion", "{*}TableCell")
    for region in sorted(
        regions, key=lambda one: order.get(one.get("id"), order.get(one.getparent().get("id"), len(order)))
    ):
        if _NOT_TEXT.search(region.get("type", "") + _custom(region, "structure", "type")):
            continue
        lines = sorted(
            region.iterfind("{*}TextLine"), key=lambda line: _number(_custom(line, "readingOrder", "index"))
        )
        # The same text may stand in the lines, in their words, and in the region as a whole.
        by_line = [span for line in lines for span in (*_text(line), LINE_BREAK)]
        by_word = [span for line in lines for span in (*_words(line), LINE_BREAK)]
        copies = [
            spans for spans in (by_line, by_word, _text(region)) if any(span.text.strip() for span in spans)
        ]
        for at, spans in enumerate(copies):
            cells = {"media": page.get("imageFilename")}
            yield Passage(region.sourceline, spans, cells, is_row=not at, hyphens=BROKEN_IN_MANUSCRIPT)


def _text(element: Element) -> list[Span]:
    """The first of its readings is the best."""
    return [text_span(reading) for reading in element.findall("{*}TextEquiv/{*}Unicode")[:1]]


def _words(line: Element) -> list[Span]:
    return [span for word in line.iterfind("{*}Word") for span in (*_text(word), SPACE)]


def _custom(element: Element, group: str, name: str) -> str:
    """From Transkribus's own notation, as in `readingOrder {index:3;}`."""
    found = re.search(rf"{group} \{{[^{{}}]*?{name}:([^;}}]*)", element.get("custom", ""))
    return found[1] if found else ""


def _number(text: str | None) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 10 else 0
