"""Manifests: written last, so that a folder holds either its old content or its new."""

import json
from collections.abc import Collection
from typing import Annotated, Any, Literal, Self

from pydantic import Field, ValidationError

from unigraphy.errors import UserError
from unigraphy.progress import log
from unigraphy.schemas.checking import Strict
from unigraphy.schemas.profile import Profile
from unigraphy.storage import Location, content_key
from unigraphy.storage.keys import file_digest, file_stamp
from unigraphy.storage.output import MANIFEST

# A manifest may come from a stranger, and must name nothing outside its folder.
InnerPath = Annotated[str, Field(pattern=r"^\w[\w.=+-]*(/\w[\w.=+-]*)*$")]


class Record(Strict):
    """Anything stored as JSON."""

    @classmethod
    def read(cls, file: Location) -> Self:
        return cls.model_validate_json(file.read_bytes())

    @classmethod
    def read_if_there(cls, file: Location) -> Self | None:
        try:
            return cls.read(file) if file.is_file() else None
        except ValidationError:
            raise UserError(f"{file} is damaged, or was written by a newer unigraphy.") from None

    def write(self, file: Location) -> None:
        file.write_bytes(self.model_dump_json(indent=1).encode())


class Manifest(Record):
    format: str
    version: Literal[1, 2] = 2
    key: str = Field(pattern="^[0-9a-f]{16}$")
    """Follows from everything that the content was made from."""
    files: dict[InnerPath, int]
    """Each file's size in bytes."""
    digests: dict[InnerPath, str] = Field(default_factory=dict)
    """The XXH3 of each file. Version 1 has none."""
    seconds: dict[str, float] = Field(default_factory=dict)

    @classmethod
    def kind(cls) -> str:
        return cls.model_fields["format"].default.removeprefix("unigraphy.")

    @classmethod
    def of(cls, folder: Location) -> Self:
        """The manifest alone. Its files are not looked at."""
        kind = cls.kind()
        if not folder.exists():
            raise UserError(f"{folder} does not exist.")
        if not (folder / MANIFEST).is_file():
            raise UserError(f"{folder} is not a unigraphy {kind}, which is a folder with a {MANIFEST}.")
        try:
            values = json.loads((folder / MANIFEST).read_bytes())
            if values["format"] != f"unigraphy.{kind}":
                raise UserError(
                    f"{folder} holds a {values['format']}, not a {kind}.".replace("unigraphy.", "")
                )
            if values["version"] > cls.model_fields["version"].default:
                raise NewerFormat(f"{folder} was written by a newer unigraphy. Upgrade to open it.")
            if values["version"] > 1 and values.pop("checksum") != content_key(values):
                raise ValueError("its content does not match its checksum")
            return cls.model_validate(values)
        except ValidationError, ValueError, KeyError, TypeError, RecursionError:
            raise UserError(
                f"{folder / MANIFEST} is damaged, or is not that of a unigraphy {kind}."
            ) from None

    @classmethod
    def open(cls, folder: Location) -> Self:
        """The manifest of a folder whose files are about to be read. They are checked first."""
        manifest = cls.of(folder)
        manifest.check(folder, manifest.files)
        return manifest

    @classmethod
    def current(cls, folder: Location, key: str) -> Self | None:
        """The folder's manifest, if the work named by `key` is there and whole."""
        try:
            manifest = cls.of(folder)
        except NewerFormat:
            raise
        except UserError:
            return None
        if manifest.key != key:
            return None
        for name in (damaged := manifest.damaged(folder)):
            log.warning("%s is missing or has changed, so it is made again.", folder / name)
        return None if damaged else manifest

    def file(self, folder: Location, name: str) -> Location:
        if name not in self.files:
            raise UserError(f"{folder / MANIFEST} is damaged: it does not list {name}.")
        return folder / name

    def check(self, folder: Location, names: Collection[str]) -> None:
        """Refuse a file that leads out of the folder, or is not as it was written."""
        # In the Hub's cache every file, the manifest too, is a link into one folder.
        homes = folder.real(), (folder / MANIFEST).real().parent
        for name in names:
            if not any(map(self.file(folder, name).real().is_within, homes)):
                raise UserError(f"{folder / name} is a link that leads out of its folder.")
        if damaged := self._changed(folder, names, since=0):
            raise UserError(
                f"{folder / damaged[0]} is missing or damaged: "
                f"it is not {damaged[0].rpartition('.')[2]} as unigraphy wrote it. "
                "Copy it again, or repeat the command that made it."
            )

    def damaged(self, folder: Location) -> list[str]:
        """The files that are missing or changed. An object store is trusted for those older than this."""
        return self._changed(
            folder, self.files, since=0 if folder.is_local else file_stamp(folder / MANIFEST)[1]
        )

    def as_bytes(self) -> bytes:
        values = self.model_dump(mode="json") | {"version": type(self).model_fields["version"].default}
        return json.dumps(values | {"checksum": content_key(values)}, ensure_ascii=False, indent=1).encode()

    def save(self, folder: Location) -> None:
        (folder / MANIFEST).write_bytes(self.as_bytes())

    def _changed(self, folder: Location, names: Collection[str], since: int) -> list[str]:
        found = folder.filesystem.get_file_info([(folder / name).store_path for name in names])
        return [
            name
            for name, info in zip(names, found, strict=True)
            if info.size != self.files[name]
            or (
                name in self.digests
                and (info.mtime_ns or since) >= since
                and file_digest(folder / name) != self.digests[name]
            )
        ]


def listing(folder: Location, names: Collection[str]) -> dict[str, Any]:
    """The `files` and `digests` of a manifest."""
    return {
        "files": {name: (folder / name).size() for name in names},
        "digests": {name: file_digest(folder / name) for name in names},
    }


class NewerFormat(UserError):
    """The folder is in a format that this version must neither read nor overwrite."""


class SourceSummary(Strict):
    name: str
    licence: str | None = None
    credit: str | None = None
    keys: str | None = None
    read: int
    kept: int
    duplicates: int
    benchmark: int
    rejected: int


class CorpusManifest(Manifest):
    format: Literal["unigraphy.corpus"] = "unigraphy.corpus"
    to: str
    duplicates: dict[str, Any]
    inputs: dict[str, str]
    """The digest of each source file."""
    excluded: list[str] = Field(default_factory=list)
    """A key for the texts of each benchmark that was kept out."""
    sources: list[SourceSummary]
    profile: Profile

    def total(self, fate: str) -> int:
        return sum(getattr(source, fate) for source in self.sources)

    def summary(self) -> str:
        return (
            f"{self.total('read'):,} rows read, {self.total('kept'):,} kept, "
            f"{self.total('duplicates'):,} duplicates, {self.total('benchmark'):,} in benchmarks, "
            f"{self.total('rejected'):,} rejected"
        )


class ModelManifest(Manifest):
    format: Literal["unigraphy.model"] = "unigraphy.model"
    settings: dict[str, Any]
    sources: list[SourceSummary]
    profile: Profile


class JobManifest(Manifest):
    format: Literal["unigraphy.job"] = "unigraphy.job"
    models: list[InnerPath]
    failures: dict[str, str]


class LearnedManifest(Manifest):
    method: str
    words: int
    """How many it was learned from."""


class NormalizerManifest(LearnedManifest):
    format: Literal["unigraphy.normalizer"] = "unigraphy.normalizer"


class RecognizerManifest(LearnedManifest):
    format: Literal["unigraphy.recognizer"] = "unigraphy.recognizer"
    minutes: float
    """Of the speech that it was learned from."""
    set_aside: int
    """How many transcripts and annotations could not be used."""


class TaggerManifest(LearnedManifest):
    format: Literal["unigraphy.tagger"] = "unigraphy.tagger"
    field: str = Field(pattern=r"^[^\s=|]+$")
    """Where its tags go in CoNLL-U: UPOS, XPOS, or a name in MISC."""
    tags: list[str]
    """The tags that it can give, the commonest first."""
