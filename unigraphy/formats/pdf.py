"""PDF with a text layer: a row for each paragraph. The page's number stands for its line."""

import re
from collections.abc import Iterator

import pyarrow as pa
import pypdfium2

from unigraphy.errors import UserError
from unigraphy.formats.batches import Options, Row, batches
from unigraphy.formats.documents import open_document
from unigraphy.formats.paragraphs import paragraphs
from unigraphy.storage import Location

FULL_LINE = 0.75  # of the length that only a tenth of the lines exceed
_PAGE_NUMBER = re.compile(r"\A[\s\-–—]*\d{1,4}[ \-–—]*\n|\n[ \-–—]*\d{1,4}[\s\-–—]*\Z")
_SENTENCE_END = re.compile(r"""[.!?…]["”’»)]*\s*$""")
_PLAIN = str.maketrans({"\r": "", "\x02": "-\n", "\ufffe": "-\n", "ﬁ": "fi", "ﬂ": "fl", "ﬀ": "ff"})


def read(file: Location, options: Options) -> Iterator[pa.Table]:
    with open_document(file, "PDF") as content, pypdfium2.PdfDocument(content) as document:
        pages = [page.get_textpage().get_text_range().translate(_PLAIN) for page in document]
    if not any(map(str.strip, pages)):
        raise UserError(f"{file} has no text layer. Put it through text recognition (OCR) first.")
    lines = [
        (number, line)
        for number, page in enumerate(pages, 1)
        for line in _PAGE_NUMBER.sub("", page).strip().split("\n")
    ]
    usual = sorted(len(line) for _, line in lines)[len(lines) * 9 // 10]

    def ends_paragraph(line: str) -> bool:
        return len(line) < FULL_LINE * usual or _SENTENCE_END.search(line[-20:]) is not None

    blank = [
        Row(number, "", {}, "its page has no text")
        for number, page in enumerate(pages, 1)
        if not page.strip()
    ]
    return batches(sorted([*paragraphs(lines, ends_paragraph), *blank], key=lambda row: row.line))
