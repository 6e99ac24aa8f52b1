"""From the pieces of a page's lines to its columns, in reading order."""

from itertools import pairwise

import numpy as np

from unigraphy.formats.passages import SPACE, Span
from unigraphy.formats.pdf.glyphs import WIDE_GAP, Piece, is_raised

MAX_DEPTH = 30  # of columns within columns
GRID = 400  # places across a page where a gutter is looked for

Row = list[Piece]
Column = list[Piece]
"""Whole lines, from the top."""


def rows_of(pieces: list[Piece]) -> list[Row]:
    """The pieces that share a height on the page, from the left."""
    rows: list[Row] = []
    for piece in sorted(pieces, key=lambda piece: piece.top + piece.bottom):
        last = rows[-1][-1] if rows else None
        if last and min(last.bottom, piece.bottom) - max(last.top, piece.top) > 0.5 * min(
            last.height, piece.height
        ):
            rows[-1].append(piece)
        else:
            rows.append([piece])
    return [sorted(row, key=lambda piece: piece.left) for row in rows]


def as_line(row: Row) -> Piece:
    main = max(row, key=lambda piece: piece.right - piece.left)

    def spans_of(piece: Piece) -> list[Span]:
        """A note's mark may be drawn apart from its line."""
        if is_raised(piece.height, piece.bottom, main.height, main.bottom):
            return [span._replace(is_raised=True) for span in piece.spans]
        return list(piece.spans)

    spans = spans_of(row[0])
    for before, piece in pairwise(row):
        spans += [SPACE] * (piece.left - before.right > 0.12 * main.height) + spans_of(piece)
    return Piece(spans, row[0].left, max(piece.right for piece in row), main.top, main.bottom)


def columns_of(pieces: list[Piece], depth: int = 0) -> list[Column]:
    """Cut at the longest gutter, and then what lies above, left, right and below it in turn (an XY-cut)."""
    rows = rows_of(pieces)
    if depth >= MAX_DEPTH or not (gutter := _gutter(rows)):
        return [[*map(as_line, rows)]] if rows else []
    start, end, middle = gutter
    band = [piece for row in rows[start:end] for piece in row]
    parts = (
        [piece for row in rows[:start] for piece in row],
        [piece for piece in band if piece.left < middle],
        [piece for piece in band if piece.left >= middle],
        [piece for row in rows[end:] for piece in row],
    )
    return [column for part in parts for column in columns_of(part, depth + 1)]


def _gutter(rows: list[Row]) -> tuple[int, int, float] | None:
    """The first and last row of the white strip that has most lines of words on both sides, and its place."""
    if len(rows) < 2:
        return None
    pieces = [piece for row in rows for piece in row]
    places = np.linspace(min(piece.left for piece in pieces), max(piece.right for piece in pieces), GRID)
    is_crossed, has_left, has_right = np.zeros((3, len(rows) + 1, GRID), bool)
    is_crossed[-1] = True
    for at, row in enumerate(rows):
        for piece in row:
            margin = WIDE_GAP / 2 * piece.height
            start, end = np.searchsorted(places, [piece.left - margin, piece.right + margin])
            is_crossed[at, start:end] = True
            if sum(map(str.isalpha, piece.text[:20])) > 2:  # a list's numbers and bullets are no column
                has_left[at, end:], has_right[at, :start] = True, True
    best, starts, (left, right) = (1, 0, 0, 0.0), np.zeros(GRID, int), np.zeros((2, GRID), int)
    for at, crossed in enumerate(is_crossed):
        lines = np.minimum(left, right) * crossed
        if lines[place := int(lines.argmax())] > best[0]:
            best = int(lines[place]), int(starts[place]), at, float(places[place])
        left, right = (left + has_left[at]) * ~crossed, (right + has_right[at]) * ~crossed
        starts[crossed] = at + 1
    lines_beside, start, end, middle = best
    # Wide spaces in justified text line up by chance for two or three lines.
    band = [piece for row in rows[start:end] for piece in row]
    if lines_beside < 2 or (lines_beside < 4 and _width(band, middle) < 2 * band[0].height):
        return None
    return start, end, middle


def _width(band: list[Piece], middle: float) -> float:
    right_edge = min(piece.left for piece in band if piece.left >= middle)
    return right_edge - max(piece.right for piece in band if piece.left < middle)
