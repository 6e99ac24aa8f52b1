"""HTML: a row for each paragraph, heading, list item or cell."""

import re
from collections.abc import Iterator
from functools import lru_cache, partial
from html import escape, unescape

from lxml import etree

from unigraphy.errors import UserError
from unigraphy.formats.batches import Options
from unigraphy.formats.decoding import decode, read_bytes
from unigraphy.formats.flat import FlatText
from unigraphy.formats.limits import MAX_MARKUP
from unigraphy.formats.markup import Markup
from unigraphy.formats.passages import LINE_BREAK, Document, Span
from unigraphy.formats.trees import Element
from unigraphy.storage import Location

# Words of a class, id, role or epub:type. Pages have no other way to say what is not their text.
_APPARATUS = re.compile(
    r"(foot|end|rear|side|margin)notes?|note(ref|mark|backref|caller)|fn(ref)?|caller|xref|crossref|reflist"
    r"|t?nav(bar|box|igation)?|(sub)?menu|toolbar|breadcrumbs?|footer|sidebar|toc|pagination|editsection"
    r"|pagenum|pagebreak|linenum|lnum|versenum|chapternum|contentinfo|banner|cookies?|popup|tooltip|hidden"
)
_NUMBERS = {"v", "verse", "vn", "c-drop", "psalmlabel", "chapterlabel", "reference"}
_HIDING = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|mso-hide\s*:\s*all", re.I)
_RAISING = re.compile(r"vertical-align\s*:\s*super", re.I)
_NOTE_CALL = re.compile(r"\s*[\[(]?(\d{1,4}|[*†‡§¶↩↑]+\ufe0e?)[\])]?\s*")
_MARKUP = re.compile(
    r"<!--.*?(?:-->|\Z)|<(script|style|title|textarea|xmp|iframe|noembed|noframes)\b(?![^>]*/>).*?(?:</\1\s*>|\Z)"
    r"""|<[!?][^>]*+>?|</?[a-z](?:=\s*"[^"]*+"|=\s*'[^']*+'|[^>])*+>?""",
    re.I | re.S,
)
_MARKER = "unigraphy "


def parse(file: Location, options: Options) -> Iterator[Document]:
    markup = Html(file, options)
    page = Page(read_bytes(file, MAX_MARKUP), file, options)
    markup.walk(page.root)
    yield Document(markup.passages(), page.content)


class Page:
    """A parsed page. The parser mends the markup, so changes are put into the source and not the tree's."""

    def __init__(self, content: bytes, file: Location, options: Options) -> None:
        self._source = FlatText(
            file, decode(content, file, options.encoding, options.keeps_damaged, is_markup=True)
        )
        text = self._marked() if options.is_edited else self._source.text
        parser = etree.HTMLParser(encoding="utf-8")
        root = etree.fromstring(text.encode() or b" ", parser)
        for fault in parser.error_log.filter_from_fatals():  # it stops there, and the rest would be lost
            raise UserError(f"{file}, line {fault.line} cannot be read as HTML: {fault.message.strip()}.")
        self.root = etree.Element("html") if root is None else root
        markers = (note for note in self.root.iter(etree.Comment) if (note.text or "").startswith(_MARKER))
        self._as_read = {marker: marker.tail for marker in markers}

    def _marked(self) -> str:
        """With a comment before each stretch of text, which says where in the source that stands."""
        text, pieces, start, has_text = self._source.text, [], 0, False
        for end, after in [*(tag.span() for tag in _MARKUP.finditer(text)), (len(text), len(text))]:
            if end > start and (text[start:end].strip() or has_text):
                # A comment does not open the body, as the page's first text does.
                pieces.append(f"{'' if has_text else '<wbr></wbr>'}<!--{_MARKER}{start} {end}-->")
                has_text = True
            pieces.append(text[start:after])
            start = after
        return "".join(pieces)

    def content(self) -> bytes:
        for marker, old in self._as_read.items():
            if marker.tail != old:
                start, end = map(int, marker.text.removeprefix(_MARKER).split())
                self._source.put(
                    start, end, partial(_as_written, self._source.text[start:end]), marker.tail or ""
                )
        return self._source.content("xmlcharrefreplace")


def _as_written(source: str, text: str) -> str:
    """Escaped, with the source's own entities for the letters that it wrote so."""
    entities = {unescape(entity): entity for entity in re.findall(r"&#?\w+;", source)}
    return (
        "".join([entities.get(letter) or escape(letter, quote=False) for letter in text])
        if entities
        else escape(text, quote=False)
    )


class Html(Markup):
    blocks = frozenset(
        {
            "p",
            "li",
            "dt",
            "dd",
            "td",
            "th",
            "pre",
            "blockquote",
            "caption",
            "figcaption",
            "address",
            "summary",
        }
        | {"h1", "h2", "h3", "h4", "h5", "h6", "article", "section", "header", "main", "div", "hr", "center"}
    )
    skipped = frozenset(
        {"head", "title", "script", "style", "template", "noscript", "svg", "math", "select", "button"}
        | {"nav", "menu", "footer", "rt", "rp", "del", "textarea", "iframe", "audio", "video", "dialog"}
    )
    floating = frozenset({"aside"})

    def is_skipped(self, element: Element, tag: str) -> bool:
        if tag in self.skipped:
            return True
        if tag in ("a", "sup") and _calls_a_note(element, tag):
            return True
        if tag in ("ul", "ol") and _is_menu(element):
            return True
        if not (values := element.attrib) or tag == "body":
            return False
        if "hidden" in values or _HIDING.search(values.get("style", "")):
            return True
        names = " ".join([values.get(name, "") for name in ("class", "role", "epub:type")])
        if _is_apparatus(names) or (tag in self.blocks and _is_apparatus(values.get("id", ""))):
            return element.find(".//main") is None and element.find(".//article") is None
        return not _NUMBERS.isdisjoint(names.split()) and not any(map(str.isalpha, _text(element)[1:]))

    def is_raised(self, element: Element, tag: str) -> bool:
        return tag == "sup" or (tag == "span" and _RAISING.search(element.get("style", "")) is not None)

    def opening(self, element: Element, tag: str) -> Span | None:
        return LINE_BREAK if tag == "br" else None


@lru_cache(4096)
def _is_apparatus(names: str) -> bool:
    """A class such as `has-sidebar` is about a wrapper, which holds the text too."""
    own = [
        name
        for name in names.casefold().split()
        if not re.match("(has|with|no|not|is)[-_]|.*:|overflow", name)
    ]
    return any(_APPARATUS.fullmatch(word) for name in own for word in re.findall("[a-z]+", name))


def _text(element: Element) -> str:
    return etree.tostring(element, method="text", encoding="unicode", with_tail=False).strip()


def _calls_a_note(element: Element, tag: str) -> bool:
    """A raised link, or a link within the page that shows only a mark."""
    if tag == "sup":
        return element.find(".//a") is not None
    return "#" in element.get("href", "") and (
        element.find("sup") is not None or _NOTE_CALL.fullmatch(_text(element)) is not None
    )


def _is_menu(element: Element) -> bool:
    """A list of links and nothing else."""
    linked = sum(sum(map(str.isalpha, _text(link))) for link in element.iterfind(".//a[@href]"))
    return linked > 0 and linked >= sum(map(str.isalpha, _text(element)))
