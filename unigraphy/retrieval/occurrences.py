"""Where a word or phrase stands in one part of a corpus, from the part's index."""

from bisect import bisect_left, bisect_right
from collections.abc import Hashable, Sequence
from functools import partial
from itertools import groupby
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from unigraphy.arrays import spans
from unigraphy.errors import UserError
from unigraphy.orthography.columns import Column
from unigraphy.orthography.contrasts import Contrasts
from unigraphy.orthography.learned.units import shared_cuts
from unigraphy.orthography.normalizer import FOLD, UNCHANGED, shared_normalizer
from unigraphy.orthography.patterns import AS_LETTERS, word_pattern
from unigraphy.pipelines.corpus.index import Index
from unigraphy.pipelines.corpus.stored import Corpus
from unigraphy.retrieval.translations import translation_index, translation_tokenizer, without_accents
from unigraphy.storage import Location

MAX_PHRASE = 200  # words


class Occurrences(NamedTuple):
    places: np.ndarray
    """For each hit, its row, and where among the row's written words it begins and ends."""
    spellings: pa.Array
    is_rival: np.ndarray
    """For each hit and each word of the query, whether a contrast tells the two apart."""
    attesting: list[np.ndarray]
    """For each word of the query, the rows that have it with its own contrasts, in the phrase or not."""


class Phrase:
    """A query for words. It is looked for in the texts, or else in their `translation`."""

    def __init__(self, corpus: Corpus, query: str, exact: bool, translation: bool) -> None:
        profile = corpus.manifest.profile
        self._corpus, self._in_translation = corpus, translation
        as_written, self._folder = (shared_normalizer(profile, to) for to in (UNCHANGED, FOLD))
        self.tokenizer = translation_tokenizer() if translation else as_written.tokenizer
        is_question = query.lstrip().startswith("¿")
        self.words = self.tokenizer.words(
            (query.rstrip("? ") if is_question else query).translate(AS_LETTERS)
        )
        if not 0 < len(self.words) <= MAX_PHRASE:
            raise UserError(f"search for 1 to {MAX_PHRASE} words, not {len(self.words)}.")
        self._patterns = [{"written": word_pattern(word, as_written)} for word in self.words]
        for word, patterns in zip(self.words, self._patterns, strict=True):
            if not exact and translation:
                patterns["folded"] = without_accents(patterns["written"])
            elif not exact:
                patterns["folded"] = word_pattern(word, self._folder)
        self._contrasts = None if exact or translation else Contrasts(profile)

    def find(self, part: Location) -> Occurrences:
        if self._in_translation:
            column = partial(self._corpus.read, part, ["translation"])
            index = self._corpus.derived((part, "translation"), lambda: translation_index(column()[0]))
            return self._find_in(index, (part, "translation"))
        index, corrected = self._corpus.words(part), self._corpus.read(part, ["corrected"])["corrected"]
        found = self._find_in(index, (part, "words"))
        if corrected.null_count == len(corrected):
            return found
        # The stored index has the words that a learned normalizer made. Those as written are found too.
        texts = self._corpus.read(part, ["text"])["text"]
        written = self._corpus.derived(
            (part, "written"), lambda: Index.of(Column(texts, self.tokenizer).words, self._folder)
        )
        direct = self._find_in(written, (part, "written"))
        is_changed = pc.not_equal(corrected, texts).fill_null(False).to_numpy()[found.places[:, 0]]
        is_changed &= np.diff(written.offsets)[found.places[:, 0]] > 0
        traced = _traced(found.places[is_changed], index, written)
        places, firsts = np.unique(np.concatenate([direct.places, traced]), return_index=True, axis=0)
        is_rival = np.concatenate([direct.is_rival, found.is_rival[is_changed]])[firsts]
        attesting = [*map(np.union1d, direct.attesting, found.attesting)]
        return Occurrences(places, _spellings(written, places), is_rival, attesting)

    def _find_in(self, index: Index, name: Hashable) -> Occurrences:
        ids, offsets = index.ids, index.offsets
        fitting = [_fitting(index.types, patterns) for patterns in self._patterns]
        starts = np.flatnonzero(fitting[0].take(ids))
        for at, fits in enumerate(fitting[1:], 1):
            starts = starts[fits[ids.take(starts + at, mode="clip")]]
        rows = np.searchsorted(offsets, starts, "right") - 1
        inside = starts + len(fitting) <= offsets[rows + 1]
        starts, rows = starts[inside], rows[inside]
        places = np.column_stack([rows, starts - offsets[rows], starts - offsets[rows] + len(fitting)])

        is_rival, attesting = np.zeros((len(rows), len(fitting)), bool), [rows[:0]] * len(fitting)
        for at, (word, fits) in enumerate(zip(self.words, fitting, strict=True)):
            if self._contrasts and fits.any() and self._contrasts.may_matter(word):
                is_same = self._with_same_contrasts(index, word, fits)
                shows = self._corpus.derived((name, "contrast"), partial(self._shows_contrast, index))
                is_rival[:, at] = ~is_same[ids[starts + at]] & shows[rows]
                having = np.searchsorted(offsets, np.flatnonzero(is_same.take(ids)), "right") - 1
                attesting[at] = having[shows[having]]
        return Occurrences(places, _spellings(index, places), is_rival, attesting)

    def _with_same_contrasts(self, index: Index, word: str, fits: np.ndarray) -> np.ndarray:
        assert self._contrasts
        written = index.types["written"].filter(fits)
        forms = pa.table({"written": written, "kept": self._contrasts.forms(written.to_pylist())})
        patterns = {"written": self._patterns[self.words.index(word)]["written"]}
        is_same = fits.copy()
        is_same[fits] = _fitting(forms, patterns | {"kept": self._contrasts.pattern(word)})
        return is_same

    def _shows_contrast(self, index: Index) -> np.ndarray:
        """A row without any may be from a variety that lacks them, where tet is both fire and stone."""
        has = np.zeros(len(index.types), bool)
        for sound in self._corpus.manifest.profile.contrasts:
            has |= pc.match_substring(index.types["written"], sound.lower()).to_numpy()
        return np.diff(np.append(0, np.cumsum(has[index.ids]))[index.offsets]) > 0


def _fitting(types: pa.Table, patterns: dict[str, str]) -> np.ndarray:
    fits = np.zeros(len(types), bool)
    for column, pattern in patterns.items():
        start = pattern[0] if pattern[:1].isalnum() else ""  # it rules out most, and far more quickly
        may_fit = pc.starts_with(types[column], start).to_numpy()
        fits[may_fit] |= pc.match_substring_regex(types[column].filter(may_fit), f"^{pattern}$").to_numpy()
    return fits


def _traced(places: np.ndarray, corrected: Index, written: Index) -> np.ndarray:
    """From hits among the words that a learned normalizer made, to the words that it made them from."""
    traced = []
    for row, same in groupby(places.tolist(), lambda hit: hit[0]):
        old, new = (
            side.types["written"].take(side.rows[row].values).to_pylist() for side in (written, corrected)
        )
        before, after = zip(*shared_cuts(old, new), strict=True)
        traced += [(row, *covering(start, end, after, before)) for _, start, end in same]
    return np.array(traced, np.int64).reshape(-1, 3)


def covering(start: int, end: int, cuts: Sequence[int], other_cuts: Sequence[int]) -> tuple[int, int]:
    """The words of another form of a text that stand for these, given the cuts that the two share."""
    return other_cuts[bisect_right(cuts, start) - 1], other_cuts[bisect_left(cuts, end)]


def _spellings(index: Index, places: np.ndarray) -> pa.Array:
    rows, starts, ends = places.T
    positions, _ = spans(index.offsets[rows] + starts, ends - starts)
    words = index.types["written"].take(index.ids[positions]).combine_chunks()
    return pc.binary_join(pa.LargeListArray.from_arrays(np.append(0, np.cumsum(ends - starts)), words), " ")
