"""Toolbox and Shoebox: a row for each sentence of a text, or each headword and example of a dictionary."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

from unigraphy.errors import UserError, unknown
from unigraphy.formats.batches import Options
from unigraphy.formats.flat import FlatText
from unigraphy.formats.languages import SPANISH, choose_translation, find_named, language_in
from unigraphy.formats.passages import SPACE, Document, Passage, Span, seconds, timed
from unigraphy.storage import Location

TEXT = ("tx", "t", "text", "txt", "trs", "po", "or", "ort", "utt", "gw")
"""The usual markers of a text's own line, the likeliest first."""
RECORD = ("ref", "rf")
SPEAKER = ("elanparticipant", "eudicop", "speaker", "spkr", "participant")
TIMES = {"elanbegin": 0, "eudicot0": 0, "begin": 0, "elanend": 1, "eudicot1": 1, "end": 1}
MEDIA = ("elanmediaurl", "sound", "wav", "audio", "media")
# In the Multi-Dictionary Formatter's markers, e is English, n the national language and r the regional.
HEADWORD, EXAMPLE = ("lx", "se"), "xv"
_MEANING = re.compile(r"([gdx])([enrsf]|_?(?:es|sp|spa|en|eng))")
_TRANSLATION = re.compile(r"f[a-z]?|ft[_-]?\w{0,3}|t[ens]|tr(?:ans|ad)|eng?|es[p]?|spa|english|spanish")
_LANGUAGES = {"e": "eng", "n": SPANISH, "s": SPANISH, "sp": SPANISH, "f": "fra"}
_MARKER = re.compile(r"^\\(\S*)[ \t]?", re.MULTILINE)
_INLINE = re.compile(r"\|\w{1,4}\{|(?<=\S)\}|\bf[a-z]:(?=\S)|\|[bir](?=\w)")


class Field(NamedTuple):
    marker: str
    start: int
    end: int


def parse(file: Location, options: Options) -> Iterator[Document]:
    source = FlatText.read(file, options)
    markers = [*_MARKER.finditer(source.text), None]
    fields = [
        Field(found[1].casefold(), found.end(), following.start() if following else len(source.text))
        for found, following in pairwise(markers)
        if found
    ]
    counts = Counter(field.marker for field in fields if _value(source, field) and field.marker[:1] != "_")
    tier = options.tier and options.tier.lstrip("\\").casefold()
    if tier and tier not in counts:
        raise UserError(f"{file}: {unknown('marker', tier, counts)}")
    if tier in (*HEADWORD, EXAMPLE) or (not tier and "lx" in counts):
        texts = (tier,) if tier else (*HEADWORD, EXAMPLE)
        yield Document(_entries(source, fields, texts, _meanings(counts, file, options)), source.content)
    elif text := tier or next((marker for marker in TEXT if marker in counts), None):
        translation = _translation(counts, text, file, options)
        yield Document(_sentences(source, fields, text, translation), source.content)
    else:
        raise UserError(
            f"{file} has the markers {', '.join(counts) or 'of no text'}. Name the text's with --tier."
        )


def _value(source: FlatText, field: Field) -> str:
    return " ".join(_INLINE.sub("", source.text[field.start : field.end]).split())


def _language(suffix: str) -> str:
    return _LANGUAGES.get(suffix) or language_in(suffix) or suffix


def _translation(counts: Counter[str], text: str, file: Location, options: Options) -> str | None:
    if options.translation and (named := options.translation.lstrip("\\").casefold()) in counts:
        return named
    labels = {
        f"{marker} ({language})"
        if (language := _language(re.sub("^(ft|f|t)[_-]?", "", marker)))
        else marker: marker
        for marker in counts
        if marker != text and _TRANSLATION.fullmatch(marker)
    }
    chosen = choose_translation(
        {label: counts[marker] for label, marker in labels.items()}, options.translation, file
    )
    return labels.get(chosen or "")


def _sentences(source: FlatText, fields: list[Field], text: str, translation: str | None) -> list[Passage]:
    """A long sentence wraps into several bundles of lines, so it ends only with its record or translation."""
    has_records = any(field.marker in RECORD for field in fields)
    media = next((_value(source, field) for field in fields if field.marker in MEDIA), "")
    media = re.sub(r".*[/\\]|(\s+[\d.]+){2}$", "", media)
    passages, is_ended = [Passage(1, [])], False
    for field, following in pairwise([*fields, Field("", 0, 0)]):
        is_new = (
            field.marker == text and passages[-1].spans and (is_ended or not (has_records or translation))
        )
        if is_new or field.marker in RECORD:
            same_record = (
                {name: passages[-1].cells.get(name) for name in ("ref", "speaker")} if is_new else {}
            )
            passages.append(Passage(1, [], same_record))
            is_ended = False
        passage = passages[-1]
        if field.marker == text:
            passage.line = passage.line if passage.spans else source.line_at(field.start)
            passage.spans += *_words(source, field, following), SPACE
            passage.cells["media"] = media or None
        elif field.marker == translation:
            earlier = passage.cells.get("translation") or ""
            passage.cells["translation"], is_ended = (
                f"{earlier} {_value(source, field)}".strip(),
                bool(passage.spans),
            )
        elif field.marker in (*RECORD, *SPEAKER):
            passage.cells["ref" if field.marker in RECORD else "speaker"] = _value(source, field) or None
        elif field.marker in TIMES:
            name, time = [*timed(*[seconds(_value(source, field))] * 2).items()][TIMES[field.marker]]
            passage.cells[name] = time
    return [passage for passage in passages if passage.spans]


def _words(source: FlatText, field: Field, following: Field) -> list[Span]:
    """Where words stand in columns above their glosses, a respelt word keeps the next one in its place."""
    line, below = source.text[field.start : field.end], source.text[following.start : following.end]
    if "  " not in line and "  " not in below:
        return _spans(source, field)
    words = re.finditer(r"\S+\s*|\s+", line)
    return [
        source.span(field.start + word.start(), field.start + word.end(), _padded_as(word[0]))
        for word in words
    ]


def _padded_as(old: str) -> Callable[[str], str]:
    return lambda new: f"{new.rstrip()} ".ljust(len(old)) if old.endswith(" ") and "\n" not in old else new


def _spans(source: FlatText, field: Field) -> list[Span]:
    """Without the codes for a change of font."""
    edges = [edge for code in _INLINE.finditer(source.text, field.start, field.end) for edge in code.span()]
    edges = [field.start, *edges, field.end]
    return [source.span(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True)]


def _meanings(counts: Counter[str], file: Location, options: Options) -> dict[str, str]:
    """The markers of one language, each with its kind: g for a gloss, d a definition and x an example's."""
    found = {marker: parts for marker in counts if (parts := _MEANING.fullmatch(marker))}
    languages: Counter[str] = Counter()
    for marker, parts in found.items():
        languages[_language(parts[2].lstrip("_"))] += counts[marker]
    named = find_named(options.translation or "", counts)
    if named and named[0] not in found:
        return {named[0]: "g"}
    wanted = _language(found[named[0]][2].lstrip("_")) if named else options.translation
    chosen = choose_translation(languages, wanted, file)
    return {marker: parts[1] for marker, parts in found.items() if _language(parts[2].lstrip("_")) == chosen}


def _entries(
    source: FlatText, fields: list[Field], texts: tuple[str, ...], meanings: dict[str, str]
) -> list[Passage]:
    entries: list[tuple[str, Passage, dict[str, list[str]]]] = []
    headword: dict[str, list[str]] = {}
    example: dict[str, list[str]] = {}
    for field in fields:
        if field.marker in (*HEADWORD, EXAMPLE):
            example = {}
            headword = headword if field.marker == EXAMPLE else {}
            passage = Passage(source.line_at(field.start), _spans(source, field))
            entries.append((field.marker, passage, example if field.marker == EXAMPLE else headword))
        elif (kind := meanings.get(field.marker)) and (value := _value(source, field)):
            (example if kind == "x" else headword).setdefault(kind, []).append(value.replace("_", " "))
    for _, passage, said in entries:
        passage.cells["translation"] = "; ".join(said.get("x") or said.get("g") or said.get("d", []))
    return [passage for marker, passage, _ in entries if marker in texts]
