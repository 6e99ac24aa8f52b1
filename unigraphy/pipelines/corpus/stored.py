"""A finished corpus. Only the files that its manifest names are read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import pyarrow as pa

from unigraphy.errors import UserError, unknown
from unigraphy.pipelines.corpus.index import Index
from unigraphy.schemas.manifests import CorpusManifest
from unigraphy.schemas.releases import follow_latest
from unigraphy.schemas.tables import SCHEMAS
from unigraphy.storage import Location, PathLike
from unigraphy.storage.output import MANIFEST
from unigraphy.storage.tables import read_table


@dataclass(frozen=True)
class Corpus:
    folder: Location
    manifest: CorpusManifest

    @classmethod
    def open(cls, where: PathLike | Location) -> Self:
        """A corpus's own folder, or that of a job or a release."""
        folder = follow_latest(Location.parse(where))
        if (folder / "corpus" / MANIFEST).is_file() and not (folder / "kept").exists():
            folder /= "corpus"
        return cls(folder, CorpusManifest.open(folder))

    def parts(self, fate: str = "kept") -> list[Location]:
        """The files of `kept`, `removed` or `rejected` rows, in the order of the sources."""
        if fate not in SCHEMAS:
            raise UserError(unknown("fate", fate, SCHEMAS))
        return [self.folder / name for name in sorted(self.manifest.files) if name.startswith(f"{fate}/")]

    def tables(self, fate: str = "kept", columns: Sequence[str] | None = None) -> Iterator[pa.Table]:
        return (read_table(part, columns) for part in self.parts(fate))

    def table(self, fate: str = "kept", columns: Sequence[str] | None = None) -> pa.Table:
        if not self.parts(fate):  # a published corpus has only its kept rows
            return SCHEMAS[fate].empty_table().select(columns or SCHEMAS[fate].names)
        return pa.concat_tables(self.tables(fate, columns))

    def words(self, part: Location) -> Index:
        """The words of the rows in a file of `kept` or `removed` rows."""
        stem = part.name.removesuffix(".parquet")
        return Index.read(self.folder, stem, part.parent.name, is_checked=bool(self.manifest.digests))


def is_corpus(path: PathLike) -> bool:
    return (follow_latest(Location.parse(path)) / MANIFEST).is_file()
