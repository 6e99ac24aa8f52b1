"""The job file. docs/job-file.md describes each key."""

import codecs
import unicodedata
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, AliasChoices, BeforeValidator, Field, model_validator

from unigraphy.schemas.checking import AnyCase, OneOrMany, Strict
from unigraphy.schemas.llm import Llm
from unigraphy.schemas.schedule import Schedule
from unigraphy.schemas.settings import Grid, Settings
from unigraphy.storage.hub import REPOSITORY


def column_name(name: str) -> str:
    """Headers match whatever their case, spacing or composition."""
    return unicodedata.normalize("NFC", name).strip().casefold()


def _known_encoding(name: str) -> str:
    try:
        "".encode(name)
    except LookupError:
        raise ValueError(f"unknown encoding '{name}'. Common ones are utf-8, cp1252 and mac_roman.") from None
    return codecs.lookup(name).name


def _path_alone(value: Any) -> Any:
    return {"path": value} if isinstance(value, str) else value


Column = Annotated[str, AfterValidator(column_name)]


class Columns(Strict):
    """The headers, or numbers from 1, of a table's columns. Unset ones are used if the table has them."""

    text: Column = "text"
    variety: Column = "variety"
    key: Column = "key"
    translation: Column = "translation"


def _model_alone(value: Any) -> Any:
    return {"model": value} if isinstance(value, str) else value


NamedLlm = Annotated[Llm, BeforeValidator(_model_alone)]


class Source(Strict):
    path: str
    name: str | None = None
    columns: Columns = Field(default_factory=Columns)
    encoding: Annotated[str, AfterValidator(_known_encoding)] | None = None
    spelling: AnyCase[str] | None = None
    tier: str | None = None
    wrapped: bool = False
    sentences: bool = False
    variety: str | None = None
    keys: str | None = None
    """Sources with the same name here share their keys."""
    licence: str | None = Field(None, validation_alias=AliasChoices("licence", "license"))
    credit: str | None = None
    normalizer: str | None = None
    tagger: str | None = None
    lid: str | None = None
    leave_alone: OneOrMany[str] | None = None
    llm: NamedLlm | None = None


class Duplicates(Strict):
    remove: AnyCase[Literal["near", "exact", "none"]] = "near"
    threshold: float = Field(0.8, ge=0.6, le=1)


class BenchmarkFile(Strict):
    path: str
    name: str | None = None
    note: str | None = None


class Pasted(Strict):
    """Rankings that a chat gave."""

    path: str
    name: str | None = None
    benchmark: str | None = None


class Publication(Strict):
    repository: str = Field(pattern=f"^{REPOSITORY.pattern}$")
    model: str | None = None
    corpus: bool = False
    columns: OneOrMany[str] = Field(default_factory=list)
    """Those of the sources' own columns that go up with a corpus."""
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
    profile: str = "nahuatl"
    words: str | None = None
    to: AnyCase[str] = "unigraphy"
    sources: OneOrMany[Annotated[Source, BeforeValidator(_path_alone)]] = Field(min_length=1)
    duplicates: Duplicates = Field(default_factory=Duplicates)
    models: OneOrMany[Grid] = Field(default_factory=lambda: [[Settings()]])
    benchmarks: OneOrMany[Annotated[BenchmarkFile, BeforeValidator(_path_alone)]] = Field(
        default_factory=list
    )
    llms: OneOrMany[NamedLlm] = Field(default_factory=list)
    rankings: OneOrMany[Annotated[Pasted, BeforeValidator(_path_alone)]] = Field(default_factory=list)
    output: str = "output"
    publish: OneOrMany[Publication] = Field(default_factory=list)
    schedule: Schedule | None = None

    def grid(self) -> dict[str, Settings]:
        """Every model of the job, once, by name."""
        return {settings.name: settings for entry in self.models for settings in entry}
