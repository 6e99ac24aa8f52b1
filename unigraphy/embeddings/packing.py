"""Large tensors in under six bits a number: a row is rounded to whole steps of its own, and compressed."""

from compression import zstd
from dataclasses import dataclass
from typing import Any

import numpy as np

STEPS = 40
"""From zero to a row's largest number. A row keeps a cosine of about 0.9995 with what it was."""
SMALLEST = 1 << 20  # numbers; a smaller tensor is stored as it is
PACKED, SCALES, SHAPE = ":zstd", ":scales", ":shape"


@dataclass(frozen=True)
class Rounded:
    """A matrix that stays at a byte a number in memory, and gives its rows as float32."""

    steps: np.ndarray
    scales: np.ndarray

    def __len__(self) -> int:
        return len(self.steps)

    def __getitem__(self, rows: np.ndarray | slice) -> np.ndarray:
        return self.steps[rows] * self.scales[rows, None]


def pack(tensors: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    """Matrices of floats are rounded, which changes nothing a second time. Lists of int32 stay exact."""
    packed = {}
    for name, tensor in tensors.items():
        if tensor.size < SMALLEST or tensor.dtype not in (np.float32, np.int32):
            packed[name] = tensor
            continue
        if tensor.dtype == np.float32:
            scales = np.maximum(tensor.max(axis=1), -tensor.min(axis=1)) / np.float32(STEPS)
            steps = tensor / np.where(scales > 0, scales, 1)[:, None]
            tensor, packed[name + SCALES] = np.rint(steps, out=steps).astype(np.int8), scales
        packed[name + SHAPE] = np.array(tensor.shape)
        packed[name + PACKED] = np.frombuffer(zstd.compress(tensor.tobytes(), 1), np.uint8)
    return packed


def unpack(packed: dict[str, Any]) -> dict[str, Any]:
    tensors = {name: tensor for name, tensor in packed.items() if ":" not in name}
    for name in (name.removesuffix(PACKED) for name in packed if name.endswith(PACKED)):
        scales, shape = packed.get(name + SCALES), packed[name + SHAPE]
        kind = np.dtype(np.int32 if scales is None else np.int8)
        content = zstd.ZstdDecompressor().decompress(packed[name + PACKED], int(shape.prod()) * kind.itemsize)
        numbers = np.frombuffer(content, kind).reshape(shape)
        tensors[name] = numbers if scales is None else Rounded(numbers, scales)
    return tensors
