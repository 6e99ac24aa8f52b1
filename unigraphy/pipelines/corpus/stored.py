"""A finished corpus. Only the files that its manifest names are read."""

import threading
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, Self

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from unigraphy.errors import UserError, unknown
from unigraphy.orthography.respelling import Respelling
from unigraphy.pipelines.corpus.index import INDEXED, NORMALIZERS, Index
from unigraphy.schemas.choices import Fate
from unigraphy.schemas.manifests import CorpusManifest
from unigraphy.schemas.releases import follow_latest
from unigraphy.schemas.tables import SCHEMAS
from unigraphy.storage import Location, PathLike
from unigraphy.storage.output import MANIFEST
from unigraphy.storage.tables import read_arrow, read_table


class _Memory:
    """Of threads that ask for the same thing, one computes it and the others wait."""

    def __init__(self) -> None:
        self._values: dict[Hashable, Any] = {}
        self._locks: dict[Hashable, threading.Lock] = {}

    def get[T](self, key: Hashable, compute: Callable[[], T]) -> T:
        with self._locks.setdefault(key, threading.Lock()):
            if key not in self._values:
                self._values[key] = compute()
        return self._values[key]


@dataclass(frozen=True, repr=False)
class Corpus:
    """Normalized, deduplicated rows in Parquet. It works as the path of its `folder`."""

    folder: Location
    manifest: CorpusManifest
    _memory: _Memory | None = field(default=None, compare=False)

    def __fspath__(self) -> str:
        return str(self.folder)

    def __repr__(self) -> str:
        return f"{self.folder}: {self.manifest.summary()}"

    @classmethod
    def open(cls, where: PathLike) -> Self:
        """Open a stored corpus.

        Args:
            where: A corpus's own folder, or that of a job or a release.
        """
        folder = follow_latest(Location.parse(where))
        if (folder / "corpus" / MANIFEST).is_file() and not (folder / "kept").exists():
            folder /= "corpus"
        return cls(folder, CorpusManifest.open(folder))

    def in_memory(self) -> Self:
        """The same corpus, for many searches. It keeps what they read, and threads may share it."""
        return replace(self, _memory=_Memory())

    @property
    def maps_files(self) -> bool:
        """One in memory does not, so that it can be built again meanwhile."""
        return self._memory is None

    def derived[T](self, key: Hashable, compute: Callable[[], T]) -> T:
        return self._memory.get(key, compute) if self._memory else compute()

    def read(self, part: Location, columns: Sequence[str] | None = None) -> pa.Table:
        if not self._memory:
            return read_table(part, columns)
        whole = self._memory.get(part, lambda: read_table(part).combine_chunks())
        return whole.select(columns) if columns else whole

    @cached_property
    def columns(self) -> list[str]:
        """The names of the kept rows' columns."""
        with self.parts()[0].open() as stream:
            return pq.read_schema(stream).names

    def rows(self, ids: Collection[str]) -> dict[str, dict[str, Any]]:
        """Kept and removed rows by their `id`, each with all its columns.

        Args:
            ids: Those that no row has are left out.
        """
        wanted, found = pa.array([*ids], pa.string()), dict[str, Any]()
        for part in (part for fate in INDEXED for part in self.parts(fate)):
            if len(places := pc.indices_nonzero(pc.is_in(self.read(part, ["id"])["id"], wanted))):
                found |= {row["id"]: row for row in self.read(part).take(places).to_pylist()}
        return found

    def around(self, id: str, count: int = 5) -> list[dict[str, Any]]:
        """A row among its neighbours in its file, in order. It is empty if there is no such row.

        Args:
            id: The row's `id`, as a search gives it.
            count: How many rows to give on each side.
        """
        file, _, number = id.rpartition(":")
        middle = int(number) if number.isdecimal() and len(number) < 20 else 0
        ids = [f"{file}:{near}" for near in range(middle - count, middle + count + 1)]
        found = self.rows(ids)
        return [found[near] for near in ids if near in found] if id in found else []

    def parts(self, fate: str = "kept") -> list[Location]:
        """The Parquet files, in the order of the sources.

        Args:
            fate: `kept`, `removed` or `rejected`: which rows.
        """
        if fate not in SCHEMAS:
            raise UserError(unknown("fate", fate, SCHEMAS))
        return [self.folder / name for name in sorted(self.manifest.files) if name.startswith(f"{fate}/")]

    def tables(self, fate: str = "kept", columns: Sequence[str] | None = None) -> Iterator[pa.Table]:
        return (self.read(part, columns) for part in self.parts(fate))

    def table(self, fate: Fate = "kept", columns: Sequence[str] | None = None) -> pa.Table:
        """The rows as an Arrow table.

        Args:
            fate: Which rows.
            columns: Which columns. The default is all.
        """
        if not self.parts(fate):  # a published corpus has only its kept rows
            return SCHEMAS[fate].empty_table().select(columns or SCHEMAS[fate].names)
        return pa.concat_tables(self.tables(fate, columns))

    def to_pandas(self) -> Any:
        """The kept rows as a pandas data frame."""
        return self.table().to_pandas()

    def words(self, part: Location) -> Index:
        """The index of the words in one file.

        Args:
            part: One of the `parts` of kept or removed rows.
        """
        stem = part.name.removesuffix(".parquet")
        read = partial(
            Index.read, self.folder, stem, part.parent.name, bool(self.manifest.digests), self.maps_files
        )
        return self.derived((part, "words"), read)

    @cached_property
    def respelling(self) -> Respelling:
        """The target, the sources' spellings and their learned normalizers, which also apply to queries."""
        spellings = {
            name for rows in self.tables(columns=["spelling"]) for name in rows[0].unique().to_pylist()
        }
        files = [name for name in self.manifest.files if name.endswith(f".{NORMALIZERS}.arrow")]
        normalizers = [row for name in files for row in read_arrow(self.folder / name).to_pylist()]
        return Respelling(self.manifest.to, sorted(spellings, key=str), normalizers)


def is_corpus(path: PathLike) -> bool:
    return (follow_latest(Location.parse(path)) / MANIFEST).is_file()
