"""USX scripture: the rows that the same book gives as USFM."""

from collections.abc import Iterator

from unigraphy.formats.batches import Options
from unigraphy.formats.passages import SPACE, Document
from unigraphy.formats.trees import Element, XmlFile, tag_of, tail_span, text_span
from unigraphy.formats.verses import NOTES, Verses
from unigraphy.storage import Location


def parse(file: Location, options: Options) -> Iterator[Document]:
    xml, verses = XmlFile.read(file, options, "USX", "usx"), Verses()
    _walk(xml.root, verses)
    yield Document(verses.passages, xml.content)


def _walk(element: Element, verses: Verses) -> None:
    tag = tag_of(element)
    if not tag or tag in ("note", "figure") or element.get("style") in NOTES:
        return
    if tag == "book":
        verses.book = element.get("code", "")
        verses.chapter("")
    elif tag == "chapter" and element.get("number"):
        verses.chapter(element.get("number"))
    elif tag == "verse" and element.get("number"):
        verses.verse(element.get("number"), element.sourceline)
    elif tag in ("para", "cell"):
        verses.paragraph(element.get("style", ""), element.sourceline)
    elif tag == "optbreak":
        verses.add(SPACE)
    verses.add(text_span(element))
    for child in element:
        _walk(child, verses)
        verses.add(tail_span(child))
