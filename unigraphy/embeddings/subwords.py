"""Character n-grams, hashed as fastText hashes them, so that its file format can hold our models."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from unigraphy.arrays import distinct
from unigraphy.embeddings.ngrams import find_rows, hash_ngrams
from unigraphy.embeddings.packing import Rounded
from unigraphy.embeddings.vectors import weighted_sums

MAX_BUCKETS = 2_000_000
BUCKETS_PER_NGRAM = 16  # so that a small model collides little and exports small


def ngram_hashes(words: Sequence[str], shortest: int, longest: int) -> tuple[np.ndarray, np.ndarray]:
    """The word and the hash of each n-gram of `<word>`, in the order of the words."""
    text = "".join([f"<{word}>\n" for word in words])
    return hash_ngrams(np.frombuffer(text.encode(), np.int8), shortest, longest)


def bucket_count(hashes: np.ndarray) -> int:
    return min(MAX_BUCKETS, BUCKETS_PER_NGRAM * len(distinct(hashes)) + 1)


@dataclass(frozen=True)
class Subwords:
    """Rows for the n-grams that occur in the vocabulary. Every other bucket counts as zeros."""

    shortest: int
    longest: int
    row_of_bucket: np.ndarray
    """The row of each hash bucket, or -1 if no n-gram fell into it."""
    hashes: np.ndarray
    """The whole hashes, sorted. They tell an n-gram that was seen from one that only shares its bucket."""
    rows: np.ndarray | Rounded
    """Index it for float32: `rows[:]` is all of them."""

    def __post_init__(self) -> None:
        """Compiled code checks no index."""
        if not len(self.row_of_bucket) or self.row_of_bucket.max() >= len(self.rows):
            raise ValueError("its buckets do not match its rows")

    def vectors(self, words: Sequence[str]) -> np.ndarray:
        """The mean of each unseen word's rows; zeros if none of its n-grams was seen."""
        owners, rows, sizes = self.entries(words)
        return weighted_sums(self.rows, rows, 1 / sizes[owners], np.bincount(owners, minlength=len(words)))

    def entries(self, words: Sequence[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The word and the row of each n-gram that has one, by word, and how many n-grams each word has."""
        owners, hashes = ngram_hashes(words, self.shortest, self.longest)
        return find_rows(owners, hashes, len(words), self.hashes, self.row_of_bucket)
