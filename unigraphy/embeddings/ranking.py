"""Finding the texts that say what a query says: cosine, then a margin, then reranking by words.

The margin is CSLS (Conneau et al., "Word Translation Without Parallel Data"). The reranker matches words
greedily, like BERTScore (Zhang et al., "BERTScore: Evaluating Text Generation with BERT"), and prefers
words at the same relative position.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from unigraphy.arrays import numbered, spans
from unigraphy.embeddings.vectors import lengths

if TYPE_CHECKING:
    from collections.abc import Sequence

    from unigraphy.embeddings.model import Model

NEIGHBOURS, MARGIN = 4, 0.5
"""A text loses this share of its mean score with that many of its nearest queries.

A harsher margin does better where each text has one query, and far worse where several queries want one text.
"""
WORDS_SHARE = 0.8  # of a pair's score
CANDIDATES = 20  # that are reranked, unless more are asked for
COSINES_AT_ONCE = 1 << 24
GROUP = 16  # scores; NumPy finds their maximum many times faster than it partitions them
MOST_WORDS = 200  # of one text that the reranker reads: the weightiest
DISTORTION = 0.5
"""The share of a cosine that two words lose by being at opposite ends of their texts."""


class Ranked(NamedTuple):
    places: np.ndarray
    scores: np.ndarray


@dataclass(frozen=True)
class Words:
    """The words of some texts that have a vector. Text i has `sizes[i]` of them, from `starts[i]` on."""

    vectors: np.ndarray
    """A row of length 1 for each distinct word."""
    ids: np.ndarray
    weights: np.ndarray
    """Each word's share of its text."""
    positions: np.ndarray
    """From 0 at the start of its text to 1 at the end."""
    starts: np.ndarray
    sizes: np.ndarray

    @classmethod
    def of(cls, model: Model, texts: Sequence[str]) -> Self:
        tokens, counts = model.normalizer.all_tokens(texts)
        forms, ids = numbered(tokens)
        terms, sizes = model.terms(forms), np.array(counts, np.int64)
        places, owners = spans(np.zeros_like(sizes), sizes)
        weights = (lengths(terms) * terms.any(axis=1))[ids]
        kept = np.sort(np.lexsort((-weights, owners))[places < MOST_WORDS])
        kept = kept[weights[kept] > 0]
        positions = ((places + 0.5) / sizes[owners])[kept].astype(np.float32)
        weights, owners = weights[kept], owners[kept]
        shares = (weights / np.bincount(owners, weights)[owners]).astype(np.float32)
        sizes = np.bincount(owners, minlength=len(texts))
        return cls(
            terms / lengths(terms)[:, None], ids[kept], shares, positions, sizes.cumsum() - sizes, sizes
        )


def rank(model: Model, queries: Sequence[str], texts: Sequence[str], k: int, translation: bool) -> Ranked:
    """`Model.rank`. The margin is taken twice: on the cosines for the candidates, and on their scores."""
    vectors = model.encode(queries, translation=translation), model.encode(texts)
    places = by_margin(*vectors, max(k, CANDIDATES)).places
    if not places.size:
        return Ranked(places, places.astype(np.float32))
    # The queries that compete for a text are those that have it as a candidate, and those nearest to it.
    read = np.unique(places)
    nearest = [
        _best(vectors[1][read[run]] @ vectors[0].T, NEIGHBOURS).places
        for run in _runs(len(read), len(queries))
    ]
    candidates = places * len(queries) + np.arange(len(queries))[:, None]
    pairs = np.union1d(candidates, read[:, None] * len(queries) + np.vstack(nearest))
    found, asked = np.divmod(pairs, len(queries))
    scores = pair_scores(model, queries, texts, vectors, asked, found, translation)
    crowding = best_of_each(found, scores, NEIGHBOURS, 0).mean(axis=1)
    scores = (scores - MARGIN * crowding[found])[np.searchsorted(pairs, candidates)]
    order = np.lexsort((places, -scores))[:, :k]
    return Ranked(np.take_along_axis(places, order, 1), np.take_along_axis(scores, order, 1))


def by_margin(queries: np.ndarray, texts: np.ndarray, count: int) -> Ranked:
    """For each query's vector, the `count` best of the texts' vectors, in no order.

    A text loses a share of its mean cosine to its nearest queries, so that one which is near to everything
    does not come first for everything. Missing neighbours count 0, so a lone query ranks by cosine.
    """
    count = min(count, len(texts))
    found = Ranked(np.zeros((len(queries), count), np.int64), np.zeros((len(queries), count), np.float32))
    if not found.places.size:
        return found
    crowding = np.concatenate(
        [_best(texts[run] @ queries.T, NEIGHBOURS).scores.sum(1) for run in _runs(len(texts), len(queries))]
    )
    for run in _runs(len(queries), len(texts)):
        scores = queries[run] @ texts.T
        scores -= MARGIN * crowding / NEIGHBOURS
        found.places[run], found.scores[run] = _best(scores, count)
    return found


def best_of_each(owners: np.ndarray, scores: np.ndarray, count: int, missing: float) -> np.ndarray:
    """A row for each owner, with its `count` best scores in order."""
    order = np.lexsort((-scores, owners))
    owners, scores = owners[order], scores[order]
    ranks = np.arange(len(owners)) - np.searchsorted(owners, owners)
    best = np.full((owners[-1] + 1, count), missing, np.float32)
    best[owners[ranks < count], ranks[ranks < count]] = scores[ranks < count]
    return best


def pair_scores(
    model: Model,
    queries: Sequence[str],
    texts: Sequence[str],
    vectors: tuple[np.ndarray, np.ndarray],
    query_places: np.ndarray,
    text_places: np.ndarray,
    translation: bool,
) -> np.ndarray:
    """For each listed query and text, a blend of their words' match and of their `vectors`' cosine."""
    scores = WORDS_SHARE * _word_scores(model, queries, texts, query_places, text_places, translation)
    for run in _runs(len(scores), 2 * vectors[0].shape[1]):
        cosines = np.einsum("ij,ij->i", vectors[0][query_places[run]], vectors[1][text_places[run]])
        scores[run] += (1 - WORDS_SHARE) * cosines
    return scores


def _word_scores(
    model: Model,
    queries: Sequence[str],
    texts: Sequence[str],
    query_places: np.ndarray,
    text_places: np.ndarray,
    translation: bool,
) -> np.ndarray:
    """From 0 to 1, how well the words of each listed query and text match.

    Each word takes its best cosine in the other text. These are averaged by the words' weights in each
    direction, and the score is the harmonic mean of the two.
    """
    asked, query_places = np.unique(query_places, return_inverse=True)
    read, text_places = np.unique(text_places, return_inverse=True)
    first = Words.of(model.side(translation), [queries[at] for at in asked.tolist()])
    second = Words.of(model, [texts[at] for at in read.tolist()])
    scores = np.zeros(len(query_places), np.float32)
    pairs = np.flatnonzero(first.sizes[query_places] * second.sizes[text_places])
    pairs = pairs[np.argsort(query_places[pairs], kind="stable")]
    is_first = (np.diff(query_places[pairs], prepend=-1) > 0) | (np.arange(len(pairs)) % 256 == 0)
    for run in np.split(pairs, np.flatnonzero(is_first))[1:]:  # of one query, and of bounded memory
        scores[run] = _match(first, query_places[run[0]], second, text_places[run])
    return scores


def _match(first: Words, query: int, second: Words, texts: np.ndarray) -> np.ndarray:
    own, sizes = slice(first.starts[query], first.starts[query] + first.sizes[query]), second.sizes[texts]
    others, starts = spans(second.starts[texts], sizes)[0], sizes.cumsum() - sizes
    cosines = first.vectors[first.ids[own]] @ second.vectors[second.ids[others]].T
    cosines *= 1 - DISTORTION * np.abs(first.positions[own, None] - second.positions[others])
    recall = first.weights[own] @ np.maximum.reduceat(cosines, starts, axis=1).clip(1e-9)
    precision = np.add.reduceat(second.weights[others] * cosines.max(axis=0).clip(1e-9), starts)
    return 2 * precision * recall / (precision + recall)


def _runs(rows: int, columns: int) -> list[slice]:
    step = max(1, COSINES_AT_ONCE // columns)
    return [slice(start, start + step) for start in range(0, rows, step)]


def _best(scores: np.ndarray, count: int) -> Ranked:
    """Each row's highest scores, in no order. They all lie in the groups that have the highest maxima."""
    (rows, width), groups = scores.shape, scores.shape[1] // GROUP
    if groups < 4 * count:
        places = np.argpartition(scores, -min(count, width), axis=1)[:, -count:]
    else:
        maxima = scores[:, : groups * GROUP].reshape(rows, GROUP, groups).max(axis=1)
        members = _best(maxima, count).places[:, :, None] + groups * np.arange(GROUP)
        ungrouped = np.tile(np.arange(groups * GROUP, width), (rows, 1))
        places = np.hstack([members.reshape(rows, count * GROUP), ungrouped])
        order = np.argpartition(np.take_along_axis(scores, places, 1), -count, axis=1)
        places = np.take_along_axis(places, order[:, -count:], 1)
    return Ranked(places, np.take_along_axis(scores, places, 1))
