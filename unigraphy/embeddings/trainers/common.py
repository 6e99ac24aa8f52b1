"""What the trainers share: aligned matrices, Hogwild threads, and the loop over epochs."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from unigraphy.embeddings.cache import Checkpoint, TrainingCache
from unigraphy.embeddings.kernels.simd import LANES, aligned
from unigraphy.embeddings.problems import Epochs
from unigraphy.embeddings.subwords import Subwords
from unigraphy.errors import UserError
from unigraphy.progress import Advance, log, track
from unigraphy.schemas.settings import Settings

DIVERGED = 1e3  # trained coordinates stay below about 10


class Trained(NamedTuple):
    vectors: np.ndarray
    subwords: Subwords | None = None


def zero_rows(count: int, dim: int) -> np.ndarray:
    """Rows that each start on a cache line, and are padded with zeros to fill their last."""
    return aligned(count, -(-dim // LANES) * LANES, allocate=np.zeros)


def random_rows(count: int, dim: int, limit: float, random: np.random.Generator) -> np.ndarray:
    """Like `zero_rows`, with coordinates drawn between `-limit` and `limit`."""
    rows = zero_rows(count, dim)
    random.random(dtype=np.float32, out=rows)
    rows -= 0.5
    rows *= 2 * limit
    rows[:, dim:] = 0
    return rows


def in_threads[T](
    work: Callable[[T], object], pieces: Iterable[T], settings: Settings, advance: Advance
) -> None:
    """Hogwild (Niu et al.): threads update shared rows without locks, so only one repeats bit for bit."""
    if (settings.threads or 1) == 1:
        for _ in map(work, pieces):
            advance()
        return
    pool = ThreadPoolExecutor(settings.threads)
    try:
        for _ in pool.map(work, pieces):
            advance()
    finally:
        pool.shutdown(cancel_futures=True)


def run_epochs(start: Callable[[], Epochs], state: Sequence[np.ndarray], cache: TrainingCache) -> None:
    """Train `state`, going on from the checkpoint of a run that was killed."""
    settings, checkpoint = cache.settings, Checkpoint(cache.checkpoint, state)
    if finished := checkpoint.restore():
        log.warning("%s: going on after epoch %d of %d", settings.model, finished, settings.epochs)
    epochs = start()
    with track(settings.model, (settings.epochs - finished) * epochs.pieces) as advance:
        for epoch in range(finished, settings.epochs):
            epochs.run(epoch, advance)
            check_finite(state[0][:1000], settings)
            if epoch + 1 < settings.epochs and checkpoint.is_due():
                epochs.settle()
                checkpoint.save(epoch + 1)
    epochs.settle()
    check_finite(state[0], settings)


def check_finite(rows: np.ndarray, settings: Settings) -> None:
    if not -DIVERGED < rows.min() <= rows.max() < DIVERGED:
        raise diverged(settings)


def diverged(settings: Settings) -> UserError:
    return UserError(f"training diverged at rate {settings.rate:g}. Lower the rate.")
