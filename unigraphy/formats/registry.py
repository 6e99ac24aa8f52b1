"""The file formats. A new one is a module of this package with `read(file, options)`, and a row here."""

from typing import NamedTuple

from unigraphy.formats.decoding import DECOMPRESSORS
from unigraphy.storage import Location


class Format(NamedTuple):
    endings: tuple[str, ...]
    is_table: bool = False
    """Whether the user chooses the text's column."""
    names_its_columns: bool = False
    """Whether a table's columns have names without a header row."""
    is_document: bool = False
    """Whether `normalize` takes its paragraphs, since it has no lines."""
    is_compressed: bool = False
    place_columns: tuple[str, ...] = ()
    """The reader's own columns that say where a row is from, and nothing of what it means."""
    replaces: tuple[str, ...] = ()
    """The endings of formats that are not read, and can be saved as this one."""


FORMATS = {
    "text": Format(("txt", "text", "md")),
    "delimited": Format(("csv", "tsv", "tab"), is_table=True),
    "jsonl": Format(("jsonl", "ndjson", "json"), is_table=True, names_its_columns=True),
    "parquet": Format(("parquet",), is_table=True, names_its_columns=True, is_compressed=True),
    "excel": Format(("xlsx", "xlsm"), is_table=True, place_columns=("sheet",), replaces=("xls", "ods")),
    "word": Format(("docx",), is_document=True, replaces=("doc", "odt", "rtf")),
    "pdf": Format(("pdf",), is_document=True),
    "elan": Format(("eaf",), place_columns=("tier", "speaker")),
    "conllu": Format(("conllu",), place_columns=("sent_id",)),
    "tei": Format(("xml", "tei")),
    "html": Format(("html", "htm", "xhtml")),
}
"""Each format, under the name of the module that reads it."""

ENDINGS = {ending: name for name, format in FORMATS.items() for ending in format.endings}
SAVE_AS = {old: format.endings[0] for format in FORMATS.values() for old in format.replaces}
PLACE_COLUMNS = {column for format in FORMATS.values() for column in format.place_columns}


def format_name(file: Location) -> str | None:
    """The format that the file's ending tells, if any."""
    _, *suffixes = file.name.lower().split(".")
    if suffixes and suffixes[-1] in DECOMPRESSORS:
        suffixes.pop()
    return ENDINGS.get(suffixes[-1]) if suffixes else None


def format_of(file: Location) -> Format:
    """A file whose ending tells no format is taken for text."""
    return FORMATS[format_name(file) or "text"]
