"""CoNLL-U, and CoNLL with any other columns: a row for each sentence."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from unigraphy.errors import UserError, unknown
from unigraphy.formats.batches import Options
from unigraphy.formats.flat import FlatText
from unigraphy.formats.languages import choose_translation, find_named, is_widespread
from unigraphy.formats.passages import SPACE, Cells, Document, Passage, Span
from unigraphy.storage import Location

_BLOCK = re.compile(r"(?:^[ \t]*\S.*\n?)+", re.MULTILINE)
_COMMENT = re.compile(r"^#[ \t]*([^=\n\t]+?)[ \t]*=[ \t]*(.*)", re.MULTILINE)
_TOKEN_LINE = re.compile(r"^(?!#(?!\t)|-DOCSTART-).+", re.MULTILINE)
_TABBED, _SPACED = re.compile(r"[^\t]+"), re.compile(r"\S+")
_ID = re.compile(r"(\d{1,6})(?:([-.])(\d{1,6}))?")
_TRANSLATION = re.compile(r"text[_\[-](\w+)\]?|translation.*")


class Sentence(NamedTuple):
    line: int
    start: int
    text: str
    """Its lines, with the comments."""
    comments: dict[str, re.Match[str]]

    def comment(self, name: str | None) -> str | None:
        return self.comments[name][2].strip() or None if name in self.comments else None


def sentences(source: FlatText) -> Iterator[Sentence]:
    for block in _BLOCK.finditer(source.text):
        comments = {found[1].casefold(): found for found in _COMMENT.finditer(source.text, *block.span())}
        yield Sentence(source.line_at(block.start()), block.start(), block[0], comments)


def parse(file: Location, options: Options) -> Iterator[Document]:
    source = FlatText.read(file, options)
    names = Counter(found[1].casefold() for found in _COMMENT.finditer(source.text) if found[2].strip())
    tier = (options.tier or "text").casefold()
    if options.tier and tier not in names:
        raise UserError(f"{file}: {unknown('comment', tier, names)}")
    translations = {
        name: count
        for name, count in names.items()
        if name != tier and (found := _TRANSLATION.fullmatch(name)) and is_widespread(found[1] or "en")
    }
    if options.translation and not find_named(options.translation, translations):
        translations = names
    translation = choose_translation(translations, options.translation, file)
    passages = (
        passage
        for sentence in sentences(source)
        for passage in _passages(source, sentence, tier, translation, options.is_edited)
    )
    yield Document(passages, source.content)


def _passages(
    source: FlatText, sentence: Sentence, tier: str, translation: str | None, is_edited: bool
) -> Iterator[Passage]:
    cells: Cells = {"translation": sentence.comment(translation), "sent_id": sentence.comment("sent_id")}
    if speaker := sentence.comment("speaker") or sentence.comment("speaker_id"):
        cells["speaker"] = speaker
    if has_text := bool(sentence.comment(tier)):
        yield Passage(sentence.line, [source.span(*sentence.comments[tier].span(2))], cells)
    if has_text and not (is_edited and tier == "text"):
        return
    forms = _forms(source, sentence)
    if forms is None:
        yield Passage(
            sentence.line, [Span(sentence.text)], fault="not valid CoNLL: its lines have no columns"
        )
    elif forms[0]:
        yield Passage(sentence.line, forms[0], cells, is_row=not has_text)
        yield Passage(sentence.line, forms[1], is_row=False)


def token_rows(source: FlatText, sentence: Sentence) -> tuple[int, list[list[re.Match[str]]]]:
    """The place of the words' column, and the cells of each line that is no comment."""
    lines = _TOKEN_LINE.finditer(source.text, sentence.start, sentence.start + len(sentence.text))
    rows = [
        [*(_TABBED if "\t" in line[0].strip() else _SPACED).finditer(source.text, *line.span())]
        for line in lines
    ]
    stated = re.match(r"#\s*global\.columns\s*=(.*)", source.text)
    if stated and "FORM" in stated[1].split():
        return stated[1].split().index("FORM"), rows
    for column in range(min(3, min(map(len, rows), default=0) - 1)):  # the words follow their numbers
        numbers = [_ID.fullmatch(cells[column][0]) for cells in rows]
        whole = [int(number[1]) for number in numbers if number and not number[2]]
        if all(numbers) and whole[:1] in ([0], [1]) and len(set(whole)) > len(whole) // 2:
            return column + 1, rows
    return int(all(len(cells) > 2 and _ID.fullmatch(cells[0][0]) for cells in rows)), rows


def _forms(source: FlatText, sentence: Sentence) -> tuple[list[Span], list[Span]] | None:
    """The tokens as they are written, and the words within those that are several."""
    form, rows = token_rows(source, sentence)
    if any(len(cells) < max(2, form + 1) for cells in rows):
        return None
    tokens: list[Span] = []
    words: list[Span] = []
    covered = -1
    for cells in rows:
        span = source.span(*cells[form].span(), lambda new: new or "_")
        number = _ID.fullmatch(cells[form - 1][0]) if form else None
        if number and (number[2] == "." or int(number[1]) <= covered):
            words += span, SPACE
        else:
            covered = int(number[3]) if number and number[2] else covered
            tokens += [span] if "SpaceAfter=No" in cells[-1][0] else [span, SPACE]
    return tokens, words
