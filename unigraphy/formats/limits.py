"""How much a file may hold, and how far it may expand. docs/files.md lists these."""

import io
from typing import Any, BinaryIO

from unigraphy.errors import UserError

MAX_LINE = 64 << 20
MAX_DOCUMENT = 1 << 30
MAX_MARKUP = 256 << 20  # a tree takes about ten times this in memory
MAX_COLUMNS = 2000
MAX_MEMBERS = 200_000  # files in a zip archive
MAX_EXPANSION, ALWAYS_ALLOWED = 600, 64 << 20  # text compresses up to ten times


def check_expansion(file: object, packed: int, unpacked: int) -> None:
    if unpacked > max(ALWAYS_ALLOWED, MAX_EXPANSION * packed):
        raise UserError(
            f"{file} expands to more than the limit of {MAX_EXPANSION} times its size. Save it as plain text."
        )


class Unpacking(io.RawIOBase):
    """A decompressor that stops at the limit."""

    def __init__(self, file: object, packed: BinaryIO, unpacked: BinaryIO) -> None:
        self._file, self._packed, self._unpacked, self._size = file, packed, unpacked, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        block = self._unpacked.read(len(buffer))
        buffer[: len(block)], self._size = block, self._size + len(block)
        check_expansion(self._file, self._packed.tell(), self._size)
        return len(block)
