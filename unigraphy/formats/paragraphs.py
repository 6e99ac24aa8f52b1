"""From lines to paragraphs, and from paragraphs to sentences."""

import re
from collections.abc import Callable, Iterable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from unigraphy.formats.batches import Row

HYPHENS = "-‐¬\N{SOFT HYPHEN}"
BROKEN_WORD = re.compile(rf"[{HYPHENS}](?<=(?:[^\W\d_]|[\u0300-\u036f]).)[ \t]*\n[ \t]*(?=([^\W\d_]))")
"""A hyphen between a letter and the end of its line, with a letter on the next."""


def join_broken_words(text: str) -> str:
    """Before a capital that follows a small letter, the hyphen is the word's own: Mexico-Tenochtitlan."""

    def join(found: re.Match[str]) -> str:
        return found[0][0] if found[1].isupper() and not text[found.start() - 1].isupper() else ""

    return BROKEN_WORD.sub(join, text)


def paragraphs(lines: Iterable[tuple[int, str]], ends_paragraph: Callable[[str], bool]) -> Iterator[Row]:
    """A paragraph ends at a blank line, or where `ends_paragraph` says so and no word is broken."""
    first, gathered = 0, list[str]()

    def row() -> Row:
        text = re.sub(r"(?<!\s)\s*\n\s*", " ", join_broken_words("\n".join(gathered)))
        return Row(first, text, {"text": text})

    for number, line in lines:
        if gathered:
            broken = BROKEN_WORD.search(f"{gathered[-1][-40:]}\n{line[:40]}")
            if not line.strip() or (ends_paragraph(gathered[-1]) and not (broken and broken[1].islower())):
                yield row()
                gathered = []
        if line.strip():
            first = first if gathered else number
            gathered.append(line)
    if gathered:
        yield row()


def split_sentences(rows: pa.Table) -> pa.Table:
    """A row for each sentence. A row with a key or a translation stays whole, to match it."""
    from sentencex import segment

    is_free = pc.is_null(pc.coalesce(rows["key"], rows["translation"], rows["reason"])).to_pylist()
    sentences = [
        [sentence.strip() for sentence in segment("es", text) if sentence.strip()] if free else [text]
        for text, free in zip(rows["text"].to_pylist(), is_free, strict=True)
    ]
    repeated = rows.drop_columns("text").take(np.repeat(np.arange(len(rows)), [*map(len, sentences)]))
    return repeated.append_column("text", pa.array(sentences, pa.list_(pa.string())).flatten())
