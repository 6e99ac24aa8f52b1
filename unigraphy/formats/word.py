"""Word: a row for each paragraph, in tables and text boxes too. Its number stands for its line."""

from collections.abc import Iterator
from dataclasses import replace

import docx
import pyarrow as pa
from lxml import etree

from unigraphy.formats.batches import Options, batches
from unigraphy.formats.documents import Element, Markup, open_document, tag_of
from unigraphy.storage import Location

NOT_TEXT = {"del", "moveFrom", "Fallback", "pPr"}
SIGNS = {"br": "\n", "cr": "\n", "tab": " ", "noBreakHyphen": "-"}


def read(file: Location, options: Options) -> Iterator[pa.Table]:
    with open_document(file, "a Word document") as content:
        body = etree.fromstring(etree.tostring(docx.Document(content).element.body))  # as plain elements
    for element in body.iter():
        element.tail, element.text = None, element.text if tag_of(element) == "t" else None
    rows = Markup({"p"}, lambda element: tag_of(element) in NOT_TEXT, _stands_for).rows(body)
    return batches(replace(row, line=number) for number, row in enumerate(rows, 1))


def _stands_for(element: Element) -> str:
    return SIGNS.get(tag_of(element), "")
