"""A finished corpus. Only the files that its manifest names are read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import pyarrow as pa

from unigraphy.errors import UserError, unknown
from unigraphy.orthography.respelling import Respelling
from unigraphy.pipelines.corpus.index import NORMALIZERS, Index
from unigraphy.schemas.choices import Fate
from unigraphy.schemas.manifests import CorpusManifest
from unigraphy.schemas.releases import follow_latest
from unigraphy.schemas.tables import SCHEMAS
from unigraphy.storage import Location, PathLike
from unigraphy.storage.output import MANIFEST
from unigraphy.storage.tables import read_arrow, read_table


@dataclass(frozen=True, repr=False)
class Corpus:
    """Normalized, deduplicated rows in Parquet. It works as the path of its `folder`."""

    folder: Location
    manifest: CorpusManifest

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

    def parts(self, fate: str = "kept") -> list[Location]:
        """The Parquet files, in the order of the sources.

        Args:
            fate: `kept`, `removed` or `rejected`: which rows.
        """
        if fate not in SCHEMAS:
            raise UserError(unknown("fate", fate, SCHEMAS))
        return [self.folder / name for name in sorted(self.manifest.files) if name.startswith(f"{fate}/")]

    def tables(self, fate: str = "kept", columns: Sequence[str] | None = None) -> Iterator[pa.Table]:
        return (read_table(part, columns) for part in self.parts(fate))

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
        return Index.read(self.folder, stem, part.parent.name, is_checked=bool(self.manifest.digests))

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
