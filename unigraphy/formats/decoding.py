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
from compression import zstd
from contextlib import contextmanager, nullcontext
from typing import Any, BinaryIO, NamedTuple

from unigraphy.errors import UserError
from unigraphy.formats.limits import MAX_LINE, Unpacking
from unigraphy.storage import Location, PathLike

STANDARD_INPUT = "-"
BLOCK_BYTES = 8 << 20

# A short text fits dozens of code pages, so chardet chooses among those that editors save by default.
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_UTF8_LETTER = re.compile(rb"[\xc2-\xc5\xcc][\x80-\xbf]|\xe2\x80[\x80-\xbf]")
_DECLARED = re.compile(rb"""<(?:\?xml|meta)\s[^<>]*?(?:encoding|charset)\s*=\s*["']?([\w.:-]+)""", re.I)
_LINE_END = re.compile(r"\r\n?|\n")
_WESTERN = ("cp1252", "iso8859-1", "iso8859-15")
DAMAGED = "\N{REPLACEMENT CHARACTER}"
"""Stands for bytes that are no letter in the file's encoding."""
_CMD_ADVICE = " In cmd, `chcp 65001` makes `echo` write UTF-8."

DECOMPRESSORS: dict[str, Callable[[Any], Any]] = {
    "gz": gzip.open,
    "bz2": bz2.open,
    "xz": lzma.open,
    "zst": zstd.open,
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
        except (EOFError, OSError, lzma.LZMAError, zlib.error, zstd.ZstdError) as error:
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


def read_bytes(file: Location, limit: int) -> bytes:
    with open_bytes(file) as stream:
        content = io.BytesIO()
        while block := stream.read(1 << 20):
            if content.write(block) and content.tell() > limit:
                raise UserError(f"{file} is larger than the limit of {limit >> 20} MB. Split it.")
    return content.getvalue()


def read_text(file: Location, limit: int = MAX_LINE, encoding: str | None = None) -> str:
    """The whole of a small file, such as a job file."""
    return decode(read_bytes(file, limit), file, encoding).text


class Decoded(NamedTuple):
    """Text whose lines end in `\\n`, with what is needed to write it as it came."""

    text: str
    encoding: str
    original: str
    """With its byte-order mark and its own line endings."""

    @classmethod
    def of(cls, original: str, encoding: str, is_start: bool = True) -> Decoded:
        text = original.removeprefix("\ufeff") if is_start else original
        return cls(
            text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text, encoding, original
        )

    def encode(self, text: str, errors: str = "strict") -> bytes:
        if "\r" in self.original:
            ends, lines = _LINE_END.findall(self.original), text.split("\n")
            ends = ends if len(ends) == len(lines) - 1 else ends[:1] * (len(lines) - 1)
            text = "".join(map(str.__add__, lines, [*ends, ""]))
        has_mark = self.original.startswith("\ufeff") and not self.text.startswith("\ufeff")
        return ("\ufeff" * has_mark + text).encode(self.encoding, errors)


def decode(
    content: bytes, name: object, encoding: str | None, keeps_damaged: bool = False, is_markup: bool = False
) -> Decoded:
    """A whole file. One of markup may declare its code page."""
    declared = _declared(content) if is_markup else None
    blocks = list(
        decoded_blocks(io.BytesIO(content), name, encoding, keeps_damaged, declared, len(content) + 1)
    )
    return Decoded.of("".join(block.original for block in blocks), blocks[-1].encoding if blocks else "utf-8")


def text_blocks(
    stream: BinaryIO, name: object, encoding: str | None = None, keeps_damaged: bool = False
) -> Iterator[str]:
    """Blocks of whole lines that end in `\\n`, whatever the encoding and line ending."""
    return (block.text for block in decoded_blocks(stream, name, encoding, keeps_damaged) if block.text)


def decoded_blocks(
    stream: BinaryIO,
    name: object,
    encoding: str | None = None,
    keeps_damaged: bool = False,
    code_page: str | None = None,
    block_bytes: int | None = None,
) -> Iterator[Decoded]:
    """Bytes that fit no letter are refused with their line, or with `keeps_damaged` become `DAMAGED`."""
    errors, size = "replace" if keeps_damaged else "strict", block_bytes or BLOCK_BYTES
    decoder: codecs.IncrementalDecoder = codecs.getincrementaldecoder("utf-8")()
    chosen, line, rest, is_start = None, 1, "", True
    by_line, is_last = stream.isatty(), False
    while not is_last:
        block = stream.readline() if by_line else stream.read(size)
        is_last = len(block) < (1 if by_line else size)
        if not is_last and not block.endswith(b"\n"):
            block += stream.readline(size)
        if not chosen and (encoding or not block.isascii() or b"\0" in block):  # until here, all agree
            chosen = _with_byte_order(encoding or _detect(block, name, code_page or "cp1252"), block)
            decoder = codecs.getincrementaldecoder(chosen)(errors)
        if chosen in _WESTERN and (stray := _UTF8_LETTER.search(block)):  # it would come out as Ã±
            if not keeps_damaged:
                place = line + block.count(b"\n", 0, stray.start())
                raise UserError(f"{name}, line {place} is UTF-8, but other lines are not. Retype it.")
            block = _UTF8_LETTER.sub(b"\x81", block)
        try:
            text = rest + decoder.decode(block, is_last)
        except UnicodeDecodeError as error:
            raise _bad_byte(error, name, line, chosen) from None
        if chosen in _WESTERN:
            text = text.replace("\x81", DAMAGED)
        end = len(text) if is_last else max(text.rfind("\n"), text.rfind("\r", 0, -1)) + 1
        found, rest = Decoded.of(text[:end], chosen or "utf-8", is_start), text[end:]
        if len(rest) > MAX_LINE:
            raise UserError(f"{name}, line {line} is longer than the limit of {MAX_LINE >> 20} MB.")
        if end:
            line, is_start = line + found.text.count("\n"), False
            yield found


def _bad_byte(error: UnicodeDecodeError, name: object, line: int, encoding: str | None) -> UserError:
    line += error.object[: error.start].decode(error.encoding, "ignore").count("\n")
    # Saving a file of two encodings as UTF-8, or naming either, would garble the lines that are right.
    is_mixed = _UTF8_LETTER.search(error.object)
    advice = "Retype that line." if is_mixed else "Save the file as UTF-8, or give its encoding."
    advice += _CMD_ADVICE if os.name == "nt" and name == "standard input" else ""
    return UserError(
        f"{name}, line {line}: byte {error.object[error.start]:#04x} is not {encoding}. {advice}"
    )


def _detect(block: bytes, name: object, code_page: str) -> str:
    """A file in which most letters beyond ASCII are valid UTF-8 is that, with some damage."""
    import chardet

    found = chardet.detect(
        block,
        max_bytes=len(block),
        include_encodings=ENCODINGS,
        no_match_encoding="utf-8",
        compat_names=False,
    )["encoding"]
    if found is None:
        raise UserError(f"{name} is not a text file: it holds binary data.")
    if found not in ("utf-8", "cp1252"):
        return found
    text = block.decode("utf-8", "replace")
    damaged = text.count(DAMAGED) - block.count(DAMAGED.encode())
    return (
        "utf-8"
        if not damaged or 2 * damaged <= len(text) - len(text.encode("ascii", "ignore"))
        else code_page
    )


def _with_byte_order(encoding: str, start: bytes) -> str:
    """A codec that keeps the byte-order mark as a letter, so that the file can be written as it came."""
    if encoding in ("utf-16", "utf-32"):
        return encoding + ("-be" if start.startswith((codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)) else "-le")
    return encoding.removesuffix("-sig")


def _declared(content: bytes) -> str | None:
    """The code page that markup names. It counts only if the bytes are not Unicode, since editors keep it."""
    try:
        name = (
            codecs.lookup(found[1].decode()).name
            if (found := _DECLARED.search(content, 0, 4096))
            else "ascii"
        )
        is_code_page = "<a>".encode(name) == b"<a>" and not name.startswith("utf")
    except LookupError, UnicodeError:
        return None
    return (
        name if is_code_page and name not in ("ascii", "iso8859-1") else None
    )  # browsers take these for 1252
