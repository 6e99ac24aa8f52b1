"""The GPU's trainers with their batches computed on the CPU, to see what large batches do to quality.

Everything but the arithmetic is the GPU's own code: batch sizes, order, draws and update scales. Every
step of a batch sees the rows as they were before it, which is the worst that a GPU can do.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from unittest.mock import patch

import numpy as np
import torch

from unigraphy.compiled import kernel
from unigraphy.embeddings.gpu import bags as gpu_bags
from unigraphy.embeddings.gpu import device, glove, predictive
from unigraphy.embeddings.gpu.kernels import predictive as tiles
from unigraphy.embeddings.kernels.bags import CPU, pass_back, sum_bags
from unigraphy.embeddings.kernels.glove import BIAS, BIAS_SQUARES, MAX_ERROR, SQUARES
from unigraphy.embeddings.kernels.predictive import STRONGEST_PUSH, Bags, window
from unigraphy.embeddings.kernels.simd import add, copy, dot, row

CENTRES, NEGATIVES = tiles.CENTRES.value, tiles.NEGATIVES.value


@kernel
def list_contexts(padded, reaches, margin):
    """The centre and the neighbour of each pair in a window. `padded` has `margin` row ends on each side."""
    pairs, places, count = np.empty((2, reaches.sum() * 2), np.int64), np.empty(2 * margin, np.int64), 0
    for centre in range(len(reaches)):
        if padded[centre + margin] >= 0:
            for place in places[: window(padded, centre + margin, reaches[centre], places)]:
                pairs[0, count], pairs[1, count] = centre, place - margin
                count += 1
    return pairs[0, :count].copy(), pairs[1, :count].copy()


@kernel
def pair_dots(left, left_rows, right, right_rows):
    dots = np.empty(len(left_rows), np.float32)
    for pair in range(len(dots)):
        dots[pair] = dot(row(left, left_rows[pair]), row(right, right_rows[pair]), left.shape[1])
    return dots


@kernel
def add_rows(target, target_rows, weights, source, source_rows):
    for pair in range(len(weights)):
        add(row(target, target_rows[pair]), weights[pair], row(source, source_rows[pair]), target.shape[1])


@kernel
def take_rows(matrix, chosen, into):
    for place in range(len(chosen)):
        copy(row(into, place), row(matrix, chosen[place]), matrix.shape[1])


def sigmoid(scores):
    return 0.5 + 0.5 * np.tanh(scores / 2)


class Predictive(predictive.OnGpu):
    def __init__(self, problem):
        super().__init__(problem)
        self.buffers = np.zeros((6, *self.vectors.shape), np.float32)

    def step(self, words, reaches, draws, rate):
        settings, words, noise = self.problem.settings, words.numpy(), draws.numpy()[: self.batch]
        inputs, outputs, scales = self.inputs.numpy(), self.outputs.numpy(), self.output_scales.numpy()
        vectors, hidden, noise_rows, noise_moves, gradients, passed = self.buffers
        bags, known = self.problem.bags, words.clip(0)  # a row's end is in no pair, so its vector is not used
        sum_bags(known, bags, inputs, vectors)
        padded = np.pad(words, settings.window, constant_values=-1)
        centres, neighbours = list_contexts(padded, reaches.numpy(), settings.window)

        if settings.arch == "cbow":
            sizes = bags.sizes[words[neighbours]]
            hidden[:] = 0
            shares = (sizes / np.bincount(centres, sizes)[centres]).astype(np.float32)
            add_rows(hidden, centres, shares, vectors, neighbours)
            predictors = np.flatnonzero(np.bincount(centres))
            targets = words[predictors]
        else:
            hidden, predictors, targets = vectors, centres, words[neighbours]
        pulls = rate * (1 - sigmoid(pair_dots(hidden, predictors, outputs, targets)))
        positives = np.bincount(predictors, minlength=self.batch).astype(np.float32).reshape(-1, CENTRES, 1)

        take_rows(outputs, noise, noise_rows)
        tiled, tiled_noise = (rows.reshape(len(positives), CENTRES, -1) for rows in (hidden, noise_rows))
        pushes = np.minimum(positives * sigmoid(tiled @ tiled_noise.mT), STRONGEST_PUSH)
        pushes *= -rate * settings.negatives / NEGATIVES
        np.matmul(pushes, tiled_noise, out=gradients.reshape(tiled.shape))
        np.matmul(pushes.mT, tiled, out=noise_moves.reshape(tiled.shape))
        add_rows(gradients, predictors, pulls, outputs, targets)

        add_rows(outputs, targets, pulls * scales[targets], hidden, predictors)
        add_rows(outputs, noise, scales[noise], noise_moves, np.arange(len(noise)))
        if settings.arch == "cbow":
            passed[:] = 0
            add_rows(passed, neighbours, np.ones(len(centres), np.float32), gradients, centres)
            gradients = passed
        pass_back(known, gradients, Bags(*(tensor.numpy() for tensor in self.update_bags)), inputs)


@kernel
def fit_at_once(pairs, targets, scales, vectors, states, before, dim, rate):
    """`kernels.glove.fit`, with every error taken before any row moves."""
    width, errors, steps = (
        vectors.shape[1],
        np.empty(len(pairs), np.float32),
        np.empty(pairs.size, np.float32),
    )
    rows, bias_steps = pairs.ravel(), np.empty_like(steps)
    take_rows(vectors, rows, before)
    for pair, (i, j) in enumerate(pairs):
        score = (
            dot(row(before, 2 * pair), row(before, 2 * pair + 1), width) + states[i, BIAS] + states[j, BIAS]
        )
        errors[pair] = min(max(targets[pair, 1] * (score - targets[pair, 0]), -MAX_ERROR), MAX_ERROR)
        for place in (2 * pair, 2 * pair + 1):
            step = -rate * scales[rows[place]] * errors[pair]
            steps[place] = step / np.sqrt(states[rows[place], SQUARES])
            bias_steps[place] = step / np.sqrt(states[rows[place], BIAS_SQUARES])
    for place, moved in enumerate(rows):
        partner, squared_error = row(before, place ^ 1), errors[place // 2] ** 2
        add(row(vectors, moved), steps[place], partner, width)
        states[moved, BIAS] += bias_steps[place]
        states[moved, SQUARES] += squared_error * dot(partner, partner, width) / dim
        states[moved, BIAS_SQUARES] += squared_error


class Glove(glove.OnGpu):
    def __init__(self, problem):
        super().__init__(problem)
        self.before = np.empty((2 * self.batch, self.vectors.shape[1]), np.float32)

    def step(self, pairs, targets):
        arrays = (tensor.numpy() for tensor in (pairs, targets, self.scales, self.vectors, self.states))
        fit_at_once(*arrays, self.before, self.problem.settings.dim, self.problem.settings.rate)


@contextmanager
def simulated_gpu() -> Iterator[None]:
    """Within the block, `device="cuda"` trains here. The alignment's batches are the same on both devices."""

    def on_cpu(arrays=()):
        return torch.device("cpu")

    with (
        patch.multiple(predictive, OnGpu=Predictive, open_device=on_cpu),
        patch.multiple(glove, OnGpu=Glove, open_device=on_cpu),
        patch.object(device, "open_device", on_cpu),
        patch.object(gpu_bags, "open_gpu", lambda rows: CPU),
    ):
        yield
