"""Comparing keys by their shingles, the runs of five bytes, and finding one key inside another.

Candidates come from MinHash LSH (Broder, "On the resemblance and containment of documents").
"""

import numpy as np
import pyarrow as pa

from unigraphy.compiled import helper, kernel

SHINGLE = 5
SHORTEST = 30
"""Shorter keys get no sketch: one letter can be all that tells them apart."""
BANDS, BAND_HASHES = 16, 4
"""Keys share a band with a chance of 1 - (1 - s⁴)¹⁶: 99.98% at a similarity s of 0.8, and 89% at 0.6."""
ANCHOR = 8
"""The bytes by which a place is ruled out as the start of a sought key. No shorter key is sought."""

_MIX = np.uint64(0x9E3779B97F4A7C15)
_MASK = np.uint64((1 << 8 * SHINGLE) - 1)
_MULTIPLIERS = (np.arange(1, BANDS * BAND_HASHES + 1, dtype=np.uint64) ** 3 * _MIX >> 32).astype(
    np.uint32
) | 1


def band_hashes(keys: pa.Array) -> np.ndarray:
    """A row for each band, with the hash of that band of each key's sketch, or 0 for a short key."""
    bands = np.zeros((BANDS, len(keys)), np.uint32)
    if len(keys):
        _sketch(*_bytes(keys), _MULTIPLIERS, bands)
    return bands


def jaccard(keys: pa.Array, rows: np.ndarray, other_keys: pa.Array, other_rows: np.ndarray) -> np.ndarray:
    """The similarity of the shingles of each pair of rows."""
    similarities = np.zeros(len(rows))
    if len(rows):
        _jaccard(*_bytes(keys), rows, *_bytes(other_keys), other_rows, similarities)
    return similarities


def contains_any(keys: pa.Array, sought: pa.Array) -> np.ndarray:
    """Whether each key has one of the sought keys inside it."""
    shortest: list[bytes] = []  # sorted, and none begins with another: only one can match at any place
    for key in sorted(key for key in sought.cast(pa.binary()).to_pylist() if len(key) >= ANCHOR):
        if not (shortest and key.startswith(shortest[-1])):
            shortest.append(key)
    found = np.zeros(len(keys), bool)
    if shortest and len(keys):
        _find(*_bytes(keys), *_bytes(pa.array(shortest)), found)
    return found


def _bytes(keys: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    _, offsets, data = keys.buffers()
    ends = np.frombuffer(offsets, np.int32)[keys.offset : keys.offset + len(keys) + 1]
    letters = np.frombuffer(data or b"", np.uint8)
    letters.flags.writeable = False  # so that mapped and fresh keys need one compiled kernel
    return letters, ends.astype(np.int64)


@helper
def _slide(shingle: np.uint64, byte: np.uint8) -> np.uint64:
    return (shingle << np.uint64(8) | np.uint64(byte)) & _MASK


@helper
def _hash(value: np.uint64) -> np.uint64:
    value *= _MIX
    return (value ^ value >> np.uint64(32)) * _MIX >> np.uint64(32)


@kernel
def _sketch(letters: np.ndarray, ends: np.ndarray, multipliers: np.ndarray, bands: np.ndarray) -> None:
    lowest = np.empty(BANDS * BAND_HASHES, np.uint32)
    hashes = np.empty(np.diff(ends).max(), np.uint32)
    for row in range(len(ends) - 1):
        key, shingle = letters[ends[row] : ends[row + 1]], np.uint64(0)
        if len(key) < SHORTEST:
            continue
        for at in range(len(key)):
            shingle = _slide(shingle, key[at])
            hashes[at] = _hash(shingle)
        lowest[:] = 0xFFFFFFFF
        for at in range(SHINGLE - 1, len(key)):
            value = hashes[at]
            for k in range(BANDS * BAND_HASHES):
                lowest[k] = min(lowest[k], np.uint32(value * multipliers[k]))
        for band in range(BANDS):
            mixed = np.uint64(0)
            for k in range(band * BAND_HASHES, (band + 1) * BAND_HASHES):
                mixed = _hash(mixed << np.uint64(32) | np.uint64(lowest[k]))
            bands[band, row] = max(mixed, np.uint64(1))


@helper
def _enter(key: np.ndarray, side: int, table: np.ndarray, sides: np.ndarray) -> int:
    """Put a key's shingles in an open hash table, marked with its side, and count the distinct ones."""
    shingle, distinct, last = np.uint64(0), 0, len(sides) - 1
    for at in range(len(key)):
        shingle = _slide(shingle, key[at])
        if at >= SHINGLE - 1:
            slot = np.int64(shingle * _MIX >> np.uint64(32)) & last
            while sides[slot] and table[slot] != shingle:
                slot = (slot + 1) & last
            distinct += not sides[slot] & side
            table[slot] = shingle
            sides[slot] |= side
    return distinct


@kernel
def _jaccard(
    letters: np.ndarray,
    ends: np.ndarray,
    rows: np.ndarray,
    other_letters: np.ndarray,
    other_ends: np.ndarray,
    other_rows: np.ndarray,
    similarities: np.ndarray,
) -> None:
    for pair in range(len(rows)):
        first = letters[ends[rows[pair]] : ends[rows[pair] + 1]]
        second = other_letters[other_ends[other_rows[pair]] : other_ends[other_rows[pair] + 1]]
        size = 4 << int(np.log2(len(first) + len(second)))
        table, sides = np.empty(size, np.uint64), np.zeros(size, np.uint8)
        total = _enter(first, 1, table, sides) + _enter(second, 2, table, sides)
        union = np.count_nonzero(sides)
        similarities[pair] = (total - union) / max(union, 1)


@helper
def _begins_with_one(letters: np.ndarray, start: int, end: int, sought: np.ndarray, ends: np.ndarray) -> bool:
    """A binary search among the sought keys for one that `letters[start:end]` begins with."""
    low, high = 0, len(ends) - 1
    while low < high:
        middle = (low + high) // 2
        at, other = start, ends[middle]
        while at < end and other < ends[middle + 1] and letters[at] == sought[other]:
            at, other = at + 1, other + 1
        if other == ends[middle + 1]:
            return True
        if at == end or letters[at] < sought[other]:
            high = middle
        else:
            low = middle + 1
    return False


@kernel
def _find(
    letters: np.ndarray, ends: np.ndarray, sought: np.ndarray, sought_ends: np.ndarray, found: np.ndarray
) -> None:
    is_anchor = np.zeros(64 << int(np.log2(len(sought_ends))), np.bool_)
    last = np.uint64(len(is_anchor) - 1)
    for start in sought_ends[:-1]:
        anchor = np.uint64(0)
        for byte in sought[start : start + ANCHOR]:
            anchor = anchor << np.uint64(8) | np.uint64(byte)
        is_anchor[_hash(anchor) & last] = True
    for row in range(len(found)):
        anchor = np.uint64(0)
        for at in range(ends[row], ends[row + 1]):
            anchor, start = anchor << np.uint64(8) | np.uint64(letters[at]), at + 1 - ANCHOR
            may_start = start >= ends[row] and is_anchor[_hash(anchor) & last]
            if may_start and _begins_with_one(letters, start, ends[row + 1], sought, sought_ends):
                found[row] = True
                break
