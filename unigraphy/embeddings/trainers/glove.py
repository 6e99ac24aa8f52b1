"""GloVe: the pairs and the schedule around `kernels/glove.py`."""

from collections.abc import Callable
from functools import partial

import numpy as np

from unigraphy.embeddings.cache import Arrays, TrainingCache
from unigraphy.embeddings.cooccurrence import count_cooccurrences
from unigraphy.embeddings.kernels.glove import BIAS, fit
from unigraphy.embeddings.problems import Epochs, GloveProblem
from unigraphy.embeddings.trainers.common import Trained, in_threads, random_rows, run_epochs
from unigraphy.embeddings.vocabulary import Vocabulary
from unigraphy.progress import Advance
from unigraphy.schemas.settings import Settings

FULL_WEIGHT_COUNT, WEIGHT_EXPONENT = 100, 0.75
SPAN = 1 << 16


def prepare(vocabulary: Vocabulary, settings: Settings, cache: TrainingCache) -> Arrays:
    return cache.shared("glove", partial(count_cooccurrences, vocabulary, settings.window))


def train(vocabulary: Vocabulary, settings: Settings, cache: TrainingCache) -> Trained:
    words, dim = len(vocabulary.words), settings.dim
    problem = _problem(prepare(vocabulary, settings, cache), words, settings)
    start: Callable[[GloveProblem], Epochs] = OnCpu
    if settings.device == "cuda":
        from unigraphy.embeddings.gpu.glove import OnGpu

        start = OnGpu
    run_epochs(partial(start, problem), [problem.vectors, problem.states], cache)
    return Trained(problem.vectors[:words, :dim] + problem.vectors[words:, :dim])


def _problem(found: Arrays, words: int, settings: Settings) -> GloveProblem:
    random = np.random.default_rng(settings.seed)
    order = random.permutation(len(found["counts"]))
    counts = found["counts"][order]
    pairs = np.column_stack([found["words"][order], words + found["contexts"][order]])
    targets = np.column_stack([np.log(counts), np.minimum(1, counts / FULL_WEIGHT_COUNT) ** WEIGHT_EXPONENT])
    states = np.ones((2 * words, 4), np.float32)
    states[:, BIAS] = 0
    return GloveProblem(
        settings, pairs, targets, random_rows(2 * words, settings.dim, 0.5 / settings.dim, random), states
    )


class OnCpu(Epochs):
    def __init__(self, problem: GloveProblem) -> None:
        self.problem, self.pieces = problem, -(-len(problem.pairs) // SPAN)

    def run(self, epoch: int, advance: Advance) -> None:
        settings = self.problem.settings
        order = np.random.default_rng([settings.seed, epoch]).permutation(self.pieces)
        in_threads(self._fit, order, settings, advance)

    def _fit(self, piece: int) -> None:
        p, span = self.problem, slice(piece * SPAN, (piece + 1) * SPAN)
        fit(p.pairs[span], p.targets[span], p.vectors, p.states, p.settings.dim, p.settings.rate)
