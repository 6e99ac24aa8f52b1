"""The GPU's memory, and the update scales that keep its thousands of simultaneous steps stable."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
import triton

from unigraphy.errors import UserError

SPARE_BYTES = 1 << 30  # for a batch, and for torch itself
LEAST_BATCHES = 400  # in an epoch, so that a small corpus gets small batches


def open_device(arrays: Sequence[np.ndarray] = ()) -> torch.device:
    """The GPU, if there is one that holds `arrays`. Triton's interpreter stands in for it on the CPU."""
    if triton.knobs.runtime.interpret:
        return torch.device("cpu")
    if not torch.cuda.is_available():
        raise UserError("device is cuda, but torch finds no GPU. Use the device cpu.")
    try:
        Path(triton.knobs.cache.dir).mkdir(parents=True, exist_ok=True)
    except OSError:  # there is no home folder to keep the compiled kernels in
        triton.knobs.cache.dir = tempfile.mkdtemp(prefix="triton")
    torch.cuda.empty_cache()  # what an earlier step of this process let go counts as free
    check_room(arrays, free=torch.cuda.mem_get_info()[0])
    return torch.device("cuda")


def check_room(arrays: Sequence[np.ndarray], free: int) -> None:
    needed = sum(array.nbytes for array in arrays) + SPARE_BYTES
    if needed > free:
        raise UserError(
            f"this model needs {needed / 1e9:.1f} GB, and the GPU has {free / 1e9:.1f} GB free. "
            "Lower dim, raise min_count, or use the device cpu."
        )


def upload(array: np.ndarray, device: torch.device) -> torch.Tensor:
    return torch.from_numpy(np.require(array, requirements=["C", "W"])).to(device, copy=True)


def to_host(tensor: torch.Tensor) -> np.ndarray:
    array = np.empty(tensor.shape, np.float32)  # NumPy asks for huge pages, which fill sooner than torch's
    download(tensor, into=array)
    return array


def download(tensor: torch.Tensor, into: np.ndarray) -> None:
    torch.from_numpy(into).copy_(tensor)
