"""What of a corpus a model learns from: no foreign row, and few copies of any template.

A template, such as that of Wikipedia's year pages, gives thousands of passages that differ only in their
numbers. They are no duplicates, so the corpus keeps them, but their words would become its commonest.
"""

from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from unigraphy.arrays import spans
from unigraphy.orthography.columns import digests
from unigraphy.pipelines.corpus.index import Index
from unigraphy.pipelines.corpus.languages import foreign_rows
from unigraphy.pipelines.corpus.stored import Corpus
from unigraphy.storage import Location
from unigraphy.storage.tables import read_table

SHINGLE = 4  # words
MOST_REPEATS = 40
"""A shingle that the corpus has more often is worn. About this many copies of a template are trained on."""
SHORTEST_TEMPLATE, WORN_SHARE = 10, 0.6
"""A passage of worn shingles is a template if it has this many words, or this share of its row's."""
BITS_FOR_A_ROW, FEWEST_BITS, MOST_BITS = 5, 20, 26  # of the hashes by which shingles are counted
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class TrainingText:
    """The choice follows from the rows alone, however they are ordered or cut into parts."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        bits = corpus.manifest.total("kept").bit_length() + BITS_FOR_A_ROW
        self._bits = min(MOST_BITS, max(FEWEST_BITS, bits))

    def of(self, part: Location) -> tuple[np.ndarray, Index]:
        """For a part of kept or removed rows: whether each is trained on, and every row's words for that."""
        rows, manifest = read_table(part, ["language", "fingerprint"]), self._corpus.manifest
        is_own, index = ~foreign_rows(rows, manifest.profile).to_numpy(), self._corpus.words(part)
        if manifest.duplicates["remove"] == "none":  # the user asked for every repetition
            return is_own, index
        left_out, offsets = self._templates(index, rows["fingerprint"].to_numpy()), index.offsets
        fewer = offsets - np.searchsorted(left_out, offsets)
        words = pa.LargeListArray.from_arrays(fewer, np.delete(index.ids, left_out))
        return is_own & ((np.diff(fewer) > 0) | (np.diff(offsets) == 0)), Index(index.types, words)

    def _templates(self, index: Index, fingerprints: np.ndarray) -> np.ndarray:
        """The places of the words to leave out. A row's fingerprint draws whether its copy stays."""
        places, shingles = self._shingles(index)
        is_worn = self._repeats[shingles] > MOST_REPEATS
        places, repeats = places[is_worn], self._repeats[shingles[is_worn]]
        if not len(places):
            return places
        owners = np.searchsorted(index.offsets, places, "right") - 1
        firsts = np.flatnonzero((np.diff(places, prepend=0) > SHINGLE) | (np.diff(owners, prepend=-1) > 0))
        counts, rows = np.diff(firsts, append=len(places)), owners[firsts]
        lengths = places[firsts + counts - 1] + SHINGLE - places[firsts]
        is_template = lengths >= np.minimum(SHORTEST_TEMPLATE, WORN_SHARE * np.diff(index.offsets)[rows])
        copies = np.add.reduceat(repeats, firsts, dtype=np.int64) / counts
        goes = is_template & (fingerprints[rows] / 2.0**64 * copies > MOST_REPEATS)
        return spans(places[firsts[goes]], lengths[goes])[0]

    @cached_property
    def _repeats(self) -> np.ndarray:
        counts = np.zeros(1 << self._bits, np.int32)
        for part in self._corpus.parts():
            np.add.at(counts, self._shingles(self._corpus.words(part))[1], np.int32(1))
        counts -= np.int32(counts.mean())  # what shares a hash by chance
        return counts

    def _shingles(self, index: Index) -> tuple[np.ndarray, np.ndarray]:
        """The place and the hash of each run of words within a row. All numbers count as one word."""
        folded = index.types["folded"].combine_chunks()
        masked = pc.if_else(pc.match_substring_regex(folded, r"^\d"), pa.scalar("0"), folded)
        words = digests(masked)[:, 0][index.ids]
        owners = np.repeat(np.arange(len(index.rows), dtype=np.int32), np.diff(index.offsets))
        count = max(0, len(words) - SHINGLE + 1)
        hashes = np.zeros(count, np.uint64)
        for start in range(SHINGLE):
            hashes += words[start : start + count]
            hashes *= _MIXER
        places = np.flatnonzero(owners[:count] == owners[SHINGLE - 1 :])
        return places, (hashes[places] >> np.uint64(64 - self._bits)).astype(np.int32)
