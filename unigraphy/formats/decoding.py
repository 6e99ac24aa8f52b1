"""From a file's bytes to its text."""

import bz2
import codecs
import gzip
import io
import lzma
import os
import re
import stat
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import Any, BinaryIO

from unigraphy.errors import UserError
from unigraphy.formats.limits import MAX_LINE, Unpacking
from unigraphy.storage import Location, PathLike

STANDARD_INPUT = "-"
BLOCK_BYTES = 8 << 20

# A short text fits dozens of code pages, so chardet chooses among those that editors save by default.
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_UTF8_LETTER = re.compile(rb"[\xc2-\xc5\xcc][\x80-\xbf]|\xe2\x80[\x80-\xbf]")
_ADVICE = "Save the file as UTF-8, or give its encoding."
_CMD_ADVICE = " In cmd, `chcp 65001` makes `echo` write UTF-8."


def _zstandard(stream: Any) -> Any:
    import pyarrow as pa

    return pa.CompressedInputStream(stream, "zstd")


DECOMPRESSORS: dict[str, Callable[[Any], Any]] = {
    "gz": gzip.open,
    "bz2": bz2.open,
    "xz": lzma.open,
    "zst": _zstandard,
}


@contextmanager
def open_bytes(file: Location) -> Iterator[BinaryIO]:
    """The file's bytes, decompressed if its name says so."""
    if not file.is_file():
        raise UserError(f"{file} {'is a folder' if file.is_folder() else 'does not exist'}.")
    decompress = DECOMPRESSORS.get(file.name.rpartition(".")[2].lower())
    with file.stream() as stream:
        try:
            yield (
                io.BufferedReader(Unpacking(file, stream, decompress(stream)), 1 << 20)
                if decompress
                else stream
            )
        except (EOFError, OSError, lzma.LZMAError, zlib.error) as error:
            if not decompress or (isinstance(error, OSError) and error.errno):
                raise
            raise UserError(f"{file} cannot be decompressed: {error}.") from None


def file_blocks(file: PathLike, encoding: str | None = None) -> Iterator[str]:
    """The text of a file that the user named, or of standard input."""
    is_piped = file == STANDARD_INPUT
    if is_piped and os.name == "nt" and stat.S_ISFIFO(os.fstat(0).st_mode):
        # cmd's own code page cannot be told from Windows-1252, so it is refused.
        encoding = encoding or "utf-8"
    with nullcontext(sys.stdin.buffer) if is_piped else open_bytes(Location.parse(file)) as stream:
        yield from text_blocks(stream, "standard input" if is_piped else file, encoding)


def is_typed(file: PathLike) -> bool:
    return file == STANDARD_INPUT and sys.stdin.isatty()


def read_text(file: Location, limit: int = MAX_LINE, encoding: str | None = None) -> str:
    """The whole of a small file, such as a job file."""
    with open_bytes(file) as stream:
        content = stream.read(limit + 1)
    if len(content) > limit:
        raise UserError(f"{file} is larger than the limit of {limit >> 20} MB.")
    return "".join(text_blocks(io.BytesIO(content), file, encoding))


def text_blocks(stream: BinaryIO, name: object, encoding: str | None = None) -> Iterator[str]:
    """Blocks of whole lines that end in `\\n`, whatever the encoding and line ending."""
    decoder = codecs.getincrementaldecoder(encoding or "utf-8")()
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    chosen, line, rest, first = encoding, 1, "", True
    by_line, is_last = stream.isatty(), False
    while not is_last:
        block = stream.readline() if by_line else stream.read(BLOCK_BYTES)
        is_last = len(block) < (1 if by_line else BLOCK_BYTES)
        if not is_last and not block.endswith(b"\n"):
            block += stream.readline(BLOCK_BYTES)
        if not chosen and (not block.isascii() or b"\0" in block):  # until here, every choice agrees
            chosen = _detect(block, name)
            decoder = codecs.getincrementaldecoder(chosen)()
        if chosen == "cp1252" and not encoding and (stray := _UTF8_LETTER.search(block)):
            place = line + block.count(b"\n", 0, stray.start())
            raise UserError(f"{name}, line {place} is UTF-8, but other lines are not. {_ADVICE}")
        try:
            text = rest + newlines.decode(decoder.decode(block, is_last), is_last)
        except UnicodeDecodeError as error:
            place = line + error.object[: error.start].decode(error.encoding, "ignore").count("\n")
            byte = error.object[error.start]
            advice = _ADVICE + _CMD_ADVICE if os.name == "nt" and name == "standard input" else _ADVICE
            raise UserError(f"{name}, line {place}: byte {byte:#04x} is not {chosen}. {advice}") from None
        if first:
            text, first = text.removeprefix("\ufeff"), False
        end = len(text) if is_last else text.rfind("\n") + 1
        text, rest = text[:end], text[end:]
        if len(rest) > MAX_LINE:
            raise UserError(f"{name}, line {line} is longer than the limit of {MAX_LINE >> 20} MB.")
        line += text.count("\n")
        if text:
            yield text


def _detect(block: bytes, name: object) -> str:
    import chardet

    found = chardet.detect(
        block,
        max_bytes=len(block),
        include_encodings=ENCODINGS,
        no_match_encoding="utf-8",
        compat_names=False,
    )
    if found["encoding"] is None:
        raise UserError(f"{name} is not a text file: it holds binary data.")
    return found["encoding"]
