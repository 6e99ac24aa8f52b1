"""The calls of `embeddings/kernels/bags.py`, on tensors."""

from functools import partial

import numpy as np
import torch
import triton

from unigraphy.embeddings.gpu.device import open_device, to_host, upload
from unigraphy.embeddings.gpu.kernels import bags as kernels
from unigraphy.embeddings.gpu.kernels.blocks import LAUNCH
from unigraphy.embeddings.kernels.bags import Device
from unigraphy.embeddings.kernels.predictive import Bags

NUMBERS_AT_ONCE, MOST_ENTRIES, WARPS = 2048, 16, 4


def open_gpu(matrix: np.ndarray) -> Device:
    """A GPU that has room for `matrix`. Its kernels need no stripes, and work in place."""
    gpu = open_device([matrix])
    return Device(
        torch,
        partial(upload, device=gpu),
        to_host,
        empty=partial(torch.empty, dtype=torch.float32, device=gpu),
        in_stripes=lambda rows: rows,
        from_stripes=lambda stripes, rows: None,
        sum_bags=sum_bags,
        pass_back=pass_back,
        adagrad_step=adagrad_step,
    )


def sum_bags(chosen: torch.Tensor, bags: Bags, rows: torch.Tensor, sums: torch.Tensor) -> None:
    kernels.gather[(len(chosen),)](chosen, bags.starts, bags.rows, bags.shares, rows, sums, **_options(rows))


def pass_back(chosen: torch.Tensor, gradients: torch.Tensor, bags: Bags, rows: torch.Tensor) -> None:
    launch = kernels.scatter[(len(chosen),)]
    launch(chosen, bags.starts, bags.rows, bags.shares, rows, gradients, **_options(rows))


def adagrad_step(
    chosen: torch.Tensor,
    gradients: torch.Tensor,
    bags: Bags,
    rows: torch.Tensor,
    squares: torch.Tensor,
    rate: float,
) -> None:
    launch = kernels.adagrad[(len(chosen),)]
    launch(chosen, bags.starts, bags.rows, bags.shares, rows, gradients, squares, rate, **_options(rows))


def _options(rows: torch.Tensor) -> dict[str, int]:
    row = triton.next_power_of_2(rows.shape[1])
    entries = min(MOST_ENTRIES, max(1, NUMBERS_AT_ONCE // row))
    return {"width": rows.shape[1], "ROW": row, "ENTRIES": entries, **LAUNCH, "num_warps": WARPS}
