"""Hashing the character n-grams of words, and finding their rows."""

import numpy as np

from unigraphy.compiled import helper, kernel

END = ord("\n")


@kernel
def hash_ngrams(text: np.ndarray, shortest: int, longest: int) -> tuple[np.ndarray, np.ndarray]:
    """`text` is UTF-8, with `<word>` on each line. 32-bit FNV-1a over sign-extended bytes, as in fastText."""
    owners, hashes = np.empty(len(text) * longest, np.int32), np.empty(len(text) * longest, np.uint32)
    word = found = 0
    for start in range(len(text)):
        word += text[start] == END
        value, size, at = np.uint32(2166136261), 0, start
        while size < longest and text[at] != END and not _continues(text[start]):
            value = np.uint32((value ^ np.uint32(text[at])) * np.uint32(16777619))
            at += 1
            if not _continues(text[at]):
                size += 1
                is_bracket = size == 1 and (text[start - 1] == END or text[at] == END)
                if size >= shortest and not is_bracket:
                    owners[found], hashes[found], found = word, value, found + 1
    return owners[:found], hashes[:found]


@helper
def _continues(byte: int) -> bool:
    return byte & 0xC0 == 0x80


@kernel
def find_rows(
    owners: np.ndarray, hashes: np.ndarray, words: int, seen: np.ndarray, row_of_bucket: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The n-grams that have a row, of the words that have one that was `seen`; and each word's count."""
    sizes, is_known = np.zeros(words, np.int64), np.zeros(words, np.bool_)
    rows = np.empty(len(hashes), np.int64)
    for at, word in enumerate(owners):
        sizes[word] += 1
        rows[at] = row_of_bucket[hashes[at] % len(row_of_bucket)]
        if rows[at] >= 0 and not is_known[word]:
            place = np.searchsorted(seen, hashes[at])
            is_known[word] = place < len(seen) and seen[place] == hashes[at]
    counted = (rows >= 0) & is_known[owners]
    return owners[counted], rows[counted], sizes
