"""From the glyphs of a PDF page to pieces of lines, with each accent on its letter."""

import ctypes
import math
import unicodedata
from dataclasses import dataclass
from itertools import pairwise
from statistics import median
from typing import Any

import numpy as np
import pypdfium2
import pypdfium2.raw as pdfium

from unigraphy.formats.decoding import DAMAGED
from unigraphy.formats.passages import Span

WIDE_GAP = 0.7  # of a line's height: more than a space, so perhaps a gutter
SMALLER = 0.88
# TeX draws an accent as a glyph of its own, over the letter.
_ACCENTS = dict(
    zip(
        "´`¨¯ˉˆ˜ˇ˘¸˙˚˛˝^~",
        "\u0301\u0300\u0308\u0304\u0304\u0302\u0303\u030c\u0306\u0327\u0307\u030a\u0328\u030b\u0302\u0303",
        strict=True,
    )
)
_PLAIN = {
    2: "-",
    0xFFFE: "-",
    0xAD: "-",
    0xFB00: "ff",
    0xFB01: "fi",
    0xFB02: "fl",
    0xFB03: "ffi",
    0xFB04: "ffl",
}


@dataclass(slots=True)
class Piece:
    """Words that follow each other on a line. `top` and `bottom` grow down the page."""

    spans: list[Span]
    left: float
    right: float
    top: float
    bottom: float

    @property
    def text(self) -> str:
        return "".join([span.text for span in self.spans])

    @property
    def height(self) -> float:
        return self.bottom - self.top


def page_pieces(page: pypdfium2.PdfPage) -> list[Piece]:
    letters, boxes, after_space = _glyphs(page.get_textpage())
    _place_accents(letters, boxes)
    kept = np.flatnonzero([*map(bool, letters)])
    if not len(kept):
        return []
    letters, boxes, after_space = [letters[at] for at in kept], boxes[kept], after_space[kept]
    left, top, right, bottom = boxes.T
    height = np.maximum(bottom - top, 0.01)
    taller, gap = np.maximum(height[1:], height[:-1]), left[1:] - right[:-1]
    shared = np.minimum(bottom[1:], bottom[:-1]) - np.maximum(top[1:], top[:-1])
    is_apart = (gap > WIDE_GAP * taller) | (left[:-1] - right[1:] > 2 * taller)
    starts = [0, *np.flatnonzero(is_apart | (shared < 0.3 * np.minimum(height[1:], height[:-1]))) + 1]
    # The library puts a line break around a raised mark, which is no space.
    is_spaced = np.append(False, (after_space[1:] == 1) | ((after_space[1:] == 2) & (gap > 0.12 * taller)))
    letters = [
        " " + letter if spaced else letter for letter, spaced in zip(letters, is_spaced.tolist(), strict=True)
    ]
    return [
        _piece(letters[start:end], boxes[start:end])
        for start, end in zip(starts, [*starts[1:], len(letters)], strict=True)
    ]


def _glyphs(text: pypdfium2.PdfTextPage) -> tuple[list[str], np.ndarray, np.ndarray]:
    """Each letter, its box, and what stands before it: 1 for a space, 2 for a line break."""
    handle, box = text.raw, pdfium.FS_RECTF()
    letters, boxes, after_space, before = [], bytearray(), [], 0
    for at in range(size := text.count_chars()):
        code = pdfium.FPDFText_GetUnicode(handle, at)
        letter = _PLAIN.get(code) or chr(min(code, 0x10FFFF))
        if letter.isspace():
            before = before or (2 if letter in "\r\n" else 1)
            continue
        pdfium.FPDFText_GetLooseCharBox(handle, at, ctypes.byref(box))
        letters.append(DAMAGED if code < 32 and code != 2 else letter)
        boxes += box
        after_space.append(before)
        before = 0
    corners = np.nan_to_num(np.frombuffer(boxes, np.float32).astype(float).reshape(-1, 4))
    angles = [pdfium.FPDFText_GetCharAngle(handle, at) for at in range(0, size, size // 20 + 1)]
    for _ in range(round(median(angles or [0]) / (math.pi / 2)) % 4):  # until the text is upright
        corners = corners[:, [1, 2, 3, 0]] * [-1, 1, -1, 1]
    corners[:, 1::2] *= -1
    return letters, corners, np.array(after_space, int)


def _place_accents(letters: list[str], boxes: np.ndarray) -> None:
    """An accent that stands beside its letter, as a saltillo may be typed, stays."""
    accents = [at for at, letter in enumerate(letters) if letter in _ACCENTS]
    if not accents:
        return
    left, top, right, bottom = boxes.T
    is_letter = np.array([letter.isalpha() and letter not in _ACCENTS for letter in letters])
    order = np.argsort(middles := (top + bottom) / 2)
    middles_in_order = middles[order]
    for at in accents:
        reach = 0.6 * (bottom[at] - top[at])
        near = order[slice(*np.searchsorted(middles_in_order, [middles[at] - reach, middles[at] + reach]))]
        covered = (np.minimum(right[near], right[at]) - np.maximum(left[near], left[at])) * is_letter[near]
        if len(near) and covered.max() > 0.45 * (right[at] - left[at]):
            base = near[covered.argmax()]
            letters[base] = unicodedata.normalize(
                "NFC", letters[base].replace("ı", "i") + _ACCENTS[letters[at]]
            )
            letters[at] = ""


def is_raised(height: Any, bottom: Any, line_height: float, line_bottom: float) -> Any:
    """Whether a glyph, or each of an array of them, is a superscript."""
    return (height < SMALLER * line_height) & (bottom < line_bottom - 0.2 * line_height)


def _piece(letters: list[str], boxes: np.ndarray) -> Piece:
    left, top, right, bottom = boxes.T
    usual = np.argsort(bottom - top)[len(letters) * 2 // 3]
    raised = is_raised(bottom - top, bottom, bottom[usual] - top[usual], bottom[usual])
    edges = [0, *np.flatnonzero(np.diff(raised)) + 1, len(letters)] if raised.any() else [0, len(letters)]
    spans = [
        Span(_whole("".join(letters[start:end])), None, bool(raised[start])) for start, end in pairwise(edges)
    ]
    return Piece(spans, float(left.min()), float(right.max()), float(top[usual]), float(bottom[usual]))


def _whole(text: str) -> str:
    """A letter beyond the first 65,536 comes in two halves."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
