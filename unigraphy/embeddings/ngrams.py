"""Hashing the character n-grams of words, and finding their rows."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

END = ord("\n")
WORTH_COMPILING = 30_000  # bytes, n-grams or rows


class _Loop:
    """Runs as Python for a query and its candidates, which take less time than importing numba does."""

    def __init__(self, function: Callable) -> None:
        self._function, self._done = function, 0

    def __call__(self, items: np.ndarray, *others: Any) -> Any:
        self._done += len(items)
        return (self._function if self._done < WORTH_COMPILING else self._compiled)(items, *others)

    @cached_property
    def _compiled(self) -> Callable:
        from unigraphy.compiled import kernel

        return kernel(self._function)


@_Loop
def hash_ngrams(text: np.ndarray, shortest: int, longest: int) -> tuple[np.ndarray, np.ndarray]:
    """`text` is UTF-8, with `<word>` on each line. 32-bit FNV-1a over sign-extended bytes, as in fastText."""
    owners, hashes = np.empty(len(text) * longest, np.int32), np.empty(len(text) * longest, np.uint32)
    begins = (text & -0x40) != -0x80  # a letter
    word = found = 0
    for start in range(len(text)):
        word += int(text[start] == END)
        value, size, at = 2166136261, 0, start
        while size < longest and text[at] != END and begins[start]:
            value = (value ^ int(text[at])) * 16777619 & 0xFFFFFFFF
            at += 1
            if begins[at]:
                size += 1
                is_bracket = size == 1 and (text[start - 1] == END or text[at] == END)
                if size >= shortest and not is_bracket:
                    owners[found], hashes[found], found = word, value, found + 1
    return owners[:found], hashes[:found]


@_Loop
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
