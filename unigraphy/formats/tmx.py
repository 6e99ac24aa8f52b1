"""TMX translation memories: a row for each unit, with its translation."""

from collections import Counter
from collections.abc import Iterator

from unigraphy.formats.batches import Options
from unigraphy.formats.languages import choose_language, choose_translation, find_named, language_of_tag
from unigraphy.formats.passages import Document, Passage
from unigraphy.formats.trees import XML_LANG, Element, XmlFile, spans_within, text_within
from unigraphy.storage import Location

CODES = ("bpt", "ept", "ph", "it", "ut")  # they hold the markup of the translated document


def parse(file: Location, options: Options) -> Iterator[Document]:
    xml = XmlFile.read(file, options, "TMX", "tmx")
    units = [_segments(unit) for unit in xml.root.iter("{*}tu")]
    counts = Counter(language for unit in units for language in unit)
    for header in xml.root.iterfind("{*}header[@srclang]"):  # among equals, the source's language wins
        counts.update(dict.fromkeys(find_named(header.get("srclang"), counts), len(units)))
    told = find_named(options.translation, counts) if options.translation else []
    texts = {name: count for name, count in counts.items() if name not in told}
    language = choose_language(texts, options.tier, options.languages, file)
    del counts[language]
    translation = choose_translation(counts, options.translation, file)
    yield Document((_passage(unit, language, translation) for unit in units if unit), xml.content)


def _segments(unit: Element) -> dict[str, Element]:
    """By language, whatever the country."""
    return {
        language_of_tag(variant.get(XML_LANG) or variant.get("lang", "")): segment
        for variant in reversed(unit.findall("{*}tuv"))
        for segment in variant.iterfind("{*}seg")
    }


def _passage(unit: dict[str, Element], language: str, translation: str | None) -> Passage:
    spans = spans_within(unit[language], CODES) if language in unit else []
    translated = text_within(unit[translation], CODES) if translation in unit else None
    return Passage(next(iter(unit.values())).sourceline, spans, {"translation": translated})
