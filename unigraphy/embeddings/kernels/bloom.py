"""A blocked Bloom filter of the runs of five words in rows of text.

A run sets one bit in each of the eight 64-bit words of one block. `stream` has an `END` after each row,
and its other entries are places in `hashes`.
"""

import numpy as np

from unigraphy.compiled import helper, kernel
from unigraphy.embeddings.tokens import END
from unigraphy.schemas.tables import SENTENCE_WORDS

_MIX = np.uint64(0x9E3779B97F4A7C15)


@helper
def _locate(stream: np.ndarray, last: int, hashes: np.ndarray, blocks: int) -> tuple[np.uint64, np.uint64]:
    """The block of the run that ends at `last`, and six bits for each of its words."""
    mixed = np.uint64(0)
    for place in range(last + 1 - SENTENCE_WORDS, last + 1):
        mixed = (mixed ^ mixed >> np.uint64(29) ^ hashes[stream[place]]) * _MIX
    return (mixed >> np.uint64(16)) % np.uint64(blocks), (mixed ^ mixed >> np.uint64(32)) * _MIX


@helper
def _bit(choices: np.uint64, word: int) -> np.uint64:
    return np.uint64(1) << (choices >> np.uint64(16 + 6 * word) & np.uint64(63))


@kernel
def add_runs(stream: np.ndarray, hashes: np.ndarray, blocks: np.ndarray) -> None:
    length = 0
    for place in range(len(stream)):
        length = 0 if stream[place] == END else length + 1
        if length >= SENTENCE_WORDS:
            block, choices = _locate(stream, place, hashes, len(blocks))
            for word in range(8):
                blocks[block, word] |= _bit(choices, word)


@kernel
def holds_runs(stream: np.ndarray, hashes: np.ndarray, blocks: np.ndarray) -> np.ndarray:
    """For each row, whether it has a run, and the filter holds them all."""
    held = np.ones(np.count_nonzero(stream == END), np.bool_)
    row = length = 0
    for place in range(len(stream)):
        if stream[place] == END:
            held[row] &= length >= SENTENCE_WORDS
            row, length = row + 1, 0
        elif (length := length + 1) >= SENTENCE_WORDS:
            block, choices = _locate(stream, place, hashes, len(blocks))
            for word in range(8):
                held[row] &= blocks[block, word] & _bit(choices, word) != 0
    return held
