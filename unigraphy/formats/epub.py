"""EPUB: the paragraphs of its pages, in reading order. A paragraph's number stands for its line."""

import posixpath
from collections.abc import Iterator
from urllib.parse import unquote

from unigraphy.errors import UserError
from unigraphy.formats.batches import Options
from unigraphy.formats.html import Html, Page
from unigraphy.formats.markup import numbered
from unigraphy.formats.packages import Package
from unigraphy.formats.passages import Document
from unigraphy.storage import Location

ENCRYPTION = "META-INF/encryption.xml"


def parse(file: Location, options: Options) -> Iterator[Document]:
    package, markup = Package(file, options, "an EPUB book"), Html(file, options)
    locked = package.xml(ENCRYPTION).root.iter("{*}CipherReference") if ENCRYPTION in package.names else []
    pages = _spine(package)
    if {unquote(part.get("URI", "")) for part in locked} & {*pages}:
        raise UserError(f"{file} is locked against copying (DRM), so its text cannot be read.")
    for name in pages:
        page = Page(package.part(name), file / name, options)
        package.edited[name] = page.content
        markup.walk(page.root)
    yield Document(numbered(markup.passages()), package.content)


def _spine(package: Package) -> list[str]:
    """The pages in reading order, without the table of contents."""
    for listed in package.xml("META-INF/container.xml").root.iter("{*}rootfile"):
        book = package.xml(name := listed.get("full-path", "")).root
        pages = {
            item.get("id"): posixpath.normpath(posixpath.join(name, "..", unquote(item.get("href", ""))))
            for item in book.iter("{*}item")
            if "html" in item.get("media-type", "") and "nav" not in item.get("properties", "").split()
        }
        order = (pages.get(entry.get("idref")) for entry in book.iter("{*}itemref"))
        return list(dict.fromkeys(filter(None, order)))
    raise package.damaged
