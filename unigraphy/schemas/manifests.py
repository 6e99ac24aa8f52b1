"""Manifests: written last, so that a folder holds either its old content or its new."""

import json
from typing import Annotated, Any, Literal, Self

from pydantic import Field, ValidationError

from unigraphy.errors import UserError
from unigraphy.schemas.checking import Strict
from unigraphy.schemas.profile import Profile
from unigraphy.storage import Location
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
    version: Literal[1] = 1
    key: str = Field(pattern="^[0-9a-f]{16}$")
    """Follows from everything that the content was made from."""
    files: dict[InnerPath, int]
    """Sizes in bytes."""
    seconds: dict[str, float] = Field(default_factory=dict)

    @classmethod
    def kind(cls) -> str:
        return cls.model_fields["format"].default.removeprefix("unigraphy.")

    @classmethod
    def open(cls, folder: Location) -> Self:
        """The manifest of a folder that the user named."""
        manifest = cls._parse(folder)
        # In the Hub's cache every file, the manifest too, is a link into one folder.
        homes = folder.real(), (folder / MANIFEST).real().parent
        if outside := [
            name for name in manifest.files if not any(map((folder / name).real().is_within, homes))
        ]:
            raise UserError(f"{folder / outside[0]} is a link that leads out of its folder.")
        if damaged := manifest.damaged(folder):
            raise UserError(f"{folder / damaged} is missing or damaged. Copy it or build it again.")
        return manifest

    @classmethod
    def current(cls, folder: Location, key: str) -> Self | None:
        """The folder's manifest, if the work named by `key` is there and whole."""
        try:
            manifest = cls._parse(folder)
        except NewerFormat:
            raise
        except UserError:
            return None
        return manifest if manifest.key == key and not manifest.damaged(folder) else None

    def file(self, folder: Location, name: str) -> Location:
        if name not in self.files:
            raise UserError(f"{folder / MANIFEST} is damaged: it does not list {name}.")
        return folder / name

    def damaged(self, folder: Location) -> str | None:
        """The first of the manifest's files that is missing or has another size."""
        found = folder.filesystem.get_file_info([(folder / name).store_path for name in self.files])
        return next(
            (n for n, info in zip(self.files, found, strict=True) if info.size != self.files[n]), None
        )

    def save(self, folder: Location) -> None:
        self.write(folder / MANIFEST)

    @classmethod
    def _parse(cls, folder: Location) -> Self:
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
            return cls.model_validate(values)
        except (ValidationError, ValueError, KeyError, TypeError, RecursionError):
            raise UserError(
                f"{folder / MANIFEST} is damaged, or is not that of a unigraphy {kind}."
            ) from None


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


class TaggerManifest(LearnedManifest):
    format: Literal["unigraphy.tagger"] = "unigraphy.tagger"
    field: str = Field(pattern=r"^[^\s=|]+$")
    """Where its tags go in CoNLL-U: UPOS, XPOS, or a name in MISC."""
    tags: list[str]
    """The commonest first."""
