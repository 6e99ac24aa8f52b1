"""GloVe's epochs on a GPU. The pairs are counted on the CPU."""

import numpy as np
import torch
import triton

from unigraphy.embeddings.gpu.device import LEAST_BATCHES, download, open_device, upload
from unigraphy.embeddings.gpu.kernels.blocks import LAUNCH
from unigraphy.embeddings.gpu.kernels.glove import PAIRS, fit
from unigraphy.embeddings.problems import Epochs, GloveProblem, update_scales
from unigraphy.progress import Advance

MOST_PAIRS = 1 << 16  # in a batch


class OnGpu(Epochs):
    def __init__(self, problem: GloveProblem) -> None:
        self.problem, count = problem, len(problem.pairs)
        self.batch = PAIRS.value * max(1, min(count // LEAST_BATCHES, MOST_PAIRS) // PAIRS.value)
        self.pieces = triton.cdiv(count, self.batch)
        pair_weights = np.repeat(problem.targets[:, 1], 2)
        row_weights = np.bincount(problem.pairs.ravel(), pair_weights, len(problem.vectors))
        scales = update_scales(row_weights / max(1, self.pieces))
        arrays = [problem.pairs, problem.targets, scales, problem.vectors, problem.states]
        device = open_device(arrays)
        self.pairs, self.targets, self.scales, self.vectors, self.states = (upload(a, device) for a in arrays)

    def run(self, epoch: int, advance: Advance) -> None:
        order = np.random.default_rng([self.problem.settings.seed, epoch]).permutation(self.pieces)
        for start in (self.batch * order).tolist():
            self.step(self.pairs[start : start + self.batch], self.targets[start : start + self.batch])
            advance()

    def step(self, pairs: torch.Tensor, targets: torch.Tensor) -> None:
        dim, rate, width = self.problem.settings.dim, self.problem.settings.rate, self.vectors.shape[1]
        launch = fit[(triton.cdiv(len(pairs), PAIRS.value),)]
        launch(pairs, targets, self.scales, self.vectors, self.states, len(pairs), width, dim, rate, **LAUNCH)

    def settle(self) -> None:
        download(self.vectors, into=self.problem.vectors)
        download(self.states, into=self.problem.states)
