"""Word2Vec and FastText: the random draws and the schedule around `kernels/predictive.py`."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import partial

import numpy as np

from unigraphy.arrays import distinct
from unigraphy.embeddings.cache import TrainingCache
from unigraphy.embeddings.kernels.bags import sum_bags
from unigraphy.embeddings.kernels.predictive import AHEAD, STRIDE, Bags, descend
from unigraphy.embeddings.problems import Epochs, PredictiveProblem
from unigraphy.embeddings.subwords import Subwords, bucket_count, ngram_hashes
from unigraphy.embeddings.tokens import END
from unigraphy.embeddings.trainers.common import (
    Trained,
    in_threads,
    random_rows,
    run_epochs,
    zero_rows,
)
from unigraphy.embeddings.trainers.whole_words import WholeWords
from unigraphy.embeddings.vocabulary import Vocabulary
from unigraphy.progress import Advance
from unigraphy.schemas.model_kinds import SUBWORDS
from unigraphy.schemas.settings import Settings

SPAN = 1 << 14  # tokens in one piece of work


class OnCpu(Epochs):
    def __init__(self, problem: PredictiveProblem) -> None:
        tokens, settings = len(problem.vocabulary.tokens.ids), problem.settings
        self.problem, self.span = problem, min(SPAN, max(256, tokens // 64))
        self.pieces = -(-tokens // self.span)
        self._whole = WholeWords(problem, self.pieces) if settings.has(SUBWORDS) and settings.align else None

    def run(self, epoch: int, advance: Advance) -> None:
        settings = self.problem.settings
        order = np.arange(self.pieces)
        if not self.problem.reads_in_order:
            np.random.default_rng([settings.seed, epoch, 1]).shuffle(order)
        in_threads(self._descend, enumerate(order.tolist(), epoch * self.pieces), settings, advance)

    def _descend(self, piece: tuple[int, int]) -> None:
        (step, span), p, settings = piece, self.problem, self.problem.settings
        draw, window, negatives = (
            np.random.default_rng([settings.seed, step]),
            settings.window,
            settings.negatives,
        )
        words = p.vocabulary.stream(span * self.span, (span + 1) * self.span)
        words = words[draw.random(len(words), np.float32) < p.kept_share.take(words)]
        words = np.pad(words, 2 * window + AHEAD, constant_values=END)
        reaches = draw.integers(1, window + 1, len(words), np.int32)
        draws = p.noise.take(draw.integers(0, len(p.noise), len(words) + negatives * STRIDE))
        ring = zero_rows((2 << (2 * window).bit_length()) + 2, settings.dim)
        lag, rate = window * (settings.arch == "cbow"), p.rate(step / (settings.epochs * self.pieces))
        learning = self._whole.learning(words) if self._whole else nullcontext((p.inputs, p.bags))
        with learning as (inputs, bags):
            descend(words, reaches, draws, negatives, inputs, p.outputs, bags, ring, lag, rate)


def train(vocabulary: Vocabulary, settings: Settings, cache: TrainingCache) -> Trained:
    random = np.random.default_rng(settings.seed)
    words, dim = len(vocabulary.words), settings.dim
    owners, hashes = np.zeros(0, np.int32), np.zeros(0, np.uint32)
    if settings.has(SUBWORDS):
        owners, hashes = ngram_hashes(vocabulary.words, settings.min_ngram, settings.max_ngram)
    bags, row_of_bucket, merged = _bags(words, owners, hashes, random)
    inputs, outputs = random_rows(len(merged), dim, 1 / dim, random), zero_rows(words, dim)
    inputs /= np.sqrt(merged, dtype=np.float32)[:, None]  # as the mean of that many rows would start

    kept_share = np.append(_kept_share(vocabulary.counts, settings.subsample), np.float32(1))
    noise = _noise_table(vocabulary.counts, settings.negative_exponent)
    problem = PredictiveProblem(settings, vocabulary, bags, inputs, outputs, kept_share, noise)
    start: Callable[[PredictiveProblem], Epochs] = OnCpu
    if settings.device == "cuda":
        from unigraphy.embeddings.gpu.predictive import OnGpu

        start = OnGpu
    run_epochs(partial(start, problem), [inputs, outputs], cache)

    sum_bags(np.arange(words), bags, inputs, outputs)
    if not settings.has(SUBWORDS):
        return Trained(outputs[:, :dim])
    subwords = Subwords(
        settings.min_ngram, settings.max_ngram, row_of_bucket, distinct(hashes), inputs[:, :dim]
    )
    return Trained(outputs[:, :dim], subwords)


def _bags(
    words: int, owners: np.ndarray, hashes: np.ndarray, random: np.random.Generator
) -> tuple[Bags, np.ndarray, np.ndarray]:
    """Each word's bag, the row of each bucket, and how many textbook rows each row stands for.

    Rows that occur in exactly the same words always get the same gradient, so one row can stand for
    them all. Such rows are found by a signature: the sum of a random number for each of their words.
    """
    buckets = bucket_count(hashes)
    used, slots = np.unique(hashes % buckets, return_inverse=True)
    owners, slots = np.append(np.arange(words), owners), np.append(np.arange(words), words + slots)
    signatures = np.zeros(words + len(used), np.uint64)
    np.add.at(signatures, slots, random.integers(0, 2**64, words, np.uint64)[owners])
    _, firsts, groups, merged = np.unique(signatures, True, True, True)
    order = np.argsort(firsts)  # the words' own rows come first, and the commonest words' lie together
    row_of_slot = np.argsort(order)[groups].astype(np.int32)

    bags = Bags.counted(owners, row_of_slot[slots], np.bincount(owners).astype(np.float32))
    row_of_bucket = np.full(buckets, -1, np.int32)
    row_of_bucket[used] = row_of_slot[words:]
    return bags, row_of_bucket, merged[order]


def _kept_share(counts: np.ndarray, threshold: float) -> np.ndarray:
    """The chance that subsampling keeps each word."""
    ratio = (threshold or 1) * counts.sum() / counts
    return (np.sqrt(ratio) + ratio).astype(np.float32)


def _noise_table(counts: np.ndarray, exponent: float) -> np.ndarray:
    """Words, each repeated in proportion to its count to the power `exponent`."""
    ends = np.cumsum(counts.astype(np.float64) ** exponent)
    ends = np.round(ends / ends[-1] * max(1 << 16, 16 * len(counts))).astype(np.int64)
    return np.repeat(np.arange(len(counts), dtype=np.int32), np.diff(ends, prepend=0))
