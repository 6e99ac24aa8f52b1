"""Fitting a linear-chain CRF: AdaGrad on the log likelihood, with features dropped at random."""

import numpy as np

from unigraphy.compiled import helper, kernel
from unigraphy.tagging.features import Features

EPOCHS = 15
LEAST_STEPS = 3000  # sentences
RATE = 0.1
DROPOUT = 0.3
NEGLIGIBLE = 1e-3


def fit(features: Features, tags: np.ndarray, sizes: np.ndarray, count: int, seed: int) -> np.ndarray:
    """`features` holds numbers below `count`. Weights for each, then for what follows each tag."""
    width, random = tags.max() + 1, np.random.default_rng(seed)
    weights = np.zeros((count + width, width), np.float32)
    squares = np.full(weights.shape, 0.1, np.float32)
    starts = np.cumsum([0, *sizes])
    for _ in range(max(EPOCHS, min(LEAST_STEPS // len(sizes), 200))):
        order = random.permutation(np.flatnonzero(sizes))
        _epoch(features, tags, starts, order, weights, squares, random.integers(1 << 31))
    return weights


@kernel
def _epoch(
    features: Features,
    tags: np.ndarray,
    starts: np.ndarray,
    order: np.ndarray,
    weights: np.ndarray,
    squares: np.ndarray,
    seed: int,
) -> None:
    np.random.seed(seed)
    width = weights.shape[1]
    first_move = len(weights) - width
    for sentence in order:
        start, end = starts[sentence], starts[sentence + 1]
        seen = [_sample(features, word) for word in range(start, end)]
        scores = np.zeros((end - start, width), np.float32)
        for at, rows in enumerate(seen):
            for row in rows:
                for tag in range(width):
                    scores[at, tag] += weights[row, tag] / (1 - DROPOUT)
        errors, move_errors = _errors(scores, np.exp(weights[first_move:]), tags[start:end])
        for at, rows in enumerate(seen):
            for tag in range(width):
                if abs(errors[at, tag]) > NEGLIGIBLE:
                    for row in rows:
                        _climb(weights, squares, row, tag, errors[at, tag])
        for before in range(width):
            for tag in range(width):
                _climb(weights, squares, first_move + before, tag, move_errors[before, tag])


@helper
def _sample(features: Features, word: int) -> np.ndarray:
    kind = features.types[word]
    rows = np.concatenate(
        (features.of_word[features.starts[kind] : features.starts[kind + 1]], features.context[word])
    )
    kept = 0
    for row in rows:
        rows[kept] = row
        kept += np.random.random() >= DROPOUT
    return rows[:kept]


@helper
def _climb(weights: np.ndarray, squares: np.ndarray, row: int, tag: int, error: float) -> None:
    squares[row, tag] += error * error
    weights[row, tag] += RATE * error / np.sqrt(squares[row, tag])


@helper
def _errors(scores: np.ndarray, moves: np.ndarray, tags: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How much oftener each tag, and each move between two, occurs than forward-backward expects."""
    length, width = scores.shape
    odds, forward = np.empty((length, width)), np.zeros((length, width))
    totals = np.zeros(length)
    for at in range(length):
        top = scores[at].max()
        for tag in range(width):
            odds[at, tag] = np.exp(max(scores[at, tag] - top, -50))
            arriving = 1.0 if at == 0 else 0.0
            for before in range(width if at else 0):
                arriving += forward[at - 1, before] * moves[before, tag]
            forward[at, tag] = arriving * odds[at, tag]
            totals[at] += forward[at, tag]
        for tag in range(width):
            forward[at, tag] /= totals[at]
    errors, move_errors, backward = (
        np.zeros((length, width)),
        np.zeros((width, width)),
        np.ones((length, width)),
    )
    for at in range(length - 1, -1, -1):
        for tag in range(width):
            errors[at, tag] = (tag == tags[at]) - forward[at, tag] * backward[at, tag]
        for before in range(width if at else 0):
            backward[at - 1, before] = 0
            for tag in range(width):
                onward = moves[before, tag] * odds[at, tag] * backward[at, tag] / totals[at]
                backward[at - 1, before] += onward
                move_errors[before, tag] -= forward[at - 1, before] * onward
        if at:
            move_errors[tags[at - 1], tags[at]] += 1
    return errors, move_errors
