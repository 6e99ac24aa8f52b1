"""JSON: an object on each line, or one list of objects."""

import json
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, islice

import pyarrow as pa

from unigraphy.errors import UserError
from unigraphy.formats.batches import Options, Row, as_text, batches, distinct_names, numbered_lines
from unigraphy.formats.decoding import read_text
from unigraphy.formats.limits import MAX_MARKUP
from unigraphy.schemas.sources import column_name
from unigraphy.storage import Location

_names = lru_cache(distinct_names)


def read(file: Location, options: Options) -> Iterator[pa.Table]:
    lines = ((number, text) for number, text in numbered_lines(file, options) if text.strip())
    top = list(islice(lines, 2))
    first = top[0][1].strip() if top else ""
    if first in ("[", "{") or (first.startswith("[") and (len(top) == 1 or not first.endswith("]"))):
        records = enumerate(_listed(file, options), 1)
        return batches(_row(number, json.dumps(record)) for number, record in records)
    return batches(_row(number, text) for number, text in chain(top, lines))


def _listed(file: Location, options: Options) -> list:
    """The file's list, which may be the only list in an object. A record's number stands for its line."""
    try:
        value = json.loads(read_text(file, MAX_MARKUP, options.encoding), strict=False)
    except (ValueError, RecursionError) as error:
        raise UserError(f"{file} is not valid JSON: {error}") from None
    if isinstance(value, dict):
        lists = [member for member in value.values() if isinstance(member, list)]
        return lists[0] if len(lists) == 1 and "text" not in map(column_name, value) else [value]
    return value


def _row(number: int, text: str) -> Row:
    try:
        record = json.loads(text.rstrip().removesuffix(","), strict=False)
        if not isinstance(record, dict):
            return Row(number, text, {}, "not a JSON object")
        if "\\ud" in text or "\\uD" in text:
            json.dumps(record, ensure_ascii=False).encode()  # fails on half of a surrogate pair
    except (ValueError, RecursionError) as error:
        return Row(number, text, {}, f"not valid JSON: {getattr(error, 'msg', type(error).__name__)}")
    return Row(number, text, dict(zip(_names(tuple(record)), map(as_text, record.values()), strict=True)))
