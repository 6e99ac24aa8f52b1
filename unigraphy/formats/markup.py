"""Prose in a tree of elements: what HTML, TEI, Word and ODT share."""

import re
from collections import Counter
from collections.abc import Collection

from unigraphy.errors import UserError
from unigraphy.formats.batches import LANGUAGE, Options
from unigraphy.formats.columns import as_header, as_obvious_header, roles_of
from unigraphy.formats.hyphens import BROKEN_WORD
from unigraphy.formats.languages import find_named, language_of_tag, no_such_translation
from unigraphy.formats.passages import SPACE, Cells, Passage, Span, without_note_marks
from unigraphy.formats.trees import XML_LANG, Element, tag_of, tail_span, text_span


class Markup:
    """Walks a tree, and gives a passage for each block. A subclass says what its elements mean."""

    blocks: Collection[str] = ()
    """The tags that begin and end a passage."""
    skipped: Collection[str] = ()
    floating: Collection[str] = ()
    """Text boxes, which may be anchored in the middle of a sentence. They are read after it."""
    table = "table"
    table_rows: Collection[str] = ("tr",)
    table_cells: Collection[str] = ("td", "th")
    hyphens: re.Pattern[str] = BROKEN_WORD

    def __init__(self, file: object, options: Options) -> None:
        self._file, self._options = file, options
        self._found: list[Passage] = []
        self._spans: list[Span] = []
        self._floats: list[Element] = []
        self._line = 1
        self._has_translations = False

    def is_skipped(self, element: Element, tag: str) -> bool:
        return tag in self.skipped

    def opening(self, element: Element, tag: str) -> Span | None:
        """What an element such as a line break stands for, before its own text."""
        return None

    def closing(self, element: Element, tag: str) -> Span | None:
        return None

    def holds_text(self, element: Element, tag: str) -> bool:
        """False where what stands between the children is only the file's layout."""
        return True

    def is_raised(self, element: Element, tag: str) -> bool:
        return False

    def cells(self, element: Element) -> Cells:
        """The columns that a block gives to the passages within it."""
        language = element.get(XML_LANG) or element.get("lang")
        return {LANGUAGE: language_of_tag(language)} if language else {}

    def walk(self, root: Element) -> list[Passage]:
        """The passages below an element. Its own language is not taken, since whole pages misstate it."""
        start = len(self._found)
        self._end({})
        self._content(root, tag_of(root), {}, False)
        self._end({})
        return self._found[start:]

    def passages(self) -> list[Passage]:
        """All that were walked. Those in the language that `translation` names go to the others, in order."""
        wanted = self._options.translation
        if not wanted or self._has_translations:
            return self._found
        languages = Counter(filter(None, (passage.cells.get(LANGUAGE) for passage in self._found)))
        if not (chosen := find_named(wanted, languages)):
            raise no_such_translation(self._file, wanted, languages)
        translations = [passage for passage in self._found if passage.cells.get(LANGUAGE) in chosen]
        texts = [passage for passage in self._found if passage.cells.get(LANGUAGE) not in chosen]
        marked = [passage for passage in texts if LANGUAGE in passage.cells] or texts
        if len(marked) != len(translations):
            raise UserError(
                f"{self._file} has {len(translations)} paragraphs in '{wanted}' and {len(marked)} others, "
                "so they cannot be paired in order."
            )
        for passage, translation in zip(marked, translations, strict=True):
            passage.cells["translation"] = translation.text()
        return texts

    def _element(self, element: Element, cells: Cells, is_raised: bool) -> None:
        tag = tag_of(element)
        if not tag or self.is_skipped(element, tag):
            return
        if tag in self.floating:
            self._floats.append(element)
        elif tag in self.blocks or tag == self.table:
            self._end(cells)
            self._line, cells = element.sourceline or self._line, cells | self.cells(element)
            if tag != self.table or not self._bilingual_table(element):
                self._content(element, tag, cells, False)
            self._end(cells)
        else:
            self._content(element, tag, cells, is_raised or self.is_raised(element, tag))

    def _content(self, element: Element, tag: str, cells: Cells, is_raised: bool) -> None:
        if opening := self.opening(element, tag):
            self._spans.append(opening._replace(is_raised=True) if is_raised else opening)
        holds_text = self.holds_text(element, tag)
        if holds_text and element.text:
            self._spans.append(text_span(element, is_raised))
        for child in element:
            self._element(child, cells, is_raised)
            if holds_text and child.tail:
                self._spans.append(tail_span(child, is_raised))
        if closing := self.closing(element, tag):
            self._spans.append(closing)

    def _end(self, cells: Cells) -> None:
        spans, floats, self._spans, self._floats = self._spans, self._floats, [], []
        spans = without_note_marks(spans)
        if any(span.text.strip() for span in spans):
            self._found.append(Passage(self._line, spans, dict(cells), hyphens=self.hyphens))
        for element in floats:
            self.walk(element)

    def _bilingual_table(self, table: Element) -> bool:
        """If its header names the text's column, each row becomes a passage with its translation."""
        rows = [
            cells
            for row in (*table, *(row for group in table for row in group))
            if tag_of(row) in self.table_rows
            and (cells := [cell for cell in row if tag_of(cell) in self.table_cells])
        ]
        rows.sort(key=lambda cells: cells[0].sourceline or 0)
        start = next((at for at, cells in enumerate(rows) if len(cells) > 1), None)
        if start is None or any(next(cell.iter(table.tag), None) is not None for cell in rows[start]):
            return False
        header = [self._cell(cell).text() for cell in rows[start]]
        names = as_header(header, self._options, str(self._file)) or as_obvious_header(header, self._options)
        if "text" not in (roles := roles_of(names or [], self._options)) or "translation" not in roles:
            return False
        self._has_translations = True
        for cells in rows[:start] + rows[start + 1 :]:
            found = [self._cell(cell) for cell in cells]
            if len(found) != len(header):  # a title, or merged cells
                self._found += found
                continue
            by_name = dict(zip(names or [], found, strict=True))
            passage = by_name[roles["text"]]
            passage.cells = {role: by_name[name].text() for role, name in roles.items() if role != "text"}
            passage.cells |= {
                name: cell.text() for name, cell in by_name.items() if name not in roles.values()
            }
            self._found.append(passage)
        return True

    def _cell(self, cell: Element) -> Passage:
        """All of a cell's paragraphs as one."""
        inner = self.walk(cell)
        del self._found[len(self._found) - len(inner) :]
        spans = [span for passage in inner for span in (*passage.spans, SPACE)]
        return Passage(cell.sourceline or self._line, spans, hyphens=self.hyphens)


def numbered(passages: list[Passage]) -> list[Passage]:
    """Where a file has no lines to speak of, a passage's number stands for its line."""
    for number, passage in enumerate(passages, 1):
        passage.line = number
    return passages
