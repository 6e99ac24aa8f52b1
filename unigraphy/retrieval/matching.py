"""Which rows of two texts say the same, and how likely each pair is.

A pair is judged by how far its score stands above those of its two rows' runners-up, as in Artetxe and
Schwenk, "Margin-based Parallel Corpus Mining with Multilingual Sentence Embeddings", and by its rows'
lengths. Both are measured in units that the texts themselves give, so one set of weights serves any model.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from unigraphy.arrays import numbered, sizes_of
from unigraphy.embeddings.model import Model
from unigraphy.embeddings.ranking import best_of_each, by_margin, pair_scores
from unigraphy.retrieval.ordering import in_order, match_in_order

CANDIDATES, RUNNERS_UP = 8, 4  # of each row
USUAL_RUNNER_UP, USUAL_SPREAD = 0.3, 0.04  # for texts with too few rows to tell

# Logistic regressions on `Scorer.features`, from `benchmarks/pairing.py --fit`.
ANYWHERE = np.array([-2.52, 1.71, 0.63, -1.51])
"""The log odds that a row's best free candidate is its partner, where half of such candidates are."""
NEARBY = np.array([0.17, 1.32, 0.56, -0.78])
"""The log likelihood ratio of a pair, against two rows that only stand near each other."""
SURE = 0.9
OUT_OF_ORDER = 5  # what a pair loses in log odds for standing out of the texts' order


class Matching(NamedTuple):
    first: np.ndarray
    second: np.ndarray
    """Places in the two texts. No row is in two pairs."""
    chances: np.ndarray
    is_ordered: bool


class Scorer:
    """The evidence for pairs of distinct texts."""

    def __init__(self, model: Model, first: Sequence[str], second: Sequence[str], translation: bool) -> None:
        self._model, self._texts, self._translation = model, (first, second), translation
        self._vectors = ours, theirs = model.encode(first), model.encode(second, translation=translation)
        self._lengths = [np.log(sizes_of(texts) + 10) for texts in self._texts]
        forward = by_margin(ours, theirs, CANDIDATES).places + np.arange(len(first))[:, None] * len(second)
        backward = by_margin(theirs, ours, CANDIDATES).places * len(second) + np.arange(len(second))[:, None]
        self.candidates = np.divmod(np.union1d(forward, backward), len(second))
        self.scores = self.score(*self.candidates)
        self._best = [
            np.minimum.accumulate(best_of_each(rows, self.scores, RUNNERS_UP + 1, USUAL_RUNNER_UP), axis=1)
            for rows in self.candidates
        ]
        spreads = np.concatenate([best[:, 1] - best[:, -1] for best in self._best])
        spreads = spreads[spreads > 0]
        self._spread = (spreads.sum() + 10 * USUAL_SPREAD) / (len(spreads) + 10)
        self._ratio, self._ratio_spread = 0.0, 1.0
        leads = self.features(*self.candidates, self.scores)[:, 2]
        clear = np.argsort(-leads)[: max(1, np.count_nonzero(leads > 1))]
        ratios = self._ratios(*(rows[clear] for rows in self.candidates))
        self._ratio = np.median(ratios)
        self._ratio_spread = max(0.08, (np.abs(ratios - self._ratio).sum() + 5 * 0.2) / (len(ratios) + 5))

    def score(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        return pair_scores(
            self._model, *self._texts[::-1], self._vectors[::-1], second, first, self._translation
        )

    def features(self, first: np.ndarray, second: np.ndarray, scores: np.ndarray) -> np.ndarray:
        """1, the margin over the runners-up, the lead over the best rival, and the lengths' misfit."""
        own = [best[rows] for best, rows in zip(self._best, (first, second), strict=True)]
        margin = scores - sum(best[:, 1:].mean(axis=1) for best in own) / 2
        lead = scores - np.maximum(*(np.where(scores >= best[:, 0], best[:, 1], best[:, 0]) for best in own))
        misfit = np.log1p(((self._ratios(first, second) - self._ratio) / self._ratio_spread) ** 2 / 4)
        return np.column_stack([scores * 0 + 1, margin / self._spread, lead / self._spread, misfit])

    def _ratios(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        return self._lengths[0][first] - self._lengths[1][second]


def match(model: Model, first: Sequence[str], second: Sequence[str], translation: bool) -> Matching:
    """Each row's likeliest partner, however unlikely. `translation` is about the second text."""
    (ours, our_ids), (theirs, their_ids) = numbered(first), numbered(second)
    scorer = Scorer(model, ours, theirs, translation)
    odds = scorer.features(*scorer.candidates, scorer.scores) @ ANYWHERE
    chosen = one_to_one(*scorer.candidates, np.where(scorer.scores > 0, odds, -np.inf))
    our_rows, their_rows = _places(our_ids), _places(their_ids)
    pairs = [
        (*rows, chance)
        for a, b, chance in zip(
            *(rows[chosen] for rows in scorer.candidates), _chances(odds[chosen]), strict=True
        )
        for rows in zip(
            our_rows[a], their_rows[b], strict=False
        )  # a repeated text takes its partners in turn
    ]
    found = np.array(sorted(pairs)).reshape(-1, 3)
    a, b, chances = found[:, 0].astype(np.int64), found[:, 1].astype(np.int64), found[:, 2]
    is_single = (np.bincount(our_ids)[our_ids[a]] == 1) & (np.bincount(their_ids)[their_ids[b]] == 1)
    sure = np.flatnonzero((chances > SURE) & is_single)
    if (chain := in_order(b[sure])) is None:
        return Matching(a, b, chances, False)

    def evidence(rows: np.ndarray, others: np.ndarray) -> np.ndarray:
        ids = our_ids[rows], their_ids[others]
        return scorer.features(*ids, scorer.score(*ids)) @ NEARBY

    anchors = sure[chain]
    between = match_in_order(a[anchors], b[anchors], (len(first), len(second)), evidence)
    # A pair that is out of order stands only if it is beyond doubt.
    is_anchor = np.isin(np.arange(len(a)), anchors)
    chances = np.where(is_anchor, chances, expit(logit(chances) - OUT_OF_ORDER))
    a, b, chances = (np.concatenate(parts) for parts in zip((a, b, chances), between, strict=True))
    chosen = one_to_one(a, b, chances)
    chosen = chosen[np.argsort(a[chosen])]
    return Matching(a[chosen], b[chosen], chances[chosen], True)


def one_to_one(first: np.ndarray, second: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Competitive linking: the best pairs first, each row at most once."""
    order = np.argsort(-scores, kind="stable")[: np.count_nonzero(scores > -np.inf)]
    ours, theirs, chosen = set[int](), set[int](), []
    for at, a, b in zip(order.tolist(), first[order].tolist(), second[order].tolist(), strict=True):
        if a not in ours and b not in theirs:
            ours.add(a)
            theirs.add(b)
            chosen.append(at)
    return np.array(chosen, np.int64)


def _chances(odds: np.ndarray) -> np.ndarray:
    """The share of rows that have a partner is estimated along with them, by expectation maximization."""
    share = 0.5
    for _ in range(30):
        share = (expit(odds + logit(share)).sum() + 2) / (len(odds) + 4)
    return expit(odds + logit(share))


def _places(ids: np.ndarray) -> list[np.ndarray]:
    return np.split(np.argsort(ids, kind="stable"), np.bincount(ids).cumsum()[:-1])
