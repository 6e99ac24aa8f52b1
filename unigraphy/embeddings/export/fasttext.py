"""fastText's `.bin`, version 12."""

import struct
from collections.abc import Iterator

import numpy as np

from unigraphy.embeddings.model import Model
from unigraphy.embeddings.subwords import ngram_hashes
from unigraphy.embeddings.vectors import weighted_sums
from unigraphy.storage import Location

MAGIC, VERSION, NEGATIVE_SAMPLING = 793712314, 12, 2
ROWS_AT_ONCE = 20_000


def write(model: Model, out: Location) -> None:
    s, subwords, (words, dim) = model.settings, model.subwords, model.vectors.shape
    ngrams = (len(subwords.row_of_bucket), subwords.shortest, subwords.longest) if subwords else (0, 0, 0)
    learning = s.window, s.epochs, s.min_count, s.negatives, 1, NEGATIVE_SAMPLING, 1 + (s.arch == "skipgram")
    with out.create() as draft, draft.open("wb") as stream:
        stream.write(struct.pack("<14id", MAGIC, VERSION, dim, *learning, *ngrams, 100, s.subsample))
        stream.write(struct.pack("<3i2q", words, words, 0, model.counts.sum(), -1))
        for word, count in zip(model.words, model.counts.tolist(), strict=True):
            stream.write(word.encode() + struct.pack("<xqb", count, 0))
        stream.write(struct.pack("<B2q", 0, words + ngrams[0], dim))
        stream.writelines(rows.astype("<f4").tobytes() for rows in _input_rows(model))
        stream.write(struct.pack("<B2q", 0, words, dim))
        stream.truncate(stream.tell() + 4 * words * dim)  # the output rows are zeros


def _input_rows(model: Model) -> Iterator[np.ndarray]:
    """A word's own row is whatever makes the mean of its rows our vector, in whichever spelling."""
    if not (subwords := model.subwords):
        yield model.vectors
        return
    for start in range(0, len(model.words), ROWS_AT_ONCE):
        words = model.words[start : start + ROWS_AT_ONCE]
        owners, hashes = ngram_hashes(words, subwords.shortest, subwords.longest)
        rows = subwords.row_of_bucket[hashes[np.argsort(owners, kind="stable")] % len(subwords.row_of_bucket)]
        sizes = np.bincount(owners, minlength=len(words))
        from_ngrams = weighted_sums(subwords.rows, rows.clip(0), rows >= 0, sizes)
        yield (sizes[:, None] + 1) * model.vectors[start : start + ROWS_AT_ONCE] - from_ngrams
    for start in range(0, len(subwords.row_of_bucket), ROWS_AT_ONCE):
        rows = subwords.row_of_bucket[start : start + ROWS_AT_ONCE]
        yield subwords.rows[rows] * (rows >= 0)[:, None]
