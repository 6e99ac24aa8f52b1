"""LIFT dictionaries, from FLEx or WeSay: a row for each headword and each example, with its meaning."""

from collections import Counter
from collections.abc import Iterable, Iterator

from unigraphy.formats.batches import Options
from unigraphy.formats.languages import choose_language, choose_translation
from unigraphy.formats.passages import Document, Passage
from unigraphy.formats.trees import Element, XmlFile, spans_within, text_within
from unigraphy.storage import Location

NOT_TEXT = ("annotation", "trait")
GLOSSES, DEFINITIONS, TRANSLATIONS = ".//gloss", ".//definition/form", ".//translation/form"


def parse(file: Location, options: Options) -> Iterator[Document]:
    xml = XmlFile.read(file, options, "a LIFT dictionary", "lift")
    entries = [entry for entry in xml.root.iterfind("entry") if not entry.get("dateDeleted")]
    written = _languages(form for entry in entries for form in entry.iterfind("lexical-unit/form"))
    language = choose_language(written, options.tier, options.languages, file)
    meanings = _languages(
        form
        for sense in xml.root.iterfind("entry/sense")
        for path in (GLOSSES, DEFINITIONS, TRANSLATIONS)
        for form in sense.iterfind(path)
        if form.get("lang") != language
    )
    translation = choose_translation(meanings, options.translation, file)
    yield Document((one for entry in entries for one in _entry(entry, language, translation)), xml.content)


def _languages(forms: Iterable[Element]) -> Counter[str]:
    return Counter(form.get("lang", "") for form in forms if text_within(form, NOT_TEXT))


def _forms(element: Element, path: str, language: str | None) -> list[Element]:
    return [form for form in element.iterfind(path) if form.get("lang", "") == language]


def _said(elements: Iterable[Element], path: str, language: str | None) -> list[str]:
    return [
        text
        for one in elements
        for form in _forms(one, path, language)
        if (text := text_within(form, NOT_TEXT))
    ]


def _entry(entry: Element, language: str, translation: str | None) -> Iterator[Passage]:
    def passage(form: Element, meanings: list[str], is_row: bool = True) -> Passage:
        cells: dict[str, str | None] = {"translation": "; ".join(dict.fromkeys(meanings))}
        return Passage(form.sourceline, spans_within(form, NOT_TEXT), cells, is_row)

    meanings = [
        meaning
        for sense in entry.iterfind("sense")
        for meaning in _said([sense], GLOSSES, translation) or _said([sense], DEFINITIONS, translation)
    ]
    # The citation form is the word as it is said, where the lexical unit is a bare stem.
    forms = [*_forms(entry, "citation/form", language), *_forms(entry, "lexical-unit/form", language)]
    forms = [form for form in forms if text_within(form, NOT_TEXT)]
    yield from (passage(form, meanings, is_row=not at) for at, form in enumerate(forms))
    if not forms:  # it is written only in another of the dictionary's alphabets
        yield from (passage(form, meanings) for form in entry.findall("lexical-unit/form")[:1])
    for example in entry.iter("example"):
        for form in _forms(example, "form", language):
            yield passage(form, _said([example], TRANSLATIONS, translation))
