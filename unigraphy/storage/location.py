"""One type for local paths and URIs, over `pyarrow.fs`."""

import errno
import gc
import io
import os
import posixpath
import re
import shutil
import tempfile
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from unigraphy.errors import UserError

if TYPE_CHECKING:  # pyarrow is imported on first use: `normalize` answers a line without it
    import pyarrow as pa
    import pyarrow.fs

PathLike = str | os.PathLike[str]
UNFINISHED = re.compile(r"\.[0-9a-f]{32}\.unfinished")
WINDOWS_WAITS = (0.05, 0.2, 0.5, 1)  # seconds


@cache
def _store(scheme: str, authority: str, query: str) -> tuple[pyarrow.fs.FileSystem, str]:
    """The file system, and what its own paths begin with: a bucket, a container, or only a slash."""
    import pyarrow.fs

    if not scheme:
        return pyarrow.fs.LocalFileSystem(), ""
    try:
        filesystem, path = pyarrow.fs.FileSystem.from_uri(f"{scheme}://{authority}/name?{query}".rstrip("?"))
    except (ValueError, NotImplementedError, ImportError) as error:
        raise UserError(f"{scheme}://{authority} cannot be opened: {error}") from None
    return filesystem, path.removesuffix("name")


@dataclass(frozen=True, order=True)
class Location:
    """A file or folder, which works wherever a path does.

    `path` is absolute on a local disk, and is what follows `://` in a URI.
    """

    path: str
    scheme: str = ""
    query: str = ""

    @classmethod
    def parse(cls, text: PathLike, base: Location | None = None) -> Location:
        """Read a path or URI. A relative path starts at `base`, or else at the working folder."""
        if isinstance(text, Location):
            return text
        text = os.fspath(text)
        if re.search("[\0\ud800-\udfff]", text):
            raise UserError(f"the name {text!a} is not UTF-8 text. Rename the file.")
        if uri := re.fullmatch(r"(?i)([a-z][a-z0-9+]+)://(.*?)/*(?:\?(\w+=.*))?", text):
            scheme, path, query = uri[1].lower(), uri[2], uri[3] or ""
            if scheme == "file":
                return cls.parse(_file_uri_path(path))
            if re.match(r"[^/]*:.*@", path) or re.search(
                "(?i)key|secret|token|sig=", re.sub("=[^&]*", "=", query)
            ):
                raise UserError(f"a {scheme}:// URI must not hold keys. Set them in the environment.")
            return cls(path, scheme, query)
        path = os.path.expanduser(text)
        if base and not base.is_local and not os.path.isabs(path):
            return base.at(posixpath.normpath(f"{base.path}/{path.replace(os.sep, '/')}"))
        return cls(os.path.abspath(os.path.join(base.path, path) if base else path).replace(os.sep, "/"))

    def at(self, path: str) -> Location:
        """Another place in the same store."""
        return Location(path, self.scheme, self.query)

    def __str__(self) -> str:
        return self.path if self.is_local else f"{self.scheme}://{self.path}?{self.query}".rstrip("?")

    def __fspath__(self) -> str:
        return str(self)

    def __repr__(self) -> str:
        return f"Location({str(self)!r})"

    def __truediv__(self, name: str) -> Location:
        return self.at(posixpath.join(self.path, name))

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def parent(self) -> Location:
        return self.at((os.path if self.is_local else posixpath).dirname(self.path))

    @property
    def is_local(self) -> bool:
        return not self.scheme

    @property
    def filesystem(self) -> pyarrow.fs.FileSystem:
        return _store(self.scheme, self.path.partition("/")[0], self.query)[0]

    @property
    def store_path(self) -> str:
        """The path that `filesystem` takes."""
        if self.is_local:
            return self.path
        authority, _, rest = self.path.partition("/")
        return (_store(self.scheme, authority, self.query)[1] + rest).rstrip("/") or "/"

    def is_within(self, other: Location) -> bool:
        inner, outer = f"{self.path}/", f"{other.path.rstrip('/')}/"
        if self.is_local:  # Windows ignores letter case
            inner, outer = os.path.normcase(inner), os.path.normcase(outer)
        return self.scheme == other.scheme and inner.startswith(outer)

    def real(self) -> Location:
        """The same place, with symbolic links followed."""
        return self.at(os.path.realpath(self.path).replace(os.sep, "/")) if self.is_local else self

    def relative_to(self, folder: Location) -> str:
        return self.path.removeprefix(folder.path).lstrip("/")

    def info(self) -> pyarrow.fs.FileInfo:
        return self.filesystem.get_file_info(self.store_path)

    def is_file(self) -> bool:
        return os.path.isfile(self.path) if self.is_local else self.info().is_file

    def size(self) -> int:
        return os.path.getsize(self.path) if self.is_local else self.info().size

    def is_folder(self) -> bool:
        return os.path.isdir(self.path) if self.is_local else self.info().type.name == "Directory"

    def exists(self) -> bool:
        return os.path.exists(self.path) if self.is_local else self.info().type.name != "NotFound"

    def entries(self, recursive: bool = False) -> list[pyarrow.fs.FileInfo]:
        """What a folder holds; nothing if it does not exist."""
        from pyarrow.fs import FileSelector

        return self.filesystem.get_file_info(FileSelector(self.store_path, True, recursive))

    def files(self, recursive: bool = True) -> dict[str, int]:
        """The size of every file below a folder, by its path from there."""
        found, root = [info for info in self.entries(recursive) if info.is_file], self.store_path.lstrip("/")
        return {info.path.lstrip("/").removeprefix(root).lstrip("/"): info.size for info in found}

    def open(self) -> pa.NativeFile:
        return self.filesystem.open_input_file(self.store_path)

    def stream(self) -> BinaryIO:
        """For reading from the start. Python's own files are quicker to open than Arrow's."""
        return open(self.path, "rb") if self.is_local else io.BufferedReader(self.open(), 1 << 20)

    def read_bytes(self) -> bytes:
        with self.stream() as stream:
            return stream.read()

    def read_text(self, encoding: str = "utf-8") -> str:
        return self.read_bytes().decode(encoding)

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
                _when_free(partial(os.replace, draft, self.path), self)
            else:
                _transfer(Location.parse(draft), self)
        finally:
            with suppress(OSError):  # the next run sweeps it up
                draft.unlink()

    def write_bytes(self, content: bytes) -> None:
        with self.create() as draft:
            draft.write_bytes(content)

    def copy_to(self, target: Location) -> None:
        """Within one store. It is no hard link, through which editing one file would change the other."""
        if not self.is_local:
            return self.filesystem.copy_file(self.store_path, target.store_path)
        with target.create() as draft:
            shutil.copyfile(self.path, draft)
        return None

    def delete(self) -> None:
        with suppress(FileNotFoundError):
            if self.is_local:
                is_tree = os.path.isdir(self.path) and not os.path.islink(self.path)
                _when_free(partial(shutil.rmtree if is_tree else os.unlink, self.path), self)
            elif self.is_folder():
                self.filesystem.delete_dir(self.store_path)
            else:
                self.filesystem.delete_file(self.store_path)


def _file_uri_path(path: str) -> str:
    """From what follows `file://`: a host, if any, and a path with percent signs for special letters."""
    from urllib.request import url2pathname

    host, _, rest = path.partition("/")
    is_here = host in ("", "localhost")
    return url2pathname(
        f"/{rest}" if is_here else f"//{path}" if os.name == "nt" and ":" not in host else path
    )


def _when_free(change: Callable[[], None], place: Location) -> None:
    """Windows replaces or deletes no open file, and its virus scanners open every new one for a moment."""
    if os.name != "nt":
        return change()
    for seconds in WINDOWS_WAITS:
        try:
            return change()
        except OSError as error:
            # A file that is deleted while open stays in its folder until it is closed.
            if not isinstance(error, PermissionError) and error.errno != errno.ENOTEMPTY:
                raise
        gc.collect()  # garbage of our own may still map the file
        time.sleep(seconds)
    try:
        return change()
    except PermissionError as error:
        raise PermissionError(
            f"{place} is open in another program, or read-only. Close it, and try again."
        ) from error


def _transfer(source: Location, target: Location) -> None:
    from pyarrow.fs import copy_files

    copy_files(source.store_path, target.store_path, source.filesystem, target.filesystem)
