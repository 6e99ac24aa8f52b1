"""Word vectors in the files of word2vec, GloVe and fastText.

A file is read in one pass, and only the rows of the words at hand are kept, so its size does not matter.
"""

import struct
from codecs import BOM_UTF8
from collections.abc import Collection, Iterator
from functools import partial
from io import SEEK_CUR
from itertools import islice, takewhile
from typing import BinaryIO, NamedTuple

import numpy as np

from unigraphy.embeddings.export.fasttext import MAGIC
from unigraphy.embeddings.subwords import ngram_hashes
from unigraphy.embeddings.vectors import weighted_sums
from unigraphy.errors import UserError
from unigraphy.formats.decoding import open_bytes
from unigraphy.storage import Location

LONGEST_LINE = 1 << 20  # bytes
PICKLE = b"\x80"


class WordVectors(NamedTuple):
    dim: int
    known: dict[str, np.ndarray]
    from_subwords: dict[str, np.ndarray]


def read_word_vectors(file: Location, words: Collection[str]) -> WordVectors:
    """The vectors of those `words` that have one. The file's content tells its format."""
    with open_bytes(file) as stream:
        first, second = stream.readline(LONGEST_LINE), stream.readline(LONGEST_LINE)
    fields, wanted = first.removeprefix(BOM_UTF8).split(), {word.encode(): word for word in words}
    try:
        with open_bytes(file) as stream:
            if first.startswith(struct.pack("<i", MAGIC)):
                return _fasttext(stream, wanted, file)
            if len(fields) == 2 and all(map(bytes.isdigit, fields)):
                count, dim = map(int, fields)
                stream.readline()
                read = _text if _is_row(second.split(), dim) else _binary
                return WordVectors(dim, dict(read(stream, wanted, dim, count)), {})
            if len(fields) > 2 and _is_row(fields, dim := len(fields) - 1):  # GloVe has no header
                return WordVectors(dim, dict(_text(stream, wanted, dim, 0)), {})
    except (EOFError, ValueError) as error:
        raise UserError(f"{file} is damaged: {error}.") from None
    if first.startswith(PICKLE):
        raise UserError(
            f"{file} is a pickle, which could run code. In gensim, write it with save_word2vec_format."
        )
    raise UserError(
        f"{file} is not a model: neither word2vec's or GloVe's vectors, nor fastText's .bin. "
        "For a .bin from before mid-2017, which fastText itself no longer opens, give its .vec."
    )


def _is_row(fields: list[bytes], dim: int) -> bool:
    try:
        return len([*map(float, fields[1:][-dim:])]) == dim
    except ValueError:
        return False


def _text(
    stream: BinaryIO, wanted: dict[bytes, str], dim: int, count: int
) -> Iterator[tuple[str, np.ndarray]]:
    for line in filter(bytes.strip, stream):
        count -= 1
        if word := wanted.get(line.split(None, 1)[0].removeprefix(BOM_UTF8)):
            if len(numbers := line.split()[1:]) < dim:
                raise ValueError(f"'{word}' has {len(numbers)} numbers, not {dim}")
            if len(numbers) == dim:  # a longer line is that of a phrase which starts with the word
                yield word, np.array([*map(float, numbers)], np.float32)
    if count > 0:
        raise EOFError("it ends too soon")


def _binary(
    stream: BinaryIO, wanted: dict[bytes, str], dim: int, count: int
) -> Iterator[tuple[str, np.ndarray]]:
    if not 0 < dim <= LONGEST_LINE:
        raise ValueError(f"it claims {dim} dimensions")
    for _ in range(count):
        word, row = _until(stream, b" ").lstrip(b"\n"), _read(stream, 4 * dim)
        if word in wanted:
            yield wanted[word], np.frombuffer(row, "<f4")


def _fasttext(stream: BinaryIO, wanted: dict[bytes, str], file: Location) -> WordVectors:
    """A word's vector is the mean of its own row, if it has one, and of its n-grams' rows."""
    _, _, dim, *_, buckets, shortest, longest, _, _ = struct.unpack("<14id", _read(stream, 64))
    entries, size, _, _, pruned = struct.unpack("<3i2q", _read(stream, 28))
    own_rows = {}
    for row in range(entries):
        word, _ = _until(stream, b"\0"), _read(stream, 9)
        if word in wanted and row < size:  # a classifier's labels come last
            own_rows[wanted[word]] = row
    is_quantized, *shape = struct.unpack("<?2q", _read(stream, 17))
    if is_quantized or pruned >= 0:
        raise UserError(f"{file} is quantized. Give the .bin that it was made from.")
    if shape != [size + buckets, dim] or not 0 < dim <= LONGEST_LINE or not 0 <= longest <= 100:
        raise ValueError("its vectors do not match its header")

    words = list(wanted.values())
    owners, hashes = ngram_hashes(words, shortest, longest if buckets else 0)
    owners = np.append(owners, [at for at, word in enumerate(words) if word in own_rows]).astype(np.int64)
    rows = np.append(
        size + hashes.astype(np.int64) % (buckets or 1),
        [own_rows[word] for word in words if word in own_rows],
    )
    needed, places = np.unique(rows.astype(np.int64), return_inverse=True)
    matrix = np.empty((len(needed), dim), np.float32)
    for at, gap in enumerate((np.diff(needed, prepend=-1) - 1).tolist()):
        _skip(stream, 4 * dim * gap)
        matrix[at] = np.frombuffer(_read(stream, 4 * dim), "<f4")
    order, sizes = np.argsort(owners, kind="stable"), np.bincount(owners, minlength=len(words))
    means = dict(
        zip(words, weighted_sums(matrix, places[order], 1 / sizes[owners[order]], sizes), strict=True)
    )
    known = {word: means.pop(word) for word in own_rows}
    return WordVectors(dim, known, {word: mean for word, mean in means.items() if mean.any()})


def _read(stream: BinaryIO, size: int) -> bytes:
    if len(found := stream.read(size)) < size:
        raise EOFError("it ends too soon")
    return found


def _until(stream: BinaryIO, end: bytes) -> bytes:
    return b"".join(islice(takewhile(end.__ne__, iter(partial(stream.read, 1), b"")), LONGEST_LINE))


def _skip(stream: BinaryIO, size: int) -> None:
    if stream.seekable():
        stream.seek(size, SEEK_CUR)
        return
    while size:
        size -= len(_read(stream, min(size, LONGEST_LINE)))
