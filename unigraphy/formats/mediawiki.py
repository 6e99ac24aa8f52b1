"""MediaWiki dumps: a row for each paragraph, heading or list item of an article. They stream."""

import re
from collections.abc import Iterator
from html import unescape

import mwparserfromhell
from lxml import etree
from mwparserfromhell import nodes

from unigraphy.formats.batches import Options
from unigraphy.formats.decoding import open_bytes, text_blocks
from unigraphy.formats.passages import Document, Passage, Span
from unigraphy.formats.trees import SAFELY, not_xml
from unigraphy.storage import Location

NOT_TEXT = {"ref", "references", "table", "gallery", "math", "timeline", "imagemap", "score", "sup", "style"}
NOT_TEXT |= {"syntaxhighlight", "source", "includeonly", "categorytree", "inputbox", "mapframe"}
# Notes and bold type are taken out first, since one that is left open makes the parser give up its paragraph.
_NOTES_AND_STYLES = re.compile(
    r"<ref\b[^<>]*/>|<ref\b[^<>]*>(?:[^<]++|<(?!/?ref\b))*+</ref>|'{2,}|__[A-Z]+__"
)
_LEFT_OVER = re.compile(r"\{\{|\}\}|\[\[|\]\]|^\s*(\{\||[|!])")
_EMPTY_BRACKETS = re.compile(r"\([ ,;:]*\)")


def parse(file: Location, options: Options) -> Iterator[Document]:
    parser = etree.XMLPullParser(tag="{*}page", encoding="utf-8", **SAFELY)
    with open_bytes(file) as stream:
        try:
            for block in text_blocks(stream, file, options.encoding, options.keeps_damaged):
                parser.feed(block.encode())
                for _, page in parser.read_events():
                    yield Document(list(_article(page)))
                    page.clear()
                    del page.getparent()[: page.getparent().index(page)]
            parser.close()
        except etree.XMLSyntaxError as error:
            raise not_xml(file, error) from None


def _article(page: etree._Element) -> Iterator[Passage]:
    """Its newest revision. Talk pages, templates, categories and redirects are no articles."""
    revisions = page.findall("{*}revision/{*}text")
    if page.findtext("{*}ns", "0").strip() != "0" or page.find("{*}redirect") is not None or not revisions:
        return
    code = mwparserfromhell.parse(_NOTES_AND_STYLES.sub("", revisions[-1].text or ""), skip_style_tags=True)
    for line in _EMPTY_BRACKETS.sub("", _plain(code)).split("\n"):
        if any(map(str.isalpha, line)) and not line.upper().startswith("REDIREC"):
            fault = "its wiki markup is broken" if _LEFT_OVER.search(line) else None
            yield Passage(page.sourceline, [Span(line)], {"title": page.findtext("{*}title")}, fault=fault)


def _plain(code: mwparserfromhell.wikicode.Wikicode | None) -> str:
    return "".join(map(_node, code.nodes)) if code else ""


def _node(node: nodes.Node) -> str:
    """Templates and comments give nothing."""
    if isinstance(node, nodes.Text | nodes.HTMLEntity):
        return unescape(str(node))
    if isinstance(node, nodes.Wikilink):  # a prefix marks a picture, a category or another wiki
        is_apart = re.match(r"[^:]{1,30}:(?! )", str(node.title)) and (
            not node.text or "." in node.title or "|" in node.text
        )
        return "" if is_apart else _plain(node.text or node.title)
    if isinstance(node, nodes.Heading | nodes.ExternalLink):
        return _plain(node.title)
    if isinstance(node, nodes.Tag) and (tag := str(node.tag).casefold()) not in NOT_TEXT:
        return " " if tag in ("br", "dd") else _plain(node.contents)
    return ""
