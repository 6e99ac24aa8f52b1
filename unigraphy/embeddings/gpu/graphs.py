"""Replaying a step's many small launches as one CUDA graph."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import torch
import triton

from unigraphy.embeddings.kernels.bags import Step


class Replayed:
    """A step on NumPy's arrays. A graph has fixed shapes, so arrays are padded to a power of two."""

    def __init__(self, step: Step) -> None:
        self._step, self._stream, self._pool = step, torch.cuda.Stream(), torch.cuda.graph_pool_handle()
        self._graphs: dict[Hashable, tuple[list[np.ndarray], torch.cuda.CUDAGraph]] = {}

    def __call__(self, arrays: Any, *numbers: float) -> None:
        key = tuple(triton.next_power_of_2(len(array) + 1) for array in arrays), numbers
        torch.cuda.synchronize()  # the step before may still be reading its arrays
        if key in self._graphs:
            staged, graph = self._graphs[key]
            _fill(staged, arrays)
            graph.replay()
            return
        pinned = [
            torch.from_numpy(np.empty(length, array.dtype)).pin_memory()
            for length, array in zip(key[0], arrays, strict=True)
        ]
        staged, graph = self._graphs[key] = [tensor.numpy() for tensor in pinned], torch.cuda.CUDAGraph()
        _fill(staged, arrays)

        def launch() -> None:
            self._step(arrays._make(tensor.cuda(non_blocking=True) for tensor in pinned), *numbers)

        with torch.cuda.stream(self._stream):
            launch()  # this takes the step, and compiles what the capture only records
            self._stream.synchronize()
            graph.capture_begin(self._pool, capture_error_mode="thread_local")
            launch()
            graph.capture_end()


def _fill(staged: list[np.ndarray], arrays: tuple[np.ndarray, ...]) -> None:
    for padded, array in zip(staged, arrays, strict=True):
        padded[: len(array)], padded[len(array) :] = array, -1
