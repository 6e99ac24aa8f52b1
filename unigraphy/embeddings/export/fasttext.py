"""fastText's `.bin`, version 12."""

import struct
from collections.abc import Iterator

import numpy as np

from unigraphy.embeddings.model import Model
from unigraphy.embeddings.subwords import ngram_hashes
from unigraphy.embeddings.vectors import weighted_sums
from unigraphy.storage import Location

MAGIC, VERSION, NEGATIVE_SAMPLING = 793712314, 12, 2
CBOW, SKIPGRAM = 1, 2
ROWS_AT_ONCE = 20_000


def write(model: Model, out: Location) -> None:
    settings, subwords, (words, dim) = model.settings, model.subwords, model.vectors.shape
    buckets = len(subwords.row_of_bucket) if subwords else 0
    arguments = {  # under fastText's names, in its order
        "dim": dim,
        "ws": settings.window,
        "epoch": settings.epochs,
        "minCount": settings.min_count,
        "neg": settings.negatives,
        "wordNgrams": 1,
        "loss": NEGATIVE_SAMPLING,
        "model": SKIPGRAM if settings.arch == "skipgram" else CBOW,
        "bucket": buckets,
        "minn": subwords.shortest if subwords else 0,
        "maxn": subwords.longest if subwords else 0,
        "lrUpdateRate": 100,
        "t": settings.subsample,
    }
    with out.create() as draft, draft.open("wb") as stream:
        stream.write(struct.pack("<14id", MAGIC, VERSION, *arguments.values()))
        stream.write(struct.pack("<3i2q", words, words, 0, model.counts.sum(), -1))
        for word, count in zip(model.forms, model.counts.tolist(), strict=True):
            stream.write(word.encode() + struct.pack("<xqb", count, 0))
        stream.write(struct.pack("<B2q", 0, words + buckets, dim))
        stream.writelines(rows.astype("<f4").tobytes() for rows in _input_rows(model))
        stream.write(struct.pack("<B2q", 0, words, dim))
        stream.truncate(stream.tell() + 4 * words * dim)  # the output rows are zeros


def _input_rows(model: Model) -> Iterator[np.ndarray]:
    """A word's own row is whatever makes the mean of its rows our vector, in whichever spelling."""
    if not (subwords := model.subwords):
        yield model.vectors
        return
    matrix = subwords.rows[:]
    for start in range(0, len(model.forms), ROWS_AT_ONCE):
        words = model.forms[start : start + ROWS_AT_ONCE]
        owners, hashes = ngram_hashes(words, subwords.shortest, subwords.longest)
        rows = subwords.row_of_bucket[hashes[np.argsort(owners, kind="stable")] % len(subwords.row_of_bucket)]
        sizes = np.bincount(owners, minlength=len(words))
        from_ngrams = weighted_sums(matrix, rows.clip(0), rows >= 0, sizes)
        yield (sizes[:, None] + 1) * model.vectors[start : start + ROWS_AT_ONCE] - from_ngrams
    for start in range(0, len(subwords.row_of_bucket), ROWS_AT_ONCE):
        rows = subwords.row_of_bucket[start : start + ROWS_AT_ONCE]
        yield matrix[rows] * (rows >= 0)[:, None]
