"""What the readers of whole documents share: limits, and the text of a tree of elements."""

import io
import re
import zipfile
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from unigraphy.errors import UserError
from unigraphy.formats.batches import Row
from unigraphy.formats.decoding import open_bytes
from unigraphy.formats.limits import MAX_DOCUMENT, MAX_MARKUP, check_expansion
from unigraphy.formats.paragraphs import join_broken_words
from unigraphy.storage import Location

JOIN = "\0"
"""Stands where a word goes on after a break."""
_JOINT = re.compile(rf"(?<!\s)[-¬]?\s*{JOIN}[\s{JOIN}]*")

Element = Any


@contextmanager
def open_document(file: Location, kind: str, limit: int = MAX_DOCUMENT) -> Iterator[io.BytesIO]:
    """The file in memory. Whatever a library raises for its content becomes one message."""
    with open_bytes(file) as stream:
        content = io.BytesIO()
        while block := stream.read(1 << 24):
            content.write(block)
            if content.tell() > limit:
                raise UserError(f"{file} is larger than the limit of {limit >> 20} MB for {kind}. Split it.")
    try:
        if zipfile.is_zipfile(content):
            _check_archive(zipfile.ZipFile(content), file)
        content.seek(0)
        yield content
    except (UserError, MemoryError):
        raise
    except Exception as error:
        raise UserError(f"{file} cannot be read as {kind}: {error}") from error


def _check_archive(archive: zipfile.ZipFile, file: Location) -> None:
    sizes = {part.filename: part.file_size for part in archive.infolist()}
    markup = sum(size for name, size in sizes.items() if "/media/" not in name)
    check_expansion(file, sum(part.compress_size for part in archive.infolist()), sum(sizes.values()))
    if markup > MAX_MARKUP or sum(sizes.values()) > MAX_DOCUMENT:
        raise UserError(f"{file} unpacks to more than the limit of {MAX_MARKUP >> 20} MB of text. Split it.")


def tag_of(element: Element) -> str:
    """An element's tag without its namespace. A comment has no tag."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


@dataclass(frozen=True)
class Markup:
    """How one kind of markup holds text."""

    blocks: Collection[str]
    """Elements that begin and end a row."""
    is_skipped: Callable[[Element], bool]
    stands_for: Callable[[Element], str]
    """What an element such as a line break writes, before its own text."""

    def rows(self, root: Element) -> Iterator[Row]:
        pieces: list[str] = []
        line = 1
        for piece in self._pieces(root):
            if isinstance(piece, str):
                pieces.append(piece)
                continue
            text = _JOINT.sub("", "".join(pieces))
            if text := " ".join(join_broken_words(text).split()):
                yield Row(line, text, {"text": text})
            pieces, line = [], piece or line

    def _pieces(self, element: Element, is_root: bool = True) -> Iterator[str | int]:
        """Text, with a line number wherever a row ends."""
        if tag_of(element) and not self.is_skipped(element):
            is_block = is_root or tag_of(element) in self.blocks
            if is_block:
                yield element.sourceline or 0
            yield self.stands_for(element) + (element.text or "")
            for child in element:
                yield from self._pieces(child, False)
                yield child.tail or ""
            if is_block:
                yield 0
