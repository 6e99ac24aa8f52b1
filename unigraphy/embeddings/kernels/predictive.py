"""Skip-gram and CBOW with negative sampling, for Word2Vec and FastText alike.

A word is a bag of input rows, and its vector is their weighted mean. One step takes a hidden vector
h and climbs

    Σ log σ(h · output[p]) over the positives p  +  weight · Σ log σ(-h · output[n]) over the negatives n.

In skip-gram h is the centre word, and the positives are its whole context. They share one draw of
negatives, whose weight keeps the expected gradient of a draw for each. In CBOW h is the mean of
the context's rows, and the one positive is the centre word.
"""

from typing import NamedTuple

import numpy as np

from unigraphy.compiled import helper, kernel
from unigraphy.embeddings.kernels.simd import (
    LANES,
    Row,
    add,
    add_and_fetch,
    clear,
    copy,
    dot,
    fetch,
    load,
    row,
    spread,
    store,
)
from unigraphy.embeddings.tokens import END


class Bags(NamedTuple):
    """Word w has `rows[starts[w] : starts[w + 1]]`, each with its share of the mean."""

    starts: np.ndarray
    rows: np.ndarray
    shares: np.ndarray
    sizes: np.ndarray
    """How many rows the textbook model gives each word."""

    @classmethod
    def counted(cls, owners: np.ndarray, rows: np.ndarray, sizes: np.ndarray) -> Bags:
        """Make the bags from a list with one entry for each time that a bag has a row."""
        entries, repeats = np.unique(owners.astype(np.int64) << 32 | rows, return_counts=True)
        starts = np.searchsorted(entries >> 32, np.arange(len(sizes) + 1))
        return cls(
            starts, entries.astype(np.int32), (repeats / sizes[entries >> 32]).astype(np.float32), sizes
        )

    def row_totals(self, values: np.ndarray, rows: int) -> np.ndarray:
        """For each of so many rows, the sum of the values of the bags that have it."""
        return np.bincount(self.rows, np.repeat(values, np.diff(self.starts)), rows)


STRIDE = 29
"""Step t takes the draws t, t + STRIDE, t + 2·STRIDE, … as its negatives. So each draw serves several steps
whose windows do not overlap, and only one row for each step has to come from main memory.
"""
MOST_POSITIVES = 10  # for one draw of negatives, whose weight would otherwise make a wide window diverge
STRONGEST_PUSH = 1.5
"""Of a weighted negative. Small steps would stop once it had moved, but one large step overshoots."""
AHEAD = 2  # steps by which rows are fetched before they are needed


@helper
def gather(target: Row, inputs: np.ndarray, bags: Bags, word: int) -> None:
    clear(target, inputs.shape[1])
    for entry in range(bags.starts[word], bags.starts[word + 1]):
        add(target, bags.shares[entry], row(inputs, bags.rows[entry]), inputs.shape[1])


@helper
def scatter(gradient: Row, inputs: np.ndarray, bags: Bags, word: int, next_word: int) -> None:
    """While these rows are written in the cache, memory is free to deliver the next word's."""
    coming, end = (bags.starts[next_word], bags.starts[next_word + 1]) if next_word != END else (0, 0)
    for entry in range(bags.starts[word], bags.starts[word + 1]):
        later = row(inputs, bags.rows[coming if coming < end else entry])
        add_and_fetch(row(inputs, bags.rows[entry]), 1, gradient, later, inputs.shape[1])
        coming += 1


@helper
def sigmoid(score: np.float32) -> np.float32:
    """Within 0.002, by exp(x) ≈ (1 + x/256)²⁵⁶."""
    power = np.float32(1) - min(score, np.float32(16)) * np.float32(1 / 256)
    power = min(power, np.float32(1.0625))
    for _ in range(8):
        power *= power
    return np.float32(1) / (np.float32(1) + power)


@helper
def step(
    hidden: Row,
    gradient: Row,
    outputs: np.ndarray,
    targets: np.ndarray,
    pulls: np.ndarray,
    positives: int,
    draws: np.ndarray,
    draw: int,
    negatives: int,
    rate: float,
) -> None:
    """Move the rows of the positives, which `targets` holds, and of the negatives. Set the gradient for h."""
    width, count = outputs.shape[1], positives + negatives
    for negative in range(negatives):
        targets[positives + negative] = draws[draw + negative * STRIDE]
    for target in range(count):
        pulls[target] = dot(hidden, row(outputs, targets[target]), width)
    for target in range(count):
        probability = sigmoid(pulls[target])
        push = min(probability * np.float32(positives), np.float32(STRONGEST_PUSH))
        error = np.float32(1) - probability if target < positives else -push
        pulls[target] = np.float32(rate) * error
    for at in range(0, width, LANES):
        h, sum_of_pulls = load(hidden, at), spread(0)
        for target in range(count):
            output, pull = row(outputs, targets[target]), spread(pulls[target])
            before = load(output, at)
            sum_of_pulls += pull * before
            store(output, at, before + pull * h)
        store(gradient, at, sum_of_pulls)


@helper
def window(words: np.ndarray, centre: int, reach: int, places: np.ndarray) -> int:
    """List the places of the centre's context, which ends at its row's ends, and count them."""
    count = 0
    for direction in (-1, 1):
        for distance in range(1, reach + 1):
            if words[centre + direction * distance] == END:
                break
            places[count] = centre + direction * distance
            count += 1
    return count


@helper
def mean_of_context(
    hidden: Row, vectors: np.ndarray, slots: np.ndarray, words: np.ndarray, sizes: np.ndarray, count: int
) -> None:
    size = np.float32(0)
    for member in range(count):
        size += sizes[words[member]]
    for at in range(0, vectors.shape[1], LANES):
        weighted = spread(0)
        for member in range(count):
            weighted += spread(sizes[words[member]]) * load(row(vectors, slots[member]), at)
        store(hidden, at, weighted * spread(np.float32(1) / size))


@kernel
def descend(
    words: np.ndarray,
    reaches: np.ndarray,
    draws: np.ndarray,
    negatives: int,
    inputs: np.ndarray,
    outputs: np.ndarray,
    bags: Bags,
    ring: np.ndarray,
    lag: int,
    rate: float,
) -> None:
    """Take a step at each of `words`, which have `2 * lag + AHEAD` `END`s or more at either end.

    `lag` is 0 for skip-gram and the window for CBOW. There a word's bag is summed once, as it enters
    the window. It learns in the ring, beside a copy, and passes the difference to its rows as it leaves.
    A word that has only its own row, as in Word2Vec, needs no ring and learns in place.
    """
    width, size = inputs.shape[1], len(ring) // 2 - 1  # a power of two; the copies and two rows follow
    mean, gradient, turn = row(ring, 2 * size), row(ring, 2 * size + 1), size - 1
    slots, members = np.empty(size, np.int64), np.empty(size, np.int64)
    targets, pulls = np.empty(size + negatives, np.int64), np.empty(size + negatives, np.float32)
    is_in_place = lag > 0 and len(bags.rows) == len(bags.sizes)
    vectors = inputs if is_in_place else ring

    for centre in range(lag + 1, len(words) - lag - AHEAD):
        entering, leaving = centre + lag, centre - lag
        soon = min(centre + AHEAD + (0 if lag else size // 3), len(words) - 1)
        fetch(row(outputs, draws[centre + AHEAD + (negatives - 1) * STRIDE]), width)
        fetch(row(outputs, max(0, words[soon])), width)
        if is_in_place:
            fetch(row(inputs, max(0, words[entering + 1])), width)
        elif words[entering] != END:
            gather(row(ring, entering & turn), inputs, bags, words[entering])
            copy(row(ring, size + (entering & turn)), row(ring, entering & turn), width if lag else 0)

        context = window(words, centre, reaches[centre], slots) if words[centre] != END else 0
        for member in range(context):
            members[member] = words[slots[member]]
            slots[member] = members[member] if is_in_place else slots[member] & turn
        if context and lag:
            mean_of_context(mean, vectors, slots, members, bags.sizes, context)
            targets[0] = words[centre]
            step(mean, gradient, outputs, targets, pulls, 1, draws, centre, negatives, rate)
            for member in range(context):
                add(row(vectors, slots[member]), 1, gradient, width)
        for first in range(0, 0 if lag else context, MOST_POSITIVES):
            hidden, positives = row(ring, centre & turn), min(MOST_POSITIVES, context - first)
            if first:
                add(hidden, 1, gradient, width)
            for member in range(positives):
                targets[member] = members[first + member]
            step(hidden, gradient, outputs, targets, pulls, positives, draws, centre - first, negatives, rate)
            scatter(gradient, inputs, bags, words[centre], words[centre + 1])

        if lag and not is_in_place and words[leaving] != END:
            add(row(ring, leaving & turn), -1, row(ring, size + (leaving & turn)), width)
            scatter(row(ring, leaving & turn), inputs, bags, words[leaving], words[entering + 1])
