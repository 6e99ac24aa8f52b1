"""GloVe: counting co-occurrences, and fitting vectors to them.

For each pair that occurs x times, the fit lowers

    min(1, x / 100)^0.75 · (word · context + word's bias + context's bias - log x)²

by AdaGrad, with one sum of squared gradients for a row in place of one for each coordinate.
"""

import numpy as np

from unigraphy.compiled import kernel
from unigraphy.embeddings.kernels.simd import LANES, fetch, load, row, spread, store, total
from unigraphy.embeddings.tokens import END

BIAS, SQUARES, BIAS_SQUARES = range(3)
"""The columns of a row's state."""
MAX_ERROR = 10


@kernel
def count_pairs(
    stream: np.ndarray, places: np.ndarray, ends: np.ndarray, window: int, sums: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """How many words come before each word, which they are, and the sum of 1 / distance for each.

    `places` lists where each word stands in `stream`, up to its entry in `ends`. `sums` has a zero for
    every word of the vocabulary.
    """
    room = min(window * len(places), len(ends) * len(sums))
    sizes, contexts, counts = (
        np.empty(len(ends), np.int64),
        np.empty(room, np.int32),
        np.empty(room, np.float32),
    )
    found = start = 0
    for word in range(len(ends)):
        first = found
        for place in places[start : ends[word]]:
            for distance in range(1, window + 1):
                context = stream[place - distance]
                if context == END:
                    break
                if sums[context] == 0:
                    contexts[found] = context
                    found += 1
                sums[context] += 1 / distance
        for entry in range(first, found):
            counts[entry] = sums[contexts[entry]]
            sums[contexts[entry]] = 0
        sizes[word], start = found - first, ends[word]
    return sizes, contexts[:found], counts[:found]


@kernel
def fit(
    pairs: np.ndarray,
    targets: np.ndarray,
    vectors: np.ndarray,
    states: np.ndarray,
    dim: int,
    rate: float,
) -> None:
    """Take a step for each pair of rows of `vectors`, towards its log count and by its weight."""
    width, speed = vectors.shape[1], np.float32(rate)
    for pair in range(len(pairs)):
        if pair + 2 < len(pairs):
            fetch(row(vectors, pairs[pair + 2, 0]), width)
            fetch(row(vectors, pairs[pair + 2, 1]), width)
        i, j = pairs[pair, 0], pairs[pair, 1]
        word, context = row(vectors, i), row(vectors, j)
        product = word_squares = context_squares = spread(0)
        for at in range(0, width, LANES):
            w, c = load(word, at), load(context, at)
            product += w * c
            word_squares += w * w
            context_squares += c * c
        error = targets[pair, 1] * (total(product) + states[i, BIAS] + states[j, BIAS] - targets[pair, 0])
        error = min(max(error, np.float32(-MAX_ERROR)), np.float32(MAX_ERROR))

        word_step = spread(speed * error / np.sqrt(states[i, SQUARES]))
        context_step = spread(speed * error / np.sqrt(states[j, SQUARES]))
        for at in range(0, width, LANES):
            w, c = load(word, at), load(context, at)
            store(word, at, w - word_step * c)
            store(context, at, c - context_step * w)
        states[i, SQUARES] += error * error * total(context_squares) / np.float32(dim)
        states[j, SQUARES] += error * error * total(word_squares) / np.float32(dim)
        for side in (i, j):
            states[side, BIAS] -= speed * error / np.sqrt(states[side, BIAS_SQUARES])
            states[side, BIAS_SQUARES] += error * error
