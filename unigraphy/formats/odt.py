"""OpenDocument text: a row for each paragraph or heading. Its number stands for its line."""

from collections.abc import Iterator

from unigraphy.errors import UserError
from unigraphy.formats.batches import Options
from unigraphy.formats.markup import Markup, numbered
from unigraphy.formats.packages import Package
from unigraphy.formats.passages import LINE_BREAK, SPACE, Document, Span
from unigraphy.formats.trees import Element, tag_of
from unigraphy.storage import Location

SIGNS = {"line-break": LINE_BREAK, "tab": SPACE, "s": SPACE}


def parse(file: Location, options: Options) -> Iterator[Document]:
    package = Package(file, options, "an OpenDocument text")
    manifest = "META-INF/manifest.xml"
    if manifest in package.names and b"encryption-data" in package.part(manifest):
        raise UserError(f"{file} has a password. Save it without one.")
    root = package.xml("content.xml", is_edited=True).root
    if (body := root.find("{*}body/{*}text")) is None:
        raise package.damaged
    sheets = [root, *(package.xml(name).root for name in package.names & {"styles.xml"})]
    markup = OpenDocument(file, options, [style for sheet in sheets for style in sheet.iter("{*}style")])
    markup.walk(body)
    yield Document(numbered(markup.passages()), package.content)


class OpenDocument(Markup):
    blocks = frozenset({"p", "h"})
    skipped = frozenset(
        {"note", "annotation", "tracked-changes", "ruby-text", "hidden-text", "script", "number", "forms"}
        | {"table-of-content", "alphabetical-index", "illustration-index", "table-index", "note-ref"}
        | {"desc", "binary-data", "object", "image"}
    )
    floating = frozenset({"frame", "custom-shape"})
    table, table_rows, table_cells = "table", ("table-row",), ("table-cell",)

    def __init__(self, file: Location, options: Options, styles: list[Element]) -> None:
        super().__init__(file, options)
        settings = {
            _attributes(style).get("name", ""): _attributes(properties)
            for style in styles
            for properties in style.iterfind("{*}text-properties")
        }
        self._hidden = {name for name, values in settings.items() if values.get("display") == "none"}
        self._raised = {
            name
            for name, values in settings.items()
            if not values.get("text-position", "0").startswith(("0", "-", "sub"))
        }

    def is_skipped(self, element: Element, tag: str) -> bool:
        if tag in ("span", "p", "h", "section"):
            values = _attributes(element)
            return values.get("style-name") in self._hidden or values.get("display") == "none"
        return tag in self.skipped or (tag == "title" and tag_of(element.getparent()) in self.floating)

    def is_raised(self, element: Element, tag: str) -> bool:
        return tag == "span" and _attributes(element).get("style-name") in self._raised

    def opening(self, element: Element, tag: str) -> Span | None:
        return SIGNS.get(tag)


def _attributes(element: Element) -> dict[str, str]:
    return {name.rpartition("}")[2]: value for name, value in element.items()}
