"""One type for local paths and URIs, over `pyarrow.fs`."""

from __future__ import annotations

import io
import os
import posixpath
import re
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from unigraphy.errors import UserError

if TYPE_CHECKING:  # pyarrow is imported on first use: `normalize` answers a line without it
    import pyarrow as pa
    import pyarrow.fs

PathLike = str | os.PathLike[str]
UNFINISHED = re.compile(r"\.[0-9a-f]{32}\.unfinished")


@cache
def _filesystem(scheme: str, authority: str, query: str) -> pyarrow.fs.FileSystem:
    import pyarrow.fs

    if not scheme:
        return pyarrow.fs.LocalFileSystem()
    try:
        return pyarrow.fs.FileSystem.from_uri(f"{scheme}://{authority}?{query}")[0]
    except (ValueError, NotImplementedError) as error:
        raise UserError(f"{scheme}://{authority} cannot be opened: {error}") from None


@dataclass(frozen=True, order=True)
class Location:
    """A file or folder. `path` is absolute on a local disk, and `bucket/key` in an object store."""

    path: str
    scheme: str = ""
    query: str = ""

    @classmethod
    def parse(cls, text: PathLike | Location, base: Location | None = None) -> Location:
        """Read a path or URI. A relative path starts at `base`, or else at the working folder."""
        if isinstance(text, Location):
            return text
        text = os.fspath(text)
        if re.search("[\0\ud800-\udfff]", text):
            raise UserError(f"the name {text!a} is not UTF-8 text. Rename the file.")
        uri = re.fullmatch(r"([a-z][a-z0-9]+)://(.*?)/*(?:\?(\w+=.*))?", text)
        if uri and uri[1] != "file":
            if re.match(r"[^/]*:.*@", uri[2]) or re.search(
                "(?i)key|secret|token|sig=", re.sub("=[^&]*", "=", uri[3] or "")
            ):
                raise UserError(f"a {uri[1]}:// URI must not hold keys. Set them in the environment.")
            return cls(uri[2], uri[1], uri[3] or "")
        path = os.path.expanduser(uri[2] if uri else text)
        if base and not os.path.isabs(path):
            return base.at(posixpath.normpath(f"{base.path}/{path.replace(os.sep, '/')}"))
        return cls(os.path.abspath(path).replace(os.sep, "/"))

    def at(self, path: str) -> Location:
        """Another place in the same store."""
        return Location(path, self.scheme, self.query)

    def __str__(self) -> str:
        return self.path if self.is_local else f"{self.scheme}://{self.path}?{self.query}".rstrip("?")

    def __truediv__(self, name: str) -> Location:
        return self.at(posixpath.join(self.path, name))

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def parent(self) -> Location:
        return self.at(posixpath.dirname(self.path))

    @property
    def is_local(self) -> bool:
        return not self.scheme

    @property
    def filesystem(self) -> pyarrow.fs.FileSystem:
        return _filesystem(self.scheme, self.path.partition("/")[0], self.query)

    def is_within(self, other: Location) -> bool:
        return self.scheme == other.scheme and f"{self.path}/".startswith(f"{other.path.rstrip('/')}/")

    def real(self) -> Location:
        """Where links lead."""
        return self.at(os.path.realpath(self.path).replace(os.sep, "/")) if self.is_local else self

    def relative_to(self, folder: Location) -> str:
        return self.path.removeprefix(folder.path).lstrip("/")

    def info(self) -> pyarrow.fs.FileInfo:
        return self.filesystem.get_file_info(self.path)

    def is_file(self) -> bool:
        return os.path.isfile(self.path) if self.is_local else self.info().is_file

    def size(self) -> int:
        return os.path.getsize(self.path) if self.is_local else self.info().size

    def is_folder(self) -> bool:
        return self.info().type.name == "Directory"

    def exists(self) -> bool:
        return self.info().type.name != "NotFound"

    def entries(self, recursive: bool = False) -> list[pyarrow.fs.FileInfo]:
        """What a folder holds; nothing if it does not exist."""
        from pyarrow.fs import FileSelector

        return self.filesystem.get_file_info(FileSelector(self.path, True, recursive))

    def files(self) -> dict[str, int]:
        """The size of every file below a folder, by its path from there."""
        found = [info for info in self.entries(recursive=True) if info.is_file]
        return {info.path.removeprefix(self.path).lstrip("/"): info.size for info in found}

    def open(self) -> pa.NativeFile:
        return self.filesystem.open_input_file(self.path)

    def stream(self) -> BinaryIO:
        """For reading from the start. Python's own files are quicker to open than Arrow's."""
        return open(self.path, "rb") if self.is_local else io.BufferedReader(self.open(), 1 << 20)

    def read_bytes(self) -> bytes:
        with self.stream() as stream:
            return stream.read()

    @contextmanager
    def local_copy(self) -> Iterator[Path]:
        """The file on this machine's disk, for libraries that map it."""
        if self.is_local:
            yield Path(self.path)
            return
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            copy = Location.parse(folder) / self.name
            _transfer(self, copy)
            yield Path(copy.path)

    @contextmanager
    def create(self) -> Iterator[Path]:
        """Yield a local path to write. It becomes this file, in one step, if the block succeeds."""
        folder = Path(self.path).parent if self.is_local else Path(tempfile.gettempdir())
        folder.mkdir(parents=True, exist_ok=True)
        draft = folder / f".{uuid.uuid4().hex}.unfinished"
        try:
            yield draft
            if self.is_local:
                with draft.open("rb+") as written:
                    os.fsync(written.fileno())
                draft.replace(self.path)
            else:
                _transfer(Location.parse(draft), self)
        finally:
            draft.unlink(missing_ok=True)

    def write_bytes(self, content: bytes) -> None:
        with self.create() as draft:
            draft.write_bytes(content)

    def copy_to(self, target: Location) -> None:
        """Within one store. No file is ever changed in place, so on a disk both names can share its bytes."""
        if self.is_local:
            Path(target.path).parent.mkdir(parents=True, exist_ok=True)
            with suppress(OSError):  # not every disk has hard links
                return os.link(self.path, target.path)
        return self.filesystem.copy_file(self.path, target.path)

    def delete(self) -> None:
        with suppress(FileNotFoundError):
            if self.is_folder():
                self.filesystem.delete_dir(self.path)
            else:
                self.filesystem.delete_file(self.path)


def _transfer(source: Location, target: Location) -> None:
    from pyarrow.fs import copy_files

    copy_files(source.path, target.path, source.filesystem, target.filesystem)
