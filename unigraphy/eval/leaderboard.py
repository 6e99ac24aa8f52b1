"""One line for each model, with its seeds taken together, and its paired difference from the leader."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from unigraphy.eval.benchmarks import Benchmark
from unigraphy.eval.comparison import Runs, compare, over_seeds
from unigraphy.eval.metrics import margin
from unigraphy.schemas.scores import LeaderboardRow, Score, Scores


def leaderboard(benchmarks: Sequence[Benchmark], scores: Scores) -> list[LeaderboardRow]:
    return [row for benchmark in benchmarks for row in _ranked(benchmark, scores)]


def families_of(benchmark: Benchmark, scores: Scores) -> list[tuple[LeaderboardRow, Runs]]:
    """Each model with its seeds taken together, and their measures."""
    families: dict[str, list[tuple[Score, np.ndarray]]] = defaultdict(list)
    for score, measures in zip(scores.scores, scores.measures, strict=True):
        if score.benchmark == benchmark.name:
            families[score.family or score.model].append((score, np.array(measures)))
    return [
        (_together(benchmark, members), [measures for _, measures in members])
        for members in families.values()
    ]


def _ranked(benchmark: Benchmark, scores: Scores) -> list[LeaderboardRow]:
    """The leader was picked for its score, so the intervals are widened to hold for all at once."""
    lines = families_of(benchmark, scores)
    lines.sort(key=lambda line: (-line[0].score, line[0].baseline, line[0].model))
    measured = [(line.model, runs) for line, runs in lines if len(runs[0])]  # chance has no blocks to pair
    behind = {
        name: compare(benchmark, (name, runs), measured[0], len(measured) - 1) for name, runs in measured[1:]
    }
    return [line.model_copy(update={"behind": behind.get(line.model)}) for line, _ in lines]


def _together(benchmark: Benchmark, members: Sequence[tuple[Score, np.ndarray]]) -> LeaderboardRow:
    values = min(
        (score for score, _ in members), key=lambda score: (len(score.model), score.model)
    ).model_dump()
    if len(members) > 1:
        statistic, variance = over_seeds(benchmark, [measures for _, measures in members])
        mean, half = statistic(np.arange(len(benchmark))), margin(statistic, len(benchmark), variance)
        values |= {"score": mean, "low": max(benchmark.lowest, mean - half), "high": min(1, mean + half)}
    return LeaderboardRow(**values, seeds=len(members))
