"""The vectors of a corpus's rows, kept in its `index/` folder for the next search.

A file is named after its part and its model, so it is never stale, and the run that replaces the part
deletes it. No manifest lists it, so it is neither released nor published, and may be deleted at any time.
"""

from contextlib import suppress
from functools import partial
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import xxhash

from unigraphy.embeddings.model import BATCH_SIZE, Model
from unigraphy.errors import UserError
from unigraphy.pipelines.corpus.index import index_file
from unigraphy.pipelines.corpus.stored import Corpus
from unigraphy.progress import log, track
from unigraphy.storage import Location, content_key
from unigraphy.storage.tables import read_arrow, read_table, write_arrow

VERSION = 1
MOST_MODELS = 3  # whose vectors are kept
ROWS_AT_ONCE = 512  # as float32 they stay in the processor's cache

_unwritten: WeakKeyDictionary[Model, dict[Location, pa.Table]] = WeakKeyDictionary()
"""Those of a read-only corpus stay in memory as long as their model does."""


def cosines(corpus: Corpus, parts: list[Location], model: Model, query: np.ndarray) -> list[np.ndarray]:
    """For each part, its rows' cosines with the query, to within about 0.001."""
    found = []
    with track("vectors", len(parts)) as advance:
        for part in parts:
            file = _file(corpus, part, model)
            found.append(
                _scan(corpus.derived(file, partial(_vectors, part, file, model, corpus.maps_files)), query)
            )
            advance()
    return found


def _vectors(part: Location, file: Location, model: Model, mapped: bool) -> pa.Table:
    if (table := _unwritten.get(model, {}).get(file, _stored(file, mapped))) is None:
        _keep(table := _encoded(part, model), file, model)
    return table


def searched_texts(rows: pa.Table) -> pa.ChunkedArray:
    """As models were trained on them: after the learned normalizer, if there was one."""
    return pc.coalesce(rows["corrected"], rows["text"])


def _file(corpus: Corpus, part: Location, model: Model) -> Location:
    key = content_key(VERSION, model.key, corpus.manifest.digests.get(part.relative_to(corpus.folder)))
    return corpus.folder / index_file(part.name.removesuffix(".parquet"), f"{part.parent.name}_vectors_{key}")


def _encoded(part: Location, model: Model) -> pa.Table:
    """A byte for each number, and a scale for each row: a quarter as much to store and to read."""
    texts, dim = searched_texts(read_table(part, ["text", "corrected"])), model.vectors.shape[1]
    codes, scales = np.empty((len(texts), dim), np.int8), np.empty(len(texts), np.float32)
    for start in range(0, len(texts), BATCH_SIZE):
        vectors, rows = model.encode(texts[start : start + BATCH_SIZE]), slice(start, start + BATCH_SIZE)
        scales[rows] = np.abs(vectors).max(axis=1) / 127
        codes[rows] = np.rint(vectors / np.maximum(scales[rows], 1e-30)[:, None])
    table = pa.table({"codes": pa.FixedSizeListArray.from_arrays(codes.ravel(), dim), "scale": scales})
    return table.replace_schema_metadata({"version": str(VERSION), "digest": _digest(table)})


def _arrays(table: pa.Table) -> tuple[np.ndarray, np.ndarray]:
    codes = table["codes"].chunk(0) if len(table) else table["codes"].combine_chunks()
    return codes.flatten().to_numpy().reshape(-1, codes.type.list_size), table["scale"].to_numpy()


def _digest(table: pa.Table) -> str:
    return "".join(xxhash.xxh3_64_hexdigest(array.ravel().data) for array in _arrays(table))


def _stored(file: Location, mapped: bool) -> pa.Table | None:
    """A file that is damaged counts as absent, and is written again."""
    with suppress(UserError, OSError, KeyError, TypeError, AttributeError, pa.ArrowException):
        table = read_arrow(file, validate=True, mapped=mapped)
        if table.schema.metadata[b"digest"].decode() == _digest(table):
            return table
    return None


def _scan(table: pa.Table, query: np.ndarray) -> np.ndarray:
    codes, scales = _arrays(table)
    products = np.empty(len(codes), np.float32)
    for start in range(0, len(codes), ROWS_AT_ONCE):
        rows = slice(start, start + ROWS_AT_ONCE)
        products[rows] = codes[rows].astype(np.float32) @ query
    return np.where(scales > 0, products * scales, -np.inf)  # a row without a vector is never found


def _keep(table: pa.Table, file: Location, model: Model) -> None:
    try:
        write_arrow(table, file)
    except OSError as error:
        if model not in _unwritten:
            log.warning(
                "The rows' vectors cannot be kept in %s, so each run makes them: %s", file.parent, error
            )
        _unwritten.setdefault(model, {})[file] = table
        return
    prefix = file.name.rpartition("_")[0]
    others = [
        one
        for one in file.parent.entries()
        if one.base_name.startswith(prefix) and one.base_name != file.name
    ]
    for old in sorted(others, key=lambda one: one.mtime_ns or 0, reverse=True)[MOST_MODELS - 1 :]:
        with suppress(OSError):  # on Windows, another search may be reading it
            (file.parent / old.base_name).delete()
