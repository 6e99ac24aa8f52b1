"""Word: a row for each paragraph, in tables and text boxes too. Its number stands for its line."""

from collections.abc import Iterator
from functools import partial

from unigraphy.formats.batches import Options
from unigraphy.formats.markup import Markup, numbered
from unigraphy.formats.packages import Package
from unigraphy.formats.passages import LINE_BREAK, SPACE, Document, Span
from unigraphy.formats.trees import Element, put_keeping_spaces, tag_of
from unigraphy.storage import Location

SIGNS = {"br": LINE_BREAK, "cr": LINE_BREAK, "tab": SPACE, "ptab": SPACE, "noBreakHyphen": Span("-")}
DINGBATS = ("symbol", "wingdings", "webdings")
SYMBOL_FONTS = 0xF000  # Word adds this to the code of a letter that was inserted from such a font


def parse(file: Location, options: Options) -> Iterator[Document]:
    package = Package(file, options, "a Word document")
    main = package.main_part()
    root = package.xml(main, is_edited=True).root
    if tag_of(root) != "document":
        raise package.damaged
    styles = [style for name in package.related(main, "styles").values() for style in package.xml(name).root]
    markup = Word(file, options, styles)
    markup.walk(root)
    yield Document(numbered(markup.passages()), package.content)


class Word(Markup):
    blocks = frozenset({"p"})
    skipped = frozenset({"del", "moveFrom", "Fallback", "pPr", "rPr", "rt", "tcPr", "sdtPr", "oMath"})
    floating = frozenset({"txbxContent"})
    table, table_rows, table_cells = "tbl", ("tr",), ("tc",)

    def __init__(self, file: Location, options: Options, styles: list[Element]) -> None:
        super().__init__(file, options)
        self._styles = {_value(style, "styleId"): style for style in styles if tag_of(style) == "style"}

    def is_skipped(self, element: Element, tag: str) -> bool:
        if tag in ("r", "p"):
            return self._property(element, "vanish") not in (None, "0", "false", "off")
        if tag == "sdt":  # a table of contents, or the grey prompt of an empty field
            galleries = element.iterfind("{*}sdtPr/{*}docPartObj/{*}docPartGallery")
            is_contents = any(_value(gallery) == "Table of Contents" for gallery in galleries)
            return is_contents or element.find("{*}sdtPr/{*}showingPlcHdr") is not None
        return tag in self.skipped

    def is_raised(self, element: Element, tag: str) -> bool:
        return tag == "r" and self._property(element, "vertAlign") == "superscript"

    def holds_text(self, element: Element, tag: str) -> bool:
        return False

    def opening(self, element: Element, tag: str) -> Span | None:
        if tag == "t":
            return Span(element.text or "", partial(_put, element))
        return _symbol(element) if tag == "sym" else SIGNS.get(tag)

    def _property(self, element: Element, name: str) -> str | None:
        """A run's or paragraph's formatting, set on itself or by its style."""
        if not len(element) or tag_of(element[0]) not in ("rPr", "pPr"):
            return None
        style = None
        for setting in element[0]:
            if (tag := tag_of(setting)) == name:
                return _value(setting) or "on"
            if tag in ("rStyle", "pStyle"):
                style = self._styles.get(_value(setting))
        inherited = None if style is None else style.find(f"{{*}}rPr/{{*}}{name}")
        return None if inherited is None else _value(inherited) or "on"


def _value(element: Element, name: str = "val") -> str:
    return element.get(element.tag[: element.tag.find("}") + 1] + name, "")


def _symbol(element: Element) -> Span:
    """A letter from the Insert Symbol dialog."""
    try:
        code = int(_value(element, "char"), 16)
        letter = chr(code - SYMBOL_FONTS if code >> 8 == SYMBOL_FONTS >> 8 else code)
    except ValueError, OverflowError:
        return SPACE
    is_ornament = _value(element, "font").casefold().startswith(DINGBATS) or not letter.isprintable()
    return SPACE if is_ornament else Span(letter, partial(_put, element))


def _put(element: Element, text: str) -> None:
    if tag_of(element) == "sym":
        element.tag = element.tag.removesuffix("sym") + "t"
        element.attrib.clear()
    put_keeping_spaces(element, text)
