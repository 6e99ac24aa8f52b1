"""XML files: parsing them safely, and saving them as they came."""

import re
from functools import cache, partial
from typing import Any

from lxml import etree

from unigraphy.errors import UserError
from unigraphy.formats.batches import Options
from unigraphy.formats.decoding import DAMAGED, decode, read_bytes
from unigraphy.formats.limits import MAX_MARKUP
from unigraphy.formats.passages import Span
from unigraphy.storage import Location

Element = Any

XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
SAFELY = {"resolve_entities": "internal", "no_network": True}
_DECLARATION = re.compile(r"\s*<\?xml\s[^>]*>\s*")
_NOT_XML = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|&#(?:x0*1?[0-8bcef]|x0*1[9ad]|0*[0-8]);", re.I
)


class XmlFile:
    def __init__(self, content: bytes, name: object, options: Options) -> None:
        self._decoded = decode(content, name, options.encoding, options.keeps_damaged, is_markup=True)
        text = self._decoded.text
        self._declaration = found[0] if (found := _DECLARATION.match(text)) else ""
        body = "\n" * self._declaration.count("\n") + text[len(self._declaration) :]
        if options.keeps_damaged:  # a control character costs its row, and not the file
            body = _NOT_XML.sub(lambda sign: " " if sign[0].isspace() else DAMAGED, body)
        try:
            self.root = etree.fromstring(body.encode(), etree.XMLParser(**SAFELY))
        except etree.XMLSyntaxError as error:
            raise not_xml(name, error) from None

    @classmethod
    def read(cls, file: Location, options: Options, kind: str, *roots: str) -> XmlFile:
        found = cls(read_bytes(file, MAX_MARKUP), file, options)
        if tag_of(found.root).lower() not in roots:
            raise UserError(f"{file} cannot be read as {kind}: its root element is <{tag_of(found.root)}>.")
        return found

    def content(self) -> bytes:
        text = self._declaration + etree.tostring(self.root.getroottree(), encoding="unicode")
        return self._decoded.encode(text + "\n" * self._decoded.text.endswith("\n"), "xmlcharrefreplace")


def not_xml(name: object, error: etree.XMLSyntaxError) -> UserError:
    fault = re.sub(r",? line \d+, column \d+$|, (use|try|see) (XML_PARSE|xml).*", "", error.msg or "").strip()
    return UserError(f"{name}, line {error.lineno} cannot be read as XML: {fault}.")


def tag_of(element: Element) -> str:
    """An element's tag without its namespace. A comment has no tag."""
    return _local(element.tag) if element is not None else ""


@cache
def _local(tag: object) -> str:
    return tag.rpartition("}")[2] if isinstance(tag, str) else ""


def text_span(element: Element, is_raised: bool = False) -> Span:
    return Span(element.text or "", partial(setattr, element, "text"), is_raised)


def tail_span(element: Element, is_raised: bool = False) -> Span:
    return Span(element.tail or "", partial(setattr, element, "tail"), is_raised)


def put_keeping_spaces(element: Element, text: str) -> None:
    """Office drops the spaces around an element's text, unless it is told not to."""
    element.text = text
    if text != text.strip():
        element.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")


def spans_within(element: Element, skipped: tuple[str, ...] = ()) -> list[Span]:
    """All of an element's text, but for that of the `skipped` tags."""
    spans = [text_span(element)]
    for child in element:
        if tag_of(child) and tag_of(child) not in skipped:
            spans += spans_within(child, skipped)
        spans.append(tail_span(child))
    return spans


def text_within(element: Element, skipped: tuple[str, ...] = ()) -> str:
    return " ".join("".join(span.text for span in spans_within(element, skipped)).split())
