"""The job file. docs/job-file.md describes each key."""

import os
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from unigraphy.schemas.benchmarks import BenchmarkColumns
from unigraphy.schemas.checking import AnyCase, OneOrMany, Strict
from unigraphy.schemas.choices import Removal
from unigraphy.schemas.llm import MODEL_ALONE, EmbeddingsEndpoint, NamedLlm
from unigraphy.schemas.options import AnyPath
from unigraphy.schemas.schedule import Schedule
from unigraphy.schemas.settings import Grid, Settings
from unigraphy.schemas.sources import Source
from unigraphy.storage.hub import REPOSITORY

DEFAULT_THRESHOLD = 0.8


def _path_alone(value: Any) -> Any:
    """An entry may be only its path."""
    return {"path": value} if isinstance(value, str | os.PathLike) else value


class Duplicates(Strict):
    remove: AnyCase[Removal] = "near"
    threshold: float = Field(DEFAULT_THRESHOLD, ge=0.6, le=1)


class BenchmarkFile(Strict):
    path: AnyPath
    name: str | None = None
    note: str | None = None
    columns: BenchmarkColumns = Field(default_factory=BenchmarkColumns)


class Pasted(Strict):
    """Rankings that a chat gave."""

    path: AnyPath
    name: str | None = None
    benchmark: str | None = None


class PretrainedModel(Strict):
    """A model that the job does not train: its file, its folder or its Hub id."""

    model: AnyPath
    name: str | None = None
    normalize: OneOrMany[AnyCase[str]] = Field(default_factory=list)


class Publication(Strict):
    repository: str = Field(pattern=f"^{REPOSITORY.pattern}$")
    model: str | None = None
    corpus: bool = False
    columns: OneOrMany[str] = Field(default_factory=list)
    """Which of the sources' own columns go up with a corpus."""
    public: bool = False
    despite_licences: bool = False

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.model if self.corpus else self.columns:
            raise ValueError("`model` is for publishing a model, and `columns` for a corpus.")
        return self


class Job(Strict):
    version: Annotated[int, Field(ge=1, le=1)] = 1
    name: str | None = None
    profile: AnyPath | None = None
    words: AnyPath | None = None
    to: AnyCase[str] = "unigraphy"
    sources: OneOrMany[Annotated[Source, BeforeValidator(_path_alone)]] = Field(min_length=1)
    duplicates: Duplicates = Field(default_factory=Duplicates)
    models: OneOrMany[Grid] = Field(default_factory=lambda: [[Settings()]])
    benchmarks: OneOrMany[Annotated[BenchmarkFile, BeforeValidator(_path_alone)]] = Field(
        default_factory=list
    )
    hold_out: float = Field(0, ge=0, le=0.5)
    pretrained: OneOrMany[Annotated[PretrainedModel, MODEL_ALONE]] = Field(default_factory=list)
    endpoints: OneOrMany[Annotated[EmbeddingsEndpoint, MODEL_ALONE]] = Field(default_factory=list)
    llms: OneOrMany[NamedLlm] = Field(default_factory=list)
    rankings: OneOrMany[Annotated[Pasted, BeforeValidator(_path_alone)]] = Field(default_factory=list)
    output: str = "output"
    publish: OneOrMany[Publication] = Field(default_factory=list)
    schedule: Schedule | None = None

    def grid(self) -> dict[str, Settings]:
        """Every model of the job, once, by name."""
        return {settings.name: settings for entry in self.models for settings in entry}
