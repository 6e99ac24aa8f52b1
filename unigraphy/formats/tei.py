"""TEI: a row for each paragraph, verse line, heading or utterance, as the source writes it."""

from collections.abc import Iterator

from unigraphy.formats.batches import Options
from unigraphy.formats.hyphens import BROKEN_IN_MANUSCRIPT
from unigraphy.formats.markup import Markup
from unigraphy.formats.passages import JOINED, LINE_BREAK, SPACE, Cells, Document, Span
from unigraphy.formats.trees import Element, XmlFile, tag_of
from unigraphy.storage import Location

NOT_CHOSEN = {"reg", "corr", "abbr", "am"}
WORDS = {"w", "pc"}


def parse(file: Location, options: Options) -> Iterator[Document]:
    xml = XmlFile.read(file, options, "TEI", "tei", "tei.2", "teicorpus")
    markup = Tei(file, options)
    markup.walk(xml.root)
    yield Document(markup.passages(), xml.content)


class Tei(Markup):
    blocks = frozenset(
        {"p", "ab", "l", "lg", "head", "u", "s", "item", "cell", "div", "text", "speaker", "label", "sp"}
        | {"div1", "div2", "div3", "entry", "form", "def", "cit", "annotationBlock", "stage", "titlePart"}
        | {"opener", "closer", "signed", "dateline", "salute", "byline", "trailer"}
    )
    skipped = frozenset(
        {"teiHeader", "note", "fw", "del", "figDesc", "desc", "rdg", "rdgGrp", "facsimile", "standOff"}
        | {"timeline", "spanGrp", "interpGrp", "gramGrp", "index", "metamark", "wit", "witDetail", "surplus"}
    )
    table, table_rows, table_cells = "table", ("row",), ("cell",)
    hyphens = BROKEN_IN_MANUSCRIPT

    def is_skipped(self, element: Element, tag: str) -> bool:
        if tag in NOT_CHOSEN:
            return tag_of(element.getparent()) == "choice"
        return tag in self.skipped or (tag == "ref" and "note" in element.get("type", "").casefold())

    def holds_text(self, element: Element, tag: str) -> bool:
        return tag not in ("choice", "subst", "app")

    def is_raised(self, element: Element, tag: str) -> bool:
        return tag == "hi" and "sup" in element.get("rend", "") + element.get("rendition", "")

    def opening(self, element: Element, tag: str) -> Span | None:
        if tag in ("lb", "pb", "cb"):
            return JOINED if element.get("break") == "no" or element.get("type") == "inWord" else LINE_BREAK
        if tag in WORDS and element.get("join") in ("left", "both"):
            return JOINED
        return SPACE if tag in ("w", "space", "pause", "gap") else None

    def closing(self, element: Element, tag: str) -> Span | None:
        return JOINED if tag in WORDS and element.get("join") in ("right", "both") else None

    def cells(self, element: Element) -> Cells:
        speaker = element.get("who", "").replace("#", "")
        return super().cells(element) | ({"speaker": speaker} if speaker else {})
