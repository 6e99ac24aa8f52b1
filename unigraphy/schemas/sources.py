"""A source of texts, and how its files are read. After changing an option, run `make reference`."""

import codecs
import unicodedata
from typing import Annotated, Any

from pydantic import AfterValidator, AliasChoices, BeforeValidator

from unigraphy.schemas.checking import AnyCase, OneOrMany, Strict
from unigraphy.schemas.llm import NamedLlm
from unigraphy.schemas.options import AnyPath, option


def column_name(name: str) -> str:
    """Headers match whatever their case, spacing or composition."""
    return unicodedata.normalize("NFC", name).strip().casefold()


def _known_encoding(name: str) -> str:
    try:
        "".encode(name)
    except LookupError:
        raise ValueError(f"unknown encoding '{name}'. Common ones are utf-8, cp1252 and mac_roman.") from None
    return codecs.lookup(name).name


def _number_as_name(value: Any) -> Any:
    return str(value) if isinstance(value, int) else value


Column = Annotated[str, BeforeValidator(_number_as_name), AfterValidator(column_name)]


class Columns(Strict):
    """The headers, or numbers from 1, of a table's columns. Unset ones are used if the table has them."""

    text: Column = "text"
    variety: Column = "variety"
    key: Column = "key"
    translation: Column = "translation"


class Reading(Strict):
    """How a file's bytes become rows. The reader of every format is given these."""

    columns: Columns = option(
        Columns,
        "The headers of a table's `text`, `variety`, `key` and `translation`, or their numbers from 1.",
        flag=False,
    )
    encoding: Annotated[str, AfterValidator(_known_encoding)] | None = option(
        None, "The files' encoding, if it is not UTF-8, UTF-16, UTF-32 or Windows-1252."
    )
    spelling: AnyCase[str] | None = option(
        None,
        "The spelling that the text is in, such as `ack`, `sep` or `colonial`. Otherwise it is inferred.",
        flag="--from",
        metavar="SPELLING",
    )
    tier: str | None = option(
        None,
        "The tier, Toolbox marker, CoNLL comment or language that holds the text. A tier may have a `*`.",
    )
    translation: Annotated[AnyPath, BeforeValidator(_number_as_name)] | None = option(
        None,
        "The column, tier or language that holds the translations; or a file of them, by key or line for "
        "line. Otherwise an obvious one is taken.",
        metavar="NAME|FILE",
    )
    wrapped: bool = option(False, "Join a text file's lines into paragraphs.")
    sentences: bool = option(False, "Split rows into sentences.")


class Annotation(Strict):
    """The learned models that work on each row before the rules do."""

    recognizer: AnyPath | None = option(
        None,
        "A speech recognizer. The files are then recordings, and each row a machine transcript.",
        metavar="DIR",
    )
    normalizer: AnyPath | None = option(
        None, "A learned normalizer, to apply before the rules.", metavar="DIR"
    )
    tagger: AnyPath | None = option(None, "A tagger, which fills the column `word_tags`.", metavar="DIR")
    lid: AnyPath | None = option(
        None, "A language identifier. Words of other languages are left alone.", metavar="DIR"
    )
    leave_alone: OneOrMany[str] | None = option(
        None, "The labels of `lid` whose words are not respelt.", metavar="LABEL"
    )
    llm: NamedLlm | None = option(
        None, "The LLM for learned models that hold only examples. Its caps count for each task.", flag=False
    )


class SourceOptions(Annotation, Reading):
    """What `corpus` and `build_corpus` take for all their files."""


class Description(Strict):
    """What changes nothing in how a file is read. A change to any other option has it read again."""

    path: AnyPath = option(..., "A file, a folder, a glob or a URI.")
    name: str | None = option(None, "The `source` column. Otherwise it is the path's last name.")
    variety: str | None = option(None, "The variety of rows that have none of their own.")
    keys: str | None = option(None, "Sources with the same name here share their keys, as parallel texts do.")
    licence: str | None = option(
        None,
        "It travels with the corpus and its models, and decides what may be published.",
        validation_alias=AliasChoices("licence", "license"),
    )
    credit: str | None = option(None, "Who wrote and gathered the texts. It travels like the licence.")


class Source(SourceOptions, Description):
    """An entry of a job file's `sources`."""
