"""JSON: an object on each line, or one list of objects."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import chain, islice
from typing import Any

import pyarrow as pa

from unigraphy.errors import UserError
from unigraphy.formats.batches import (
    FAULT,
    LINE,
    RAW,
    Options,
    Row,
    as_text,
    batches,
    distinct_names,
    numbered_lines,
)
from unigraphy.formats.columns import text_column
from unigraphy.formats.flat import FlatText
from unigraphy.formats.passages import Document, Passage
from unigraphy.schemas.sources import column_name
from unigraphy.storage import Location

_STRING = r'"(?:[^"\\\n]++|\\.)*+"'
_TOKEN = re.compile(rf"({_STRING})(?:\s*:\s*({_STRING}))?|[{{}}]")
_names = lru_cache(distinct_names)


def read(file: Location, options: Options) -> Iterator[pa.Table]:
    lines = ((number, text) for number, text in numbered_lines(file, options) if text.strip())
    top = list(islice(lines, 2))
    if _is_one_value([text for _, text in top]):
        value = _loaded(FlatText.read(file, options))
        records = enumerate(_records(value), 1)
        return batches(_row(number, json.dumps(record), options) for number, record in records)
    return batches(_row(number, text, options) for number, text in chain(top, lines))


def parse(file: Location, options: Options) -> Iterator[Document]:
    """The strings under the text's name, wherever a record has it."""
    names = [
        name for batch in read(file, options) for name in batch.column_names if name not in (LINE, FAULT, RAW)
    ]
    column, source = text_column(list(dict.fromkeys(names)), file, options), FlatText.read(file, options)
    escape = partial(json.dumps, ensure_ascii=source.text.isascii() and "\\u" in source.text)
    passages, depth, record_depth = [], 0, None
    for token in _TOKEN.finditer(source.text):
        depth += (token[0] == "{") - (token[0] == "}")
        if (
            token[2]
            and column_name(_string(token[1])) == column
            and depth == (record_depth := record_depth or depth)
        ):
            span = source.span(*token.span(2), escape)._replace(text=_string(token[2]))
            passages.append(Passage(source.line_at(token.start()), [span], hyphens=None))
    yield Document(passages, partial(source.content, "backslashreplace"))


def _string(written: str) -> str:
    try:
        return json.loads(written, strict=False).encode().decode()
    except ValueError:  # a broken escape, which stays as it is
        return ""


def _is_one_value(top: list[str]) -> bool:
    first = top[0].strip() if top else ""
    return first in ("[", "{") or (first.startswith("[") and (len(top) == 1 or not first.endswith("]")))


def _loaded(source: FlatText) -> Any:
    try:
        return json.loads(source.text, strict=False)
    except json.JSONDecodeError as error:
        raise UserError(
            f"{source.file} is not valid JSON at line {error.lineno}, letter {error.colno}."
        ) from None
    except ValueError, RecursionError:
        raise UserError(
            f"{source.file} is not valid JSON: it is nested too deeply, or has a huge number."
        ) from None


def _records(value: Any) -> list:
    """The file's list, which may be the only list in an object. A record's number stands for its line."""
    if isinstance(value, dict):
        lists = [member for member in value.values() if isinstance(member, list)]
        return lists[0] if len(lists) == 1 and "text" not in map(column_name, value) else [value]
    return value


def _row(number: int, text: str, options: Options) -> Row:
    try:
        record = json.loads(text.rstrip().removesuffix(","), strict=False)
        if not isinstance(record, dict):
            return Row(number, text, {}, "not a JSON object")
        if "\\ud" in text or "\\uD" in text:
            json.dumps(record, ensure_ascii=False).encode()  # fails on half of a surrogate pair
    except ValueError, RecursionError:
        return Row(number, text, {}, "not valid JSON")
    cells = dict(zip(_names(tuple(record)), record.values(), strict=True))
    if options.is_source and isinstance(cells.get(options.columns.text), list | dict):
        return Row(number, text, {}, f"its '{options.columns.text}' is a list or an object, and not text")
    return Row(number, text, {name: as_text(value) for name, value in cells.items()})
