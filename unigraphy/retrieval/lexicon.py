"""The words of a corpus's kept rows: how each is spelt, who uses it, and where it stands."""

from collections import Counter, defaultdict
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from unigraphy.orthography.contrasts import Contrasts
from unigraphy.orthography.normalizer import FOLD, shared_normalizer
from unigraphy.pipelines.corpus.index import Index
from unigraphy.pipelines.corpus.languages import foreign_rows
from unigraphy.pipelines.corpus.stored import Corpus
from unigraphy.retrieval.translations import translation_index

IDEAL_EXAMPLE = 9  # words
EXAMPLES_LOOKED_AT = 200  # of a word's best rows, for ones from different varieties
EXAMPLE_LETTERS = 300
LEAST_RIVAL = 0.05
"""A spelling that is rarer than this, beside another with the same `fold`, is taken for a slip."""


class Example(NamedTuple):
    text: str
    translation: str | None
    variety: str | None
    file: str
    line: int


class Usage(NamedTuple):
    """How much each variety, or each source, uses each spelling and each word."""

    names: list[str]
    spellings: csr_array
    """A row for each spelling, and a column for each name."""
    words: csr_array
    """A row for each word."""
    sizes: np.ndarray
    """How many words each has in all."""

    def counts(self, matrix: csr_array, row: int) -> Counter[str]:
        """A row of `spellings` or of `words`, the highest count first."""
        return Counter({self.names[at]: count for at, count in _summed(matrix, [row]).most_common()})


class Lexicon:
    """Words are numbered from the commonest. Numerals and rows in other languages are left out."""

    def __init__(self, corpus: Corpus) -> None:
        self._profile = corpus.manifest.profile
        has_languages = corpus.manifest.version > 1
        is_own = ~foreign_rows(
            corpus.table(columns=["language" if has_languages else "line"]), self._profile
        ).to_numpy()
        self._rows = corpus.table(columns=[*Example._fields, "source"]).filter(is_own).combine_chunks()
        index = Index.join([corpus.words(part) for part in corpus.parts()]).filter(is_own)
        self.written, self._tokens, firsts = _counts_by_row(index)
        """The spellings, in lower case, and how often each row has each."""
        self.uses = self._tokens.sum(axis=0)
        self._folded: list[str] = index.types["folded"].take(firsts).to_pylist()
        groups = self._groups()
        totals = np.bincount(groups, self.uses).astype(np.int64)
        order = np.argsort(-totals, kind="stable")[: np.count_nonzero(totals)]
        self.counts, self._word_of = totals[order], np.zeros(len(totals), np.int64)
        self._word_of[order] = np.arange(len(order))
        self._word_of = self._word_of[groups]
        self._members = _one_hot(self._word_of, len(order))
        self._by_word = np.lexsort((-self.uses, self._word_of))
        self._starts = np.searchsorted(self._word_of[self._by_word], np.arange(len(order) + 1))
        self.headwords = [self.written[at] for at in self._by_word[self._starts[:-1]]]
        self.varieties, self.sources = self._usage("variety"), self._usage("source")
        self.groups = self.varieties if self.varieties.names else self.sources
        """Where no row has a variety, each source stands for one."""

    def spellings(self, word: int) -> np.ndarray:
        """Places in `written`, the commonest first."""
        return self._by_word[self._starts[word] : self._starts[word + 1]]

    def find(self, spelling: str) -> list[int]:
        """The words that a spelling may stand for: its own first, if the corpus has it."""
        folded = shared_normalizer(self._profile, FOLD).tokens(spelling)
        places = np.flatnonzero(self._folded_column == " ".join(folded))
        own = [at for at in places if self.written[at] == spelling.strip().lower()]
        return list(dict.fromkeys([*self._word_of[own].tolist(), *sorted(self._word_of[places].tolist())]))

    def examples(self, word: int, count: int) -> list[Example]:
        """Rows of a handy length, with translations if any have them, and from different varieties."""
        rows, by_word = self._example_order, self._rows_by_word
        best = rows[by_word.indices[by_word.indptr[word] : by_word.indptr[word + 1]][:EXAMPLES_LOOKED_AT]]
        is_repeat = np.ones(len(best), bool)
        is_repeat[np.unique(self._group_of_row[best], return_index=True)[1]] = False
        chosen = best[np.argsort(is_repeat, kind="stable")[:count]].tolist()
        spellings = [self.written[at] for at in self.spellings(word)]
        found = (Example(*(column[row].as_py() for column in self._example_columns)) for row in chosen)
        return [one._replace(text=_around(one.text, spellings)) for one in found]

    @cached_property
    def translations(self) -> tuple[list[str], csr_array, csr_array]:
        """The translations' words; which translated rows have each of ours; and which of theirs each has."""
        rows = np.flatnonzero(self._is_translated)
        words, theirs, _ = _counts_by_row(translation_index(self._rows["translation"].take(rows)))
        return words, (self._tokens[rows] @ self._members).T.tocsr().sign(), theirs.sign()

    def _groups(self) -> np.ndarray:
        """A number for each spelling. Those with one `fold` share it, unless they are rival words."""
        groups = pa.array(self._folded, pa.string()).dictionary_encode().indices.to_numpy().astype(np.int64)
        sounds, free = [sound.lower() for sound in self._profile.contrasts], len(groups)
        has_sound = np.array([any(sound in word for sound in sounds) for word in self.written], bool)
        mixed = np.flatnonzero((np.bincount(groups)[groups] > 1) & np.isin(groups, groups[has_sound]))
        if not len(mixed):
            return groups
        # Only a row that has the sounds can show that a word lacks them.
        telling = np.flatnonzero(self._tokens @ has_sound)
        sources = _one_hot(_numbers(self._rows["source"])[1][telling], len(self._rows))
        seen = (self._tokens[telling][:, mixed].T @ sources).tocsr()
        forms = Contrasts(self._profile).forms([self.written[at] for at in mixed])
        by_group: dict[int, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
        for place, (group, form) in enumerate(zip(groups[mixed].tolist(), forms, strict=True)):
            by_group[group][form].append(place)
        for by_form in by_group.values():
            if len(by_form) > 1 and _are_rivals([_summed(seen, places) for places in by_form.values()]):
                for places in by_form.values():
                    groups[mixed[places]], free = free, free + 1
        return groups

    def _usage(self, column: str) -> Usage:
        names, numbers = _numbers(self._rows[column])
        spellings = (self._tokens.T @ _one_hot(numbers, len(names) + 1)).tocsr()[:, : len(names)]
        return Usage(names, spellings, self._members.T.tocsr() @ spellings, spellings.sum(axis=0))

    @cached_property
    def _folded_column(self) -> np.ndarray:
        return np.array(self._folded, object)

    @cached_property
    def _is_translated(self) -> np.ndarray:
        return pc.not_equal(self._rows["translation"], "").fill_null(False).to_numpy()

    @cached_property
    def _group_of_row(self) -> np.ndarray:
        return _numbers(self._rows["variety" if self.varieties.names else "source"])[1]

    @cached_property
    def _example_columns(self) -> list[pa.Array]:
        return [self._rows[name].combine_chunks() for name in Example._fields]

    @cached_property
    def _example_order(self) -> np.ndarray:
        misfit = np.abs(np.log(np.maximum(self._tokens.sum(axis=1), 1) / IDEAL_EXAMPLE))
        return np.argsort(misfit - 1.5 * self._is_translated, kind="stable")

    @cached_property
    def _rows_by_word(self) -> csr_array:
        """For each word, places in `_example_order`, in order."""
        return (self._tokens[self._example_order] @ self._members).T.tocsr().sorted_indices()


def _counts_by_row(index: Index) -> tuple[list[str], csr_array, np.ndarray]:
    """The distinct words that have a letter, their counts in each row, and a place in `types` for each."""
    distinct = index.types["written"].combine_chunks().dictionary_encode()
    numbers = distinct.indices.to_numpy()
    counts = csr_array(
        (np.ones(len(index.ids), np.int32), numbers[index.ids], index.offsets.copy()),
        (len(index.rows), len(distinct.dictionary)),
    )
    is_word = pc.match_substring_regex(distinct.dictionary, r"\pL").to_numpy(zero_copy_only=False)
    used = np.flatnonzero(is_word & (np.bincount(counts.indices, minlength=len(is_word)) > 0))
    counts = counts[:, used]
    counts.sum_duplicates()
    return distinct.dictionary.take(used).to_pylist(), counts, np.unique(numbers, return_index=True)[1][used]


def _numbers(column: pa.ChunkedArray) -> tuple[list[str], np.ndarray]:
    """The distinct values, and each row's place among them. An empty cell comes after them all."""
    encoded = column.combine_chunks().dictionary_encode()
    return encoded.dictionary.to_pylist(), encoded.indices.fill_null(len(encoded.dictionary)).to_numpy()


def _one_hot(numbers: np.ndarray, width: int) -> csr_array:
    ones = np.ones(len(numbers), np.int32)
    return csr_array((ones, numbers, np.arange(len(numbers) + 1)), (len(numbers), width))


def _summed(counts: csr_array, rows: list[int]) -> Counter[int]:
    total = Counter[int]()
    for own in (slice(counts.indptr[row], counts.indptr[row + 1]) for row in rows):
        total.update(dict(zip(counts.indices[own].tolist(), counts.data[own].tolist(), strict=True)))
    return total


def _are_rivals(forms: list[Counter[int]]) -> bool:
    """Whether some source keeps two forms apart, given each form's count in each source."""
    for source in {source for counts in forms for source in counts}:
        *_, second, first = sorted(counts[source] for counts in forms)
        if second > LEAST_RIVAL * first:
            return True
    return False


def _around(text: str, spellings: list[str]) -> str:
    """Of a long row, the part that has the word."""
    if len(text) <= EXAMPLE_LETTERS:
        return text
    at = next((at for at in map(text.lower().find, spellings) if at >= 0), 0)
    start = text.rfind(" ", 0, max(0, at - EXAMPLE_LETTERS // 2)) + 1
    start = start if at - start < EXAMPLE_LETTERS * 0.75 else at
    end = start + EXAMPLE_LETTERS
    if end >= len(text):
        return "…" * (start > 0) + text[start:]
    return "…" * (start > 0) + text[start : max(text.rfind(" ", at, end), end - 40)] + "…"
