"""The rows of texts as they are, for the calls that build no corpus from them."""

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

from unigraphy.api.inputs import Rows, as_files
from unigraphy.errors import UserError
from unigraphy.formats.batches import FAULT, LINE, RAW
from unigraphy.formats.discovery import find_files
from unigraphy.formats.readers import read_source, source_options
from unigraphy.pipelines.corpus.stored import Corpus, is_corpus
from unigraphy.schemas.profile import Profile
from unigraphy.schemas.sources import Reading
from unigraphy.storage import Location
from unigraphy.storage.paths import short_names

COLUMNS = "text", "variety", "key", "translation"


def text_rows(given: Rows, name: str, reading: Reading, profile: Profile) -> Iterator[pa.Table]:
    """Batches of the rows that have text, with `COLUMNS`, `file` and `line`. A corpus gives its kept rows."""
    with as_files(given, name) as paths:
        places = [*map(Location.parse, paths)]
        for place, short_name in zip(places, short_names(places), strict=True):
            if is_corpus(place):
                yield from Corpus.open(place).tables(columns=[*COLUMNS, "file", "line"])
                continue
            for inner, file in find_files(place).items():
                label = f"{short_name}/{inner}" if inner and len(places) > 1 else inner or short_name
                yield from _file_rows(file, label, reading, profile)


def _file_rows(file: Location, label: str, reading: Reading, profile: Profile) -> Iterator[pa.Table]:
    for batch in read_source(file, source_options(reading, profile)):
        for row in batch.filter(batch[FAULT].is_valid()).to_pylist():
            if row[RAW]:  # a blank page holds nothing to lose
                raise UserError(f"{file}, line {row[LINE]}: {row[FAULT]}.")
        nothing = pa.nulls(len(batch), pa.string())
        columns = {name: batch[name] if name in batch.column_names else nothing for name in COLUMNS}
        rows = pa.table(columns | {"file": pa.repeat(label, len(batch)), "line": batch[LINE]})
        yield rows.filter(pc.not_equal(pc.utf8_trim_whitespace(rows["text"]), ""))
