"""Zip files: archives, and the packages that Word, Excel, ODT and EPUB files are."""

import io
import lzma
import posixpath
import zipfile
import zlib
from collections.abc import Callable

from unigraphy.errors import UserError
from unigraphy.formats.batches import Options
from unigraphy.formats.decoding import read_bytes
from unigraphy.formats.limits import MAX_DOCUMENT, MAX_MARKUP, MAX_MEMBERS, check_expansion
from unigraphy.formats.trees import XmlFile
from unigraphy.storage import Location

ZIP_FAULTS = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    NotImplementedError,
    ValueError,
    OSError,
)
_OLD_OR_LOCKED = b"\xd0\xcf\x11\xe0"  # how Office starts a file of 2003, or one with a password
_MARKUP = (".xml", ".rels", ".html", ".xhtml", ".htm")


def check_members(archive: zipfile.ZipFile, members: list[zipfile.ZipInfo], file: Location) -> None:
    if len(archive.infolist()) > MAX_MEMBERS:
        raise UserError(f"{file} holds more than the limit of {MAX_MEMBERS:,} files.")
    if any(member.flag_bits & 1 for member in members):
        raise UserError(f"{file} has a password. Save it without one.")
    check_expansion(file, file.size(), sum(member.file_size for member in members))


class Package:
    """A document in parts. Those that were opened for their text are saved anew, and the rest are copied."""

    def __init__(self, file: Location, options: Options, kind: str) -> None:
        self.file, self._options = file, options.model_copy(update={"encoding": None})
        self.damaged = UserError(f"{file} cannot be read as {kind}: it is damaged, or is something else.")
        self.bytes = read_bytes(file, MAX_DOCUMENT)
        self.edited: dict[str, Callable[[], bytes]] = {}
        if self.bytes.startswith(_OLD_OR_LOCKED):
            raise UserError(f"{file} has a password, or is in the format of Office 2003. Save it anew.")
        try:
            self._archive = zipfile.ZipFile(io.BytesIO(self.bytes))
        except ZIP_FAULTS:
            raise self.damaged from None
        members = self._archive.infolist()
        self.names = {member.filename for member in members}
        check_members(self._archive, members, file)
        markup = sum(member.file_size for member in members if member.filename.lower().endswith(_MARKUP))
        if markup > MAX_MARKUP or sum(member.file_size for member in members) > MAX_DOCUMENT:
            raise UserError(
                f"{file} unpacks to more than the limit of {MAX_MARKUP >> 20} MB of text. Split it."
            )

    def part(self, name: str) -> bytes:
        try:
            return self._archive.read(name)
        except (KeyError, *ZIP_FAULTS):
            raise self.damaged from None

    def xml(self, name: str, is_edited: bool = False) -> XmlFile:
        found = XmlFile(self.part(name), f"{self.file}: {name}", self._options)
        if is_edited:
            self.edited[name] = found.content
        return found

    def related(self, name: str, kind: str) -> dict[str, str]:
        """The parts of this kind that an Office part refers to, by their ids. The package itself is `""`."""
        folder, base = posixpath.split(name)
        listing = posixpath.join(folder, "_rels", f"{base}.rels")
        return {
            link.get("Id"): posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/")
            for link in (self.xml(listing).root if listing in self.names else [])
            if link.get("Type", "").endswith(f"/{kind}")
        }

    def main_part(self) -> str:
        for name in self.related("", "officeDocument").values():
            return name
        if "word/document.xml" in self.names:  # some programs write nothing else
            return "word/document.xml"
        raise self.damaged

    def content(self) -> bytes:
        with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
            for member in self._archive.infolist():
                name = member.filename
                copy = zipfile.ZipInfo(name, member.date_time)
                copy.compress_type, copy.external_attr = member.compress_type, member.external_attr
                archive.writestr(copy, self.edited[name]() if name in self.edited else self.part(name))
        return saved.getvalue()
