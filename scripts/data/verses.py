"""The Nahuatl Bibles as tables of verses, from their unpacked EPUB editions.

The repository's JSON files are not used, because they lack many verses and cut others short.
"""

from collections.abc import Iterator
from pathlib import Path

from lxml import html
from tables import format_tsv

EDITIONS = ("azzNT", "nchBl", "ncjNT", "nclNT", "nguNT", "nheBl", "nhgNT", "nhiNT", "nhwBl", "nhyNT", "nplNT")
HELD_OUT = ("ACT", "ROM")
HEADER = ("key", "variety", "text")
# These classes mark titles, headings, cross-references, chapter numbers and footnotes.
NOT_VERSE_TEXT = ("mt", "mt2", "s", "r", "psalmlabel", "noteref", "footnote")


def read_book(file: Path) -> dict[str, str]:
    """Map keys such as ACT.1.1 to verses. Merged verses have one key, such as ACT.1.1-2."""
    page = html.parse(file).getroot()
    for class_name in NOT_VERSE_TEXT:
        for element in page.find_class(class_name):
            element.drop_tree()
    verses: dict[str, str] = {}
    key = None
    for node in page.xpath("//span[@class='verse'] | //text()[not(parent::span[@class='verse'])]"):
        if not isinstance(node, str):
            # A verse number's id is two characters for the book, the chapter, "_" and the verse.
            chapter = node.get("id")[2:].partition("_")[0]
            key = f"{file.stem}.{chapter}.{node.text_content().strip()}"
            verses[key] = ""
        elif key:
            verses[key] += node
    return {key: " ".join(text.split()) for key, text in verses.items() if text.strip()}


def verse_rows(edition: Path, held_out: bool) -> Iterator[tuple[str, str, str]]:
    """Yield the verses of the held-out books, or those of all the other books."""
    variety = edition.name[:3]
    for file in sorted(edition.glob("OEBPS/???.xhtml")):
        if (file.stem in HELD_OUT) == held_out:
            yield from ((key, variety, text) for key, text in read_book(file).items())


def bible(edition: Path) -> bytes:
    return format_tsv(HEADER, verse_rows(edition, held_out=False))


def benchmark(*editions: Path) -> bytes:
    return format_tsv(HEADER, (row for edition in editions for row in verse_rows(edition, held_out=True)))
