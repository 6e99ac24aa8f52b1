"""Kendall's tau, Spearman's rho, and 95% intervals."""

from collections.abc import Callable

import numpy as np

TIE = 1e-6
"""Cosines of float32 vectors that differ by less than this differ by rounding alone."""
RESAMPLES = 1000

Statistic = Callable[[np.ndarray], float]
"""A score, from the numbers of the blocks, pairs or keys that are to count."""


def kendall_tau(similarities: np.ndarray, ranks: np.ndarray) -> float:
    """(concordant - discordant) / pairs, with a tie worth 0. Rank 1 should be the most similar.

    Nothing is sorted, so the order in which a file lists the candidates cannot leak into the score.
    """
    closer = similarities[:, None] - similarities
    agreement = np.sign(closer) * (np.abs(closer) > TIE) * np.sign(ranks - ranks[:, None])
    return float(agreement.sum() / (len(ranks) * (len(ranks) - 1)))


def average_ranks(values: np.ndarray, tie: float = 0) -> np.ndarray:
    order = np.argsort(values)
    groups = np.cumsum(np.diff(values[order], prepend=values[order[0]]) > tie)
    sizes = np.bincount(groups)
    ranks = np.empty(len(values))
    ranks[order] = (np.cumsum(sizes) - (sizes - 1) / 2)[groups]
    return ranks


def spearman_rho(similarities: np.ndarray, ratings: np.ndarray) -> float:
    """0 if either side is all ties."""
    middle = (len(ratings) + 1) / 2
    first, second = average_ranks(similarities, TIE) - middle, average_ranks(ratings) - middle
    return float(first @ second / (np.sqrt((first @ first) * (second @ second)) or 1))


def replicates(statistic: Statistic, n: int) -> np.ndarray:
    """The score on each resample of the `n` units. Every model gets the same resamples, so they pair."""
    random = np.random.default_rng(0)
    return np.array([statistic(random.integers(0, n, n)) for _ in range(RESAMPLES)])


def margin(statistic: Statistic, n: int, other_variance: float = 0, risk: float = 0.05) -> float:
    return margin_of(replicates(statistic, n), n, other_variance, risk) if n > 1 else np.inf


def margin_of(resampled: np.ndarray, n: int, other_variance: float = 0, risk: float = 0.05) -> float:
    """Half of the 95% interval: Student's t times the standard error, by the bootstrap and any other."""
    from scipy.special import stdtrit

    if n < 2:
        return np.inf
    return float(stdtrit(n - 1, 1 - risk / 2) * np.sqrt(np.var(resampled) * n / (n - 1) + other_variance))
