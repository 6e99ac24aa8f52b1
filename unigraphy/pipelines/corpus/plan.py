"""What a corpus is made from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from unigraphy.formats.batches import Options
from unigraphy.formats.registry import format_name
from unigraphy.pipelines.corpus.annotating import SourceModels
from unigraphy.pipelines.engines.visibility import SharedStorage
from unigraphy.schemas.job import Duplicates
from unigraphy.schemas.profile import Profile
from unigraphy.schemas.sources import Source
from unigraphy.storage import Location, content_key
from unigraphy.storage.output import MANIFEST, WORK

VERSION = 6
"""Raise it when the same input would give other rows."""
MOST_PROBED = 100  # files that each worker is asked to see


@dataclass(frozen=True)
class InputFile:
    location: Location
    source: Source
    label: str
    """The source's name, then the file's path within it. A row's id is this and its number."""
    models: SourceModels
    options: Options
    translations: Mapping[Location, str] = field(default_factory=dict)
    """The files that translate it, with their digests."""

    @cached_property
    def way(self) -> str:
        """All that decides how its bytes become rows, but for its format."""
        media = self.location.name if "recognizer" in self.models.folders else ""  # its rows name it
        return "".join([media, self.models.key, self.options.model_dump_json(), *self.translations.values()])


@dataclass(frozen=True)
class CorpusSpec:
    """Everything that decides a corpus's rows."""

    files: Sequence[InputFile]
    profile: Profile
    to: str
    duplicates: Duplicates
    excluded: Mapping[str, Sequence[str]]
    """The texts of each benchmark, by a key that follows from them."""

    def shared_storage(self, out: Location) -> SharedStorage:
        """The learned models, and a file of each source."""
        models = {folder / MANIFEST for file in self.files for folder in file.models.folders.values()}
        texts = {file.source.name: file.location for file in self.files}
        return SharedStorage(out / WORK, [*models, *texts.values()][:MOST_PROBED])


@dataclass(frozen=True, eq=False)
class Build:
    """A spec, with its files' digests and the folders of one run."""

    spec: CorpusSpec
    digests: Sequence[str]
    out: Location
    work: Location

    @cached_property
    def rules_key(self) -> str:
        return content_key(VERSION, self.spec.profile.model_dump(), self.spec.to)

    @cached_property
    def file_keys(self) -> list[str]:
        """They leave out a file's name and place, so a file that is moved is not read again."""
        return [
            content_key(self.rules_key, digest, format_name(file.location), file.way)
            for file, digest in zip(self.spec.files, self.digests, strict=True)
        ]

    @cached_property
    def inputs(self) -> dict[str, str]:
        """The digest of every file that the rows are from, by its label."""
        found = {file.label: digest for file, digest in zip(self.spec.files, self.digests, strict=True)}
        translations = {
            place: digest for file in self.spec.files for place, digest in file.translations.items()
        }
        return found | {
            f"translation {at}/{place.name}": translations[place] for at, place in enumerate(translations, 1)
        }

    @cached_property
    def key(self) -> str:
        names = [(file.label, file.source.name, file.source.variety) for file in self.spec.files]
        return content_key(
            self.file_keys, names, self.spec.duplicates.model_dump(), sorted(self.spec.excluded)
        )

    @cached_property
    def shards(self) -> Location:
        return self.work / "shards"

    @cached_property
    def benchmarks(self) -> Location:
        """The keys of the benchmarks' texts."""
        return self.work / "benchmarks" / f"{content_key(self.rules_key, sorted(self.spec.excluded))}.arrow"

    @property
    def scratch(self) -> Location:
        """The folder for what is needed only until the manifest is written."""
        return self.work / "scratch" / self.key
