"""What the CPU and the GPU both train: the matrices and tables of one model, and the epochs over them."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from unigraphy.embeddings.kernels.predictive import Bags
from unigraphy.embeddings.vocabulary import Vocabulary
from unigraphy.progress import Advance
from unigraphy.schemas.settings import Settings

FINAL_RATE = 0.004  # as a share of the first learning rate
MOST_UPDATES = 6  # of full size, for one row in one batch


@dataclass(frozen=True)
class PredictiveProblem:
    """Skip-gram or CBOW with negative sampling, for Word2Vec and FastText."""

    settings: Settings
    vocabulary: Vocabulary
    bags: Bags
    inputs: np.ndarray
    outputs: np.ndarray
    kept_share: np.ndarray
    """The chance that subsampling keeps each word. The last entry is for the end of a row."""
    noise: np.ndarray
    """Negatives are drawn evenly from this table, which repeats the common words."""

    @property
    def reads_in_order(self) -> bool:
        """Shuffling keeps the last source from outweighing the rest. Plain CBOW is like its peers instead."""
        return self.settings.recipe == "plain" and self.settings.arch == "cbow"

    @property
    def kept_counts(self) -> np.ndarray:
        """How often each word can be expected in an epoch, after subsampling."""
        return self.vocabulary.counts * np.minimum(1, self.kept_share[:-1])

    def rate(self, share_done: float) -> float:
        """The learning rate, which falls in a straight line."""
        return self.settings.rate * (1 - (1 - FINAL_RATE) * share_done)


@dataclass(frozen=True)
class GloveProblem:
    settings: Settings
    pairs: np.ndarray
    """Each co-occurrence as two row numbers in `vectors`, in shuffled order."""
    targets: np.ndarray
    """The log count and the weight of each pair."""
    vectors: np.ndarray
    """The words' vectors, then the contexts'."""
    states: np.ndarray
    """Each row's bias, and its AdaGrad sums."""


class Epochs(ABC):
    """A training on one kind of device."""

    pieces: int
    """How many times `run` calls `advance`."""

    @abstractmethod
    def run(self, epoch: int, advance: Advance) -> None: ...

    def settle(self) -> None:  # noqa: B027
        """Bring the problem's arrays in main memory up to date."""


def update_scales(expected_updates: np.ndarray) -> np.ndarray:
    """What to multiply each row's updates by, given how many it can expect in one batch.

    The steps of a batch do not see each other, so a common row would be moved many times for one
    error, and diverge. Such a row gets so many updates that it loses nothing by smaller ones.
    """
    return (MOST_UPDATES / np.maximum(expected_updates, MOST_UPDATES)).astype(np.float32)
