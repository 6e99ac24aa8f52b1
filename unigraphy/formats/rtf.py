"""RTF: a row for each paragraph or cell. Its number stands for its line."""

import re
from collections.abc import Iterator

from striprtf.striprtf import rtf_to_text

from unigraphy.errors import UserError
from unigraphy.formats.batches import Options
from unigraphy.formats.decoding import read_bytes
from unigraphy.formats.limits import MAX_MARKUP
from unigraphy.formats.markup import numbered
from unigraphy.formats.passages import Document, Passage, Span
from unigraphy.storage import Location

_END = r"(?![a-z\d])"
_LINE_BREAK = "\u2028"
# The library knows no formatting, so what formatting takes out of the text is taken out before it reads.
_BEFOREHAND = {
    r"\\\\": r"\\'5c",  # so that every backslash that is left begins a control word
    rf"\\(?:v|deleted)1?{_END}(?:[^\\{{}}]++|\\(?!v0|deleted0|plain|par\b).)*+": r"\\plain ",  # hidden
    # A note's mark.
    rf"(\\super{_END}(?:\s*\\[a-z]+-?\d*+)*+)\s*[\d*]+(?=\s*(?:\}}|\\nosupersub|\\plain))": r"\1 ",
    r"\\(?:nest)?cell(?![a-z])": r"\\par",
    r"\\line(?![a-z]) ?": rf"{{\\uc0\\u{ord(_LINE_BREAK)} }}",
    r"HYPERLINK": "",  # or the library would add the address to the text
}


def parse(file: Location, options: Options) -> Iterator[Document]:
    content = read_bytes(file, MAX_MARKUP).lstrip(b"\xef\xbb\xbf \r\n")
    # A byte beyond ASCII should be in the document's code page, but some programs write UTF-8.
    code = content.decode("utf-8", "surrogateescape")
    if not code.startswith("{\\rtf"):
        raise UserError(f"{file} cannot be read as RTF: it is damaged, or is something else.")
    if "\\bin" in code:  # it counts bytes
        code = content.decode("latin-1")
    for pattern, replacement in _BEFOREHAND.items():
        code = re.sub(pattern, replacement, code, flags=re.DOTALL)
    if "\\bin" not in code:
        code = re.sub(r"[\udc80-\udcff]", lambda byte: f"\\'{ord(byte[0]) & 0xFF:02x}", code)
    try:
        text = rtf_to_text(code, options.encoding or "cp1252", errors="replace")
    except ValueError, LookupError, TypeError, OverflowError:
        raise UserError(f"{file} cannot be read as RTF: it is damaged. Save it anew.") from None
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # RTF counts in UTF-16
    lines = (line.replace(_LINE_BREAK, "\n") for line in text.split("\n") if line.strip())
    yield Document(numbered([Passage(0, [Span(line)]) for line in lines]))
