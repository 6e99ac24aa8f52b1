"""Comparing duplicate keys by their shingles: the runs of five bytes."""

import numpy as np
import pyarrow as pa

from unigraphy.compiled import helper, kernel

SHINGLE = 5
SHORTEST = 30
"""Shorter keys are matched only exactly: one letter can be all that tells them apart."""
BANDS, BAND_HASHES = 16, 4
"""Rows share a band with a chance of 1 - (1 - s⁴)¹⁶: 99.98% at a similarity s of 0.8, and 89% at 0.6."""
BAND_COLUMNS = [f"band{band}" for band in range(BANDS)]

_MIX = np.uint64(0x9E3779B97F4A7C15)
_MASK = np.uint64((1 << 8 * SHINGLE) - 1)
_MULTIPLIERS = (np.arange(1, BANDS * BAND_HASHES + 1, dtype=np.uint64) ** 3 * _MIX >> 32).astype(
    np.uint32
) | 1


def band_columns(keys: pa.Array) -> dict[str, np.ndarray]:
    """The hash of each band of each key's MinHash sketch, or 0 for a short key."""
    bands = np.zeros((BANDS, len(keys)), np.uint32)
    if len(keys):
        _sketch(*_bytes(keys), _MULTIPLIERS, bands)
    return dict(zip(BAND_COLUMNS, bands, strict=True))


def compare(
    keys: pa.Array, rows: np.ndarray, other_keys: pa.Array, other_rows: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For each pair of rows: the Jaccard similarity, and the longest stretch that both have of their own."""
    similarities, replaced = np.zeros(len(rows)), np.zeros(len(rows), np.int64)
    if len(rows):
        _compare(*_bytes(keys), rows, *_bytes(other_keys), other_rows, similarities, replaced)
    return similarities, replaced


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
def _enter(key: np.ndarray, side: int, table: np.ndarray, sides: np.ndarray, slots: np.ndarray) -> int:
    """Put a key's shingles in an open hash table, note where each is, and count the distinct ones."""
    shingle, distinct, last = np.uint64(0), 0, len(sides) - 1
    for at in range(len(key)):
        shingle = _slide(shingle, key[at])
        if at >= SHINGLE - 1:
            slot = np.int64(shingle * _MIX >> np.uint64(32)) & last
            while sides[slot] and table[slot] != shingle:
                slot = (slot + 1) & last
            distinct += not sides[slot] & side
            table[slot], slots[at] = shingle, slot
            sides[slot] |= side
    return distinct


@helper
def _longest_unshared(slots: np.ndarray, sides: np.ndarray) -> int:
    """In letters. One letter unlike the other key's spoils five shingles, but fewer at either end."""
    longest = run = SHINGLE - 1
    for slot in slots[SHINGLE - 1 :]:
        run = 0 if sides[slot] == 3 else run + 1
        longest = max(longest, run)
    return max(longest, run + SHINGLE - 1) - (SHINGLE - 1)


@kernel
def _compare(
    letters: np.ndarray,
    ends: np.ndarray,
    rows: np.ndarray,
    other_letters: np.ndarray,
    other_ends: np.ndarray,
    other_rows: np.ndarray,
    similarities: np.ndarray,
    replaced: np.ndarray,
) -> None:
    for pair in range(len(rows)):
        first = letters[ends[rows[pair]] : ends[rows[pair] + 1]]
        second = other_letters[other_ends[other_rows[pair]] : other_ends[other_rows[pair] + 1]]
        size = 4 << int(np.log2(len(first) + len(second)))
        table, sides = np.empty(size, np.uint64), np.zeros(size, np.uint8)
        slots = np.empty(len(first) + len(second), np.int64)
        own, others = slots[: len(first)], slots[len(first) :]
        total = _enter(first, 1, table, sides, own) + _enter(second, 2, table, sides, others)
        union = np.int32(0)
        for side in sides:
            union += np.int32(side != 0)
        similarities[pair] = (total - union) / union
        replaced[pair] = min(_longest_unshared(own, sides), _longest_unshared(others, sides))
