"""What a PDF page has besides its text: running heads, page numbers and footnotes."""

import re
from collections import Counter
from statistics import median

from unigraphy.formats.pdf.glyphs import SMALLER, Piece
from unigraphy.formats.pdf.layout import Column, Row, as_line, rows_of

EDGE_ROWS = 4  # the most lines that a head or a foot has
DETACHED = 1.9  # line heights from one line's top to the next's
SENTENCE_END = re.compile(r"""[.!?…]["”’»)]*\s*$""")
_PAGE_NUMBER = re.compile(
    r"[\s\-–—|\[(]*((p[aá]g(e|ina)?\.?\s*)?\d{1,4}(\s*(de|of|/)\s*\d{1,4})?|[ivx]{2,6})[\s\-–—|\])]*", re.I
)
_NOTE_START = re.compile(r"\s*(\d{1,3}|[*†‡§]|[a-z]\s+\d)")


def without_running_heads(pages: list[list[Piece]]) -> list[list[Piece]]:
    """Lines at a page's edge go if other pages have them in the same place, or if they are its number."""
    by_rows = [rows_of(page) for page in pages]
    edges = Counter(
        key for rows in by_rows for key in {_key(row) for row in rows[:EDGE_ROWS] + rows[-EDGE_ROWS:]}
    )
    places = Counter(
        _key(rows[end])[1] for rows in by_rows for end in (0, -1) if _is_numbered_head(rows[:: end or 1])
    )
    is_open, found = False, []
    for rows in by_rows:
        for is_top in (True, False):
            gone = _edge(rows, edges, places, len(pages))
            if is_top and is_open and not gone and _interrupts(rows):
                gone = 1
            rows = rows[gone:][::-1]
        found.append([piece for row in rows for piece in row])
        is_open = bool(rows) and not SENTENCE_END.search(as_line(rows[-1]).text)
    return found


def _key(row: Row) -> tuple[str, int]:
    return re.sub(r"[\W\d]", "", "".join(piece.text for piece in row)), round(row[0].top / 4)


def _is_detached(rows: list[Row], after: int) -> bool:
    if len(rows) <= after:
        return False
    outer, inner = rows[after - 1][0], rows[after][0]
    return abs(inner.top - outer.top) > DETACHED * min(inner.height, outer.height)


def _is_numbered_head(rows: list[Row]) -> bool:
    """A line apart from the rest, with a number at one end: a page's, beside a title that may change."""
    return _is_detached(rows, 1) and any(map(_PAGE_NUMBER.fullmatch, (rows[0][0].text, rows[0][-1].text)))


def _edge(rows: list[Row], edges: Counter[tuple[str, int]], places: Counter[int], pages: int) -> int:
    """How many of the first rows are furniture."""
    gone = 0
    for size, row in enumerate(rows[:EDGE_ROWS], 1):
        repeats, is_apart = edges[_key(row)], _is_detached(rows, size)
        is_number = _PAGE_NUMBER.fullmatch(as_line(row).text) and (size == 1 or is_apart)
        is_head = size == 1 and _is_numbered_head(rows) and places[_key(row)[1]] >= max(3, pages / 3)
        if not (is_number or is_head or repeats > 1):
            break
        if is_number or is_head or (is_apart and repeats >= min(3, pages)) or repeats > max(3, pages / 3):
            gone = size
    return gone if len(rows) > gone or len(rows) == 1 else 0


def _interrupts(rows: list[Row]) -> bool:
    """Whether the first line stands apart, between the halves of a sentence."""
    return (
        _is_detached(rows, 1) and not _is_detached(rows, 2) and as_line(rows[1]).text.lstrip()[:1].islower()
    )


def body_height(pages: list[list[Piece]]) -> float:
    return median(
        [piece.height for page in pages for piece in page for _ in range(len(piece.text) // 10 + 1)] or [0]
    )


def without_footnotes(column: Column, usual: float, page_bottom: float) -> Column:
    """Footnotes end a page, in smaller type or far below the rest, and one of them begins with its mark."""
    if column[-1].bottom < page_bottom - 3 * usual:
        return column
    start = len(column)
    while start and column[start - 1].height < SMALLER * 1.05 * usual:
        start -= 1
    marked = [at for at in range(start, len(column)) if _NOTE_START.match(column[at].text)]
    return column[:start] if marked and len(column) - start < 40 else column
