"""What a corpus is made from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from unigraphy.pipelines.corpus.correcting import Models
from unigraphy.readers.formats import format_of
from unigraphy.schemas.job import Duplicates, Source
from unigraphy.schemas.profile import Profile
from unigraphy.storage import Location, content_key

VERSION = 2
"""Raise it when the same input would give other rows."""
_READING = {"columns", "encoding", "spelling", "tier", "wrapped", "sentences"}


@dataclass(frozen=True)
class InputFile:
    location: Location
    source: Source
    label: str
    """The source's name, then the file's path within it. A row's id is this and its number."""
    models: Models

    @cached_property
    def way(self) -> str:
        """All that decides how its bytes become rows, but for its format."""
        return self.models.key + self.source.model_dump_json(include=_READING)


@dataclass(frozen=True)
class Recipe:
    """Everything that decides a corpus's rows."""

    files: Sequence[InputFile]
    profile: Profile
    to: str
    duplicates: Duplicates
    excluded: Mapping[str, Sequence[str]]
    """The texts of each benchmark, by a key that follows from them."""


@dataclass(frozen=True, eq=False)
class Build:
    """A recipe, with its files' digests and the folders of one run."""

    recipe: Recipe
    digests: Sequence[str]
    out: Location
    work: Location

    @cached_property
    def rules_key(self) -> str:
        return content_key(VERSION, self.recipe.profile.model_dump(), self.recipe.to)

    @cached_property
    def file_keys(self) -> list[str]:
        """They leave out a file's name and place, so a file that is moved is not read again."""
        return [
            content_key(self.rules_key, digest, format_of(file.location), file.way)
            for file, digest in zip(self.recipe.files, self.digests, strict=True)
        ]

    @cached_property
    def key(self) -> str:
        names = [(file.label, file.source.name, file.source.variety) for file in self.recipe.files]
        return content_key(
            self.file_keys, names, self.recipe.duplicates.model_dump(), sorted(self.recipe.excluded)
        )

    @cached_property
    def shards(self) -> Location:
        return self.work / "shards"

    @cached_property
    def benchmarks(self) -> Location:
        """The keys of the benchmarks' texts."""
        return self.work / "benchmarks" / f"{content_key(self.rules_key, sorted(self.recipe.excluded))}.arrow"

    @property
    def scratch(self) -> Location:
        """For what is needed only until the manifest is written."""
        return self.work / "scratch" / self.key
