"""Telling a file's format by its content, where its ending does not."""

import re

from unigraphy.errors import UserError
from unigraphy.formats.decoding import open_bytes
from unigraphy.formats.registry import FORMATS, MEDIA, SAVE_AS, SHARED_ENDINGS, ending_of, format_name
from unigraphy.storage import Location

HEAD_BYTES = 8192

_ROOTS = {root: name for name, format in FORMATS.items() for root in format.roots}
_PROLOG = r"(?:<\?.*?\?>\s*|<!--.*?-->\s*|<!DOCTYPE\s(?:[^\[>]|\[.*?\])*+>\s*)*+"
_ROOT = re.compile(rf"({_PROLOG})<(?:[\w.-]+:)?([\w.-]+)(\s+[\w:-]+\s*=|[\s/>])", re.DOTALL | re.IGNORECASE)
_OTHER_MARKUP = {
    "LaTeX": r"(%.*\n\s*)*\\(documentclass|begin|input|section|chapter)\b",
    "Toolbox settings": r"\\\+\w",
    "CHAT": r"(@.*\n)*@(UTF8|Begin)\s",
    "SubStation subtitles": r"\[Script Info\]",
    "a gettext catalogue": r'(#.*\n)*msgid "',
    "PostScript": "%!PS",
}


class UnknownMarkup(UserError):
    """Read as prose, it would fill a corpus with tags."""


def detect(file: Location) -> str:
    """The name of the file's format."""
    ending, named = ending_of(file), format_name(file)
    if named and ending not in SHARED_ENDINGS:
        return named
    with open_bytes(file) as stream:
        found = sniff(stream.read(HEAD_BYTES), file)
    if not found and ending in SAVE_AS:
        raise UserError(f"{file} is in a format that unigraphy does not read. Save it as .{SAVE_AS[ending]}.")
    return found or named or "text"


def is_readable(file: Location) -> bool:
    """Whether a file in a folder has a known ending or a known content."""
    named = format_name(file)
    if file.name.lower().endswith(MEDIA) or (named and ending_of(file) != "xml"):
        return bool(named)
    try:
        return detect(file) != "text"
    except UnknownMarkup:
        return False
    except UserError:
        return bool(named)


def sniff(head: bytes, name: object) -> str | None:
    """The format of a file that begins so, or None for plain text."""
    # Only ASCII matters here, and UTF-16 and UTF-32 write that with zeros between.
    text = head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n").decode("latin-1")
    text = re.sub("\r\n?", "\n", text)
    if root := _ROOT.match(text):
        prolog, tag, after = root.groups()
        is_markup = prolog or after.endswith("=") or f"</{tag}>" in text
        known = _ROOTS.get(tag.lower())
        if known == "flex" and "<interlinear-text" not in text:
            known = None
        if known and (is_markup or len(tag) > 2):
            return known
        if is_markup:
            raise UnknownMarkup(f"{name} is XML of a kind that unigraphy does not read: its root is <{tag}>.")
    for kind, start in _OTHER_MARKUP.items():
        if re.match(start, text):
            raise UnknownMarkup(f"{name} is {kind}, which unigraphy does not read. Save its text alone.")
    starts = ((kind, format.start) for kind, format in FORMATS.items() if format.start)
    return next((kind for kind, start in starts if re.match(start, text, re.MULTILINE)), None)
