"""From lines to paragraphs, and from paragraphs to sentences."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from unigraphy.formats.batches import Row
from unigraphy.formats.hyphens import BROKEN_WORD, broken_words, is_affix_list


def paragraphs(lines: Sequence[str], first_line: int, is_wrapped: bool) -> Iterator[Row]:
    """Lines are joined where a word is broken, and in wrapped text everywhere but at a blank line."""
    start = 0
    for end in range(1, len(lines) + 1):
        is_open = end < len(lines) and lines[end - 1].strip() and lines[end].strip()
        if is_open and (is_wrapped or _breaks_a_word(lines, end - 1)):
            continue
        if (text := "\n".join(lines[start:end])).strip():
            text = re.sub(r"(?<!\s)\s*\n\s*", " ", broken_words(text, BROKEN_WORD, lambda _: ""))
            yield Row(first_line + start, text, {"text": text})
        start = end


def _breaks_a_word(lines: Sequence[str], at: int) -> bool:
    """A line is broken because it is full, so a lone word or a table's cell ends in a hyphen of its own."""
    line, following = lines[at].strip(), lines[at + 1]
    broken = BROKEN_WORD.search(f"{line[-40:]}\n{following[:40]}")
    if not broken or not broken[1].islower() or " " not in line or re.search(r"\t\S*$", line[-40:]):
        return False
    return not is_affix_list(lines[at - 1] if at else "", line, following)


def sentences_of(text: str) -> list[str]:
    from sentencex import segment

    return [sentence.strip() for sentence in segment("es", text) if sentence.strip()]


def split_sentences(rows: pa.Table) -> pa.Table:
    """A row for each sentence. A row with a key or a translation stays whole, to match it."""
    is_free = pc.is_null(pc.coalesce(rows["key"], rows["translation"], rows["reason"])).to_pylist()
    sentences = [
        sentences_of(text) if free else [text]
        for text, free in zip(rows["text"].to_pylist(), is_free, strict=True)
    ]
    repeated = rows.drop_columns("text").take(np.repeat(np.arange(len(rows)), [*map(len, sentences)]))
    return repeated.append_column("text", pa.array(sentences, pa.list_(pa.string())).flatten())
