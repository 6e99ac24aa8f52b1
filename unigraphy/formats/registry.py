"""The file formats. A new one is a module of this package, and a row here.

The module has `parse(file, options)`, which gives `passages.Document`s. A table, and plain text for its
speed, has `read(file, options)` too, which gives batches of rows.
"""

from typing import NamedTuple

from unigraphy.formats.decoding import DECOMPRESSORS
from unigraphy.storage import Location


class Format(NamedTuple):
    endings: tuple[str, ...]
    roots: tuple[str, ...] = ()
    """The root elements by which it is known as XML, in lower case."""
    start: str | None = None
    """A regular expression for how a file begins, by which it is known whatever its ending."""
    is_table: bool = False
    """Whether the user chooses the text's column."""
    names_its_columns: bool = False
    """Whether a table's columns have names without a header row."""
    has_translations: bool = True
    is_saved: bool = True
    """Whether `normalize --out` can write it."""
    is_printed: bool = False
    """Whether `normalize` prints the whole file, and not its text alone."""
    is_compressed: bool = False
    replaces: tuple[str, ...] = ()
    """The endings of formats that are not read, and can be saved as this one."""


FORMATS = {
    "text": Format(("txt", "text", "md"), has_translations=False),
    "delimited": Format(("csv", "tsv", "tab"), is_table=True, is_printed=True),
    "jsonl": Format(
        ("jsonl", "ndjson", "json"),
        start=r'(\[\s*)?\{\s*"[^"\n]+"\s*:',
        is_table=True,
        names_its_columns=True,
        is_printed=True,
    ),
    "parquet": Format(("parquet",), is_table=True, names_its_columns=True, is_compressed=True),
    "excel": Format(("xlsx", "xlsm"), is_table=True, replaces=("xls", "ods")),
    "word": Format(("docx",), replaces=("doc", "pages", "wpd")),
    "odt": Format(("odt",)),
    "rtf": Format(("rtf",), start=r"\{\\rtf", has_translations=False, is_saved=False),
    "pdf": Format(("pdf",), start="%PDF-", has_translations=False, is_saved=False),
    "html": Format(
        ("html", "htm", "xhtml"), roots=("html", "head", "body", "p", "div", "h1", "table", "meta")
    ),
    "epub": Format(("epub",)),
    "tei": Format(("xml", "tei"), roots=("tei", "tei.2", "teicorpus")),
    "page": Format((), roots=("pcgts",), has_translations=False),
    "mediawiki": Format((), roots=("mediawiki",), has_translations=False, is_saved=False),
    "elan": Format(("eaf",), roots=("annotation_document",)),
    "textgrid": Format(("textgrid",), start='(File type *= *)?"ooTextFile'),
    "transcriber": Format(("trs",), roots=("trans",), has_translations=False),
    "subtitles": Format(
        ("srt", "vtt"), start=r"WEBVTT\b|(\d+\s+)?[\d:]+[.,]\d+ *--> *\d", has_translations=False
    ),
    "flex": Format(("flextext",), roots=("document",)),
    "lift": Format(("lift",), roots=("lift",)),
    "usfm": Format(
        ("usfm",),
        start=r"\\id +[A-Z\d]{3}\b(?s:.*?)\\(c|v|mt\d?|p|h|ip)\s|(\\\w+.*\s+){0,9}\\v \d",
        has_translations=False,
    ),
    "usx": Format(("usx",), roots=("usx",), has_translations=False),
    "toolbox": Format(("sfm", "tbt"), start=r"\\_sh |(.*\n){0,3}\\\w+\s(?s:.*?)^\\\w+\s"),
    "tmx": Format(("tmx",), roots=("tmx",)),
    "conllu": Format(
        ("conllu", "conll", "conllx", "cupt"),
        start=r"(#.*\n)*(# *(sent_id|text) *=.*\n(#.*\n)*1(-\d)?\t|1(\t[^\t\n]+){9}\n)",
    ),
    "archive": Format(("zip",), is_saved=False, is_compressed=True),
}
"""Each format, under the name of the module that reads it."""

ENDINGS = {ending: name for name, format in FORMATS.items() for ending in format.endings}
SHARED_ENDINGS = {"txt", "text", "xml", "sfm"}
"""Several formats use these, so the content decides."""
SAVE_AS = {old: format.endings[0] for format in FORMATS.values() for old in format.replaces}
AUDIO = (".wav", ".flac", ".mp3", ".m4a", ".ogg", ".oga", ".opus", ".aac", ".aif", ".aiff", ".wma", ".amr")
RECORDINGS = (
    *AUDIO,
    ".mp4",
    ".m4v",
    ".mov",
    ".webm",
    ".mkv",
    ".avi",
    ".mpg",
    ".mpeg",
    ".wmv",
    ".3gp",
    ".mts",
)
MEDIA = (*RECORDINGS, ".jpg", ".jpeg", ".png", ".tif", ".tiff")
TIMED = ("elan", "textgrid", "transcriber", "subtitles")
"""The formats whose rows are stretches of one recording."""
TRANSCRIBED_BY = "transcribed_by"
"""The column that says `machine` where a row is a recognizer's guess."""
PLACE_COLUMNS = {TRANSCRIBED_BY, "sheet", "tier", "speaker", "media", "sent_id", "ref", "title", "member"}
"""The readers' own columns that say where a row is from, and nothing of what it means."""


def ending_of(file: Location) -> str:
    """In lower case, and without that of a compression."""
    _, *suffixes = file.name.lower().split(".")
    if suffixes and suffixes[-1] in DECOMPRESSORS:
        suffixes.pop()
    return suffixes[-1] if suffixes else ""


def format_name(file: Location) -> str | None:
    """The format that the file's ending tells, if any. `sniffing.detect` looks at the content too."""
    return ENDINGS.get(ending_of(file))


def format_of(file: Location) -> Format:
    """A file whose ending tells no format is taken for text."""
    return FORMATS[format_name(file) or "text"]
