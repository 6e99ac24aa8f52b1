"""FastText at nearly Word2Vec's cost, for a model that is aligned afterwards.

Most of a FastText step goes to the rows of the word's n-grams. Here a word learns in one vector instead,
and meets its rows just twice in each piece of the corpus. Its base is the vector as it was when they last
met, so the difference is what the rows have still to get. Threads share both, and see each other's steps.
"""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from unigraphy.arrays import distinct
from unigraphy.compiled import helper, kernel
from unigraphy.embeddings.kernels.predictive import Bags
from unigraphy.embeddings.kernels.simd import LANES, Row, add_and_fetch, clear, load, row, store
from unigraphy.embeddings.problems import PredictiveProblem, update_scales
from unigraphy.embeddings.tokens import END
from unigraphy.embeddings.trainers.common import zero_rows

ROWS_AHEAD = 2  # by which rows are fetched before they are needed


class WholeWords:
    def __init__(self, problem: PredictiveProblem, pieces: int) -> None:
        self._problem, settings, bags = problem, problem.settings, problem.bags
        words = problem.vocabulary.words
        self._vectors, self._bases = zero_rows(len(words), settings.dim), zero_rows(len(words), settings.dim)
        each = np.arange(len(words))
        self._own_rows = Bags.counted(each, each, np.ones(len(words)))._replace(sizes=bags.sizes)
        self._ranks = np.argsort(sorted(range(len(words)), key=words.__getitem__))
        # A word that is used often enough goes all the way to its best place: that is one full update.
        uses = problem.kept_counts / pieces * (settings.threads or 1)
        updates = bags.row_totals(np.minimum(1, settings.rate * uses), len(problem.inputs))
        self._update_bags = bags._replace(shares=update_scales(updates)[bags.rows])

    @contextmanager
    def learning(self, words: np.ndarray) -> Iterator[tuple[np.ndarray, Bags]]:
        """The rows to train these words in, and their bags, which have one row each."""
        used = distinct(words[words != END])
        used = used[np.argsort(self._ranks[used])]  # alphabetical neighbours share rows, in the cache
        arrays = self._problem.inputs, self._vectors, self._bases, zero_rows(1, self._problem.settings.dim)
        _pull(used, self._problem.bags, *arrays)
        yield self._vectors, self._own_rows
        _push(used, self._update_bags, *arrays)


@helper
def _later(rows: np.ndarray, bags: Bags, words: np.ndarray, place: int, entry: int) -> Row:
    """The row that is needed `ROWS_AHEAD` after an entry of the word at this place."""
    later, end = entry + ROWS_AHEAD, bags.starts[words[place] + 1]
    if later >= end and place + 1 < len(words):
        later += bags.starts[words[place + 1]] - end
    return row(rows, bags.rows[min(later, len(bags.rows) - 1)])


@kernel
def _pull(
    words: np.ndarray,
    bags: Bags,
    rows: np.ndarray,
    vectors: np.ndarray,
    bases: np.ndarray,
    scratch: np.ndarray,
) -> None:
    """Bring into each word's vector what other words have done to its rows."""
    width, mean = rows.shape[1], row(scratch, 0)
    for place, word in enumerate(words):
        vector, base = row(vectors, word), row(bases, word)
        clear(mean, width)
        for entry in range(bags.starts[word], bags.starts[word + 1]):
            later = _later(rows, bags, words, place, entry)
            add_and_fetch(mean, bags.shares[entry], row(rows, bags.rows[entry]), later, width)
        for at in range(0, width, LANES):
            store(vector, at, load(vector, at) - load(base, at) + load(mean, at))
            store(base, at, load(mean, at))


@kernel
def _push(
    words: np.ndarray,
    bags: Bags,
    rows: np.ndarray,
    vectors: np.ndarray,
    bases: np.ndarray,
    scratch: np.ndarray,
) -> None:
    """Add what each word has learned to each of its rows, times that row's share."""
    width, learned = rows.shape[1], row(scratch, 0)
    for place, word in enumerate(words):
        vector, base = row(vectors, word), row(bases, word)
        for at in range(0, width, LANES):
            now = load(vector, at)
            store(learned, at, now - load(base, at))
            store(base, at, now)
        for entry in range(bags.starts[word], bags.starts[word + 1]):
            later = _later(rows, bags, words, place, entry)
            add_and_fetch(row(rows, bags.rows[entry]), bags.shares[entry], learned, later, width)
