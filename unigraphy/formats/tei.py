"""TEI: a row for each paragraph, verse line, heading or utterance, as the source writes it."""

from collections.abc import Iterator

import pyarrow as pa
from lxml import etree

from unigraphy.errors import UserError
from unigraphy.formats.batches import Options, batches
from unigraphy.formats.documents import JOIN, Element, Markup, open_document, tag_of
from unigraphy.formats.limits import MAX_MARKUP
from unigraphy.storage import Location

BLOCKS = {"p", "ab", "l", "lg", "head", "u", "s", "item", "cell", "div", "text", "speaker", "label"}
NOT_TEXT = {"teiHeader", "note", "fw", "del", "figDesc", "desc", "rdg", "facsimile", "standOff"}
NOT_CHOSEN = {"reg", "corr", "abbr", "am"}


def read(file: Location, options: Options) -> Iterator[pa.Table]:
    with open_document(file, "TEI", MAX_MARKUP) as content:
        parser = etree.XMLParser(encoding=options.encoding, resolve_entities="internal", no_network=True)
        root = etree.parse(content, parser).getroot()
    if not tag_of(root).lower().startswith("tei"):
        raise UserError(f"{file} is not TEI: its root element is <{tag_of(root)}>.")
    return batches(Markup(BLOCKS, _is_skipped, _stands_for).rows(root))


def _is_skipped(element: Element) -> bool:
    tag = tag_of(element)
    return tag in NOT_TEXT or (tag in NOT_CHOSEN and tag_of(element.getparent()) == "choice")


def _stands_for(element: Element) -> str:
    if tag_of(element) in ("lb", "pb", "cb"):
        return JOIN if element.get("break") == "no" else "\n"
    if tag_of(element) == "choice":  # the layout between its readings is not text
        element.text = None
        for reading in element:
            reading.tail = None
    return " " if tag_of(element) in ("w", "gap", "space") and element.get("join") != "left" else ""
