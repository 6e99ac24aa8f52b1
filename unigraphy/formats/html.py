"""HTML: a row for each paragraph, heading, list item or cell."""

from collections.abc import Iterator

import pyarrow as pa
from lxml import etree

from unigraphy.errors import UserError
from unigraphy.formats.batches import Options, batches
from unigraphy.formats.decoding import read_text
from unigraphy.formats.documents import Element, Markup, tag_of
from unigraphy.formats.limits import MAX_MARKUP
from unigraphy.storage import Location

HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
REGIONS = {"article", "section", "aside", "header", "footer", "main", "div", "hr"}
BLOCKS = (
    {"p", "li", "dt", "dd", "td", "th", "pre", "blockquote", "caption", "figcaption"} | HEADINGS | REGIONS
)
NOT_TEXT = {"head", "script", "style", "template", "noscript", "nav", "svg", "select", "button"}


def read(file: Location, options: Options) -> Iterator[pa.Table]:
    parser = etree.HTMLParser(encoding="utf-8")
    root = etree.fromstring(read_text(file, MAX_MARKUP, options.encoding).encode() or b" ", parser)
    for fault in parser.error_log.filter_from_fatals():  # the parser stops there, and the rest would be lost
        raise UserError(f"{file}, line {fault.line} cannot be read as HTML: {fault.message.strip()}.")
    markup = Markup(BLOCKS, lambda element: tag_of(element) in NOT_TEXT, _stands_for)
    return batches(markup.rows(root) if root is not None else [])


def _stands_for(element: Element) -> str:
    return "\n" if tag_of(element) == "br" else ""
