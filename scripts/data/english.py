"""English Wikipedia as plain text, from the output of WikiExtractor."""

from pathlib import Path

PARTS = 36  # The parts wiki_00 to wiki_35 hold 5.9M tokens, which is the size of π-YALLI.


def wikipedia(folder: Path) -> bytes:
    """Keep a title or a paragraph a line, without the articles' tags and the blank lines."""
    text = b"".join((folder / f"wiki_{part:02}").read_bytes() for part in range(PARTS)).decode()
    lines = (line for line in text.split("\n") if line.strip() and not line.startswith(("<doc", "</doc")))
    return "".join(f"{line}\n" for line in lines).encode()
