"""CoNLL-U: a row for each sentence."""

import re
from collections.abc import Iterator
from itertools import groupby

import conllu
import pyarrow as pa
from conllu.exceptions import ParseException

from unigraphy.formats.batches import Options, Row, batches, numbered_lines
from unigraphy.storage import Location

_TRANSLATION = re.compile(r"text[_\[](spa?|es|eng?|fra?)\]?|translation")


def read(file: Location, options: Options) -> Iterator[pa.Table]:
    return batches(row for line, block in blocks(file, options) if (row := _row(line, block)))


def blocks(file: Location, options: Options) -> Iterator[tuple[int, str]]:
    """The lines of each sentence, with the number of the first."""
    for is_text, lines in groupby(numbered_lines(file, options), lambda line: bool(line[1].strip())):
        if is_text:
            numbers, texts = zip(*lines, strict=True)
            yield numbers[0], "\n".join(texts)


def _row(line: int, block: str) -> Row | None:
    try:
        (sentence,) = conllu.parse(block)
    except (ParseException, ValueError) as error:
        return Row(line, block, {}, f"not valid CoNLL-U: {error}")
    notes = sentence.metadata
    text = notes.get("text") or _as_written(sentence)
    translation = next((value for name, value in notes.items() if _TRANSLATION.fullmatch(name)), None)
    cells = {"text": text, "translation": translation, "sent_id": notes.get("sent_id")}
    return Row(line, text, cells) if text else None


def _as_written(sentence: conllu.TokenList) -> str:
    pieces, covered = [], 0
    for token in sentence:
        first, kind, last = token["id"] if isinstance(token["id"], tuple) else (token["id"], "-", token["id"])
        if kind == "-" and first > covered:  # a range stands for the words within it
            pieces.append(
                token["form"] + ("" if (token.get("misc") or {}).get("SpaceAfter") == "No" else " ")
            )
            covered = last
    return "".join(pieces).strip()
