"""PDF with a text layer: a row for each paragraph, column by column. Its page stands for its line."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

import pypdfium2

from unigraphy.errors import UserError
from unigraphy.formats.batches import Options
from unigraphy.formats.decoding import read_bytes
from unigraphy.formats.hyphens import BROKEN_WORD, is_affix_list
from unigraphy.formats.limits import MAX_DOCUMENT
from unigraphy.formats.passages import LINE_BREAK, Document, Passage, without_note_marks
from unigraphy.formats.pdf.furniture import (
    SENTENCE_END,
    body_height,
    without_footnotes,
    without_running_heads,
)
from unigraphy.formats.pdf.glyphs import SMALLER, Piece, page_pieces
from unigraphy.formats.pdf.layout import Column, columns_of
from unigraphy.storage import Location

FULL_LINE = 0.75  # of the column's width
NARROWEST = 15  # letters in a line of running text. Shorter ones are a list, or the cells of a table.
SAME_LANGUAGE = 0.6  # cosine between the letter pairs of two columns
ENOUGH_PAIRS = 80  # to tell by
MOST_GARBLED = 0.01  # of the words
_SIGN_IN_A_WORD = re.compile(r"[^\W\d][†‡¥¤§¶©®£¢±÷][^\W\d]")
_ITEM = re.compile(r"\s*([•▪●◦–—]|\(?(\d{1,3}|[a-zA-Z]|[IVX]+)[.)]\s)")


@dataclass
class Stream:
    """Columns that go on from one another. Two languages side by side or on facing pages are two."""

    letter_pairs: Counter[str]
    open: Passage | None = None
    last: Piece | None = None


def parse(file: Location, options: Options) -> Iterator[Document]:
    pages = _pages(file)
    if not any(pages):
        raise UserError(f"{file} has no text layer. Put it through text recognition (OCR) first.")
    _check_fonts(pages, file)
    passages = [Passage(at, [], fault="its page has no text") for at, page in enumerate(pages, 1) if not page]
    pages = without_running_heads(pages)
    usual, streams = body_height(pages), list[Stream]()
    for number, page in enumerate(pages, 1):
        bottom = max((piece.bottom for piece in page), default=0)
        height = (
            max(usual, body_height([page]))
            if page and body_height([page]) > SMALLER * usual
            else body_height([page])
        )
        for column in columns_of(page):
            if column := without_footnotes(column, min(usual, height), bottom):
                passages += _paragraphs(column, number, _stream_for(column, streams))
    for passage in passages:
        passage.spans = without_note_marks(passage.spans)
    yield Document(sorted(passages, key=lambda passage: passage.line))


def _pages(file: Location) -> list[list[Piece]]:
    try:
        with pypdfium2.PdfDocument(read_bytes(file, MAX_DOCUMENT)) as document:
            return [page_pieces(page) for page in document]
    except pypdfium2.PdfiumError as error:
        if "password" in str(error).casefold():
            raise UserError(f"{file} has a password. Save it without one.") from None
        raise UserError(f"{file} cannot be read as PDF: it is damaged, or is something else.") from None


def _check_fonts(pages: list[list[Piece]], file: Location) -> None:
    """Before Unicode, fonts for a language drew its special letters in the places of rare signs."""
    text = " ".join(piece.text for page in pages[:: len(pages) // 20 + 1] for piece in page)
    garbled = [word for word in text.split() if _SIGN_IN_A_WORD.search(word)]
    if len(garbled) > max(10, MOST_GARBLED * text.count(" ")):
        raise UserError(
            f"{file} has a font that does not say which letters it draws, as in '{garbled[0]}'. "
            "Put it through text recognition (OCR), or use the document that it was made from."
        )


def _stream_for(column: Column, streams: list[Stream]) -> Stream:
    """The latest of the last two streams that is in this column's language, or else a new one."""
    text = " ".join(line.text for line in column).casefold()
    pairs = Counter(re.findall(r"(?=([^\W\d]{2}))", text[:3000]))
    for stream in reversed(streams[-2:]):
        if (
            min(pairs.total(), stream.letter_pairs.total()) < ENOUGH_PAIRS
            or _cosine(pairs, stream.letter_pairs) > SAME_LANGUAGE
        ):
            streams[:] = [*(other for other in streams[-2:] if other is not stream), stream]
            stream.letter_pairs = pairs if pairs.total() >= ENOUGH_PAIRS else stream.letter_pairs + pairs
            return stream
    streams.append(Stream(pairs))
    return streams[-1]


def _cosine(first: Counter[str], second: Counter[str]) -> float:
    product = sum(count * second[pair] for pair, count in first.items())
    return product / (math.hypot(*first.values()) * math.hypot(*second.values()))


def _paragraphs(column: Column, page: int, stream: Stream) -> Iterator[Passage]:
    """The paragraphs that begin in a column. Its first lines may end the stream's open one."""
    left, right = (
        min(line.left for line in column),
        sorted(line.right for line in column)[len(column) * 9 // 10],
    )
    steps = [below.top - line.top for line, below in pairwise(column)]
    pitch = median(steps) if len(steps) > 2 else math.inf
    texts = [line.text for line in column]
    is_narrow = max(map(len, texts)) < NARROWEST
    for at, line in enumerate(column):
        if not (stream.open and stream.last and _goes_on(stream.last, line, pitch if at else None)):
            stream.open = Passage(page, [])
            yield stream.open
        stream.open.spans += *line.spans, LINE_BREAK
        stream.last, following = line, texts[at + 1] if at + 1 < len(texts) else ""
        is_broken = BROKEN_WORD.search(f"{texts[at][-9:]}\na") and not is_affix_list(
            texts[at - 1] if at else "", texts[at], following
        )
        is_short = is_narrow or line.right - left < FULL_LINE * (right - left)
        if not is_broken and (is_short or SENTENCE_END.search(_without_marks(line)[-20:])):
            stream.open = None


def _without_marks(line: Piece) -> str:
    return "".join(span.text for span in line.spans if not span.is_raised)


def _goes_on(last: Piece, line: Piece, pitch: float | None) -> bool:
    """`pitch` is the usual step from line to line. The first line of a column has none."""
    is_lower = line.text.lstrip()[:1].islower()
    if _ITEM.match(line.text) or (
        not is_lower and not SMALLER < line.height / max(last.height, 0.01) < 1 / SMALLER
    ):
        return False
    if pitch is None:
        return is_lower or len(last.text) > 2 * NARROWEST
    return line.top - last.top < 1.4 * pitch or (is_lower and line.top - last.top < 2.5 * pitch)
