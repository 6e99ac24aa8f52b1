"""What each setting does to a score, from the pairs of models that differ in that setting alone."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np

from unigraphy.eval.benchmarks import Benchmark
from unigraphy.eval.comparison import over_seeds
from unigraphy.eval.leaderboard import families_of
from unigraphy.eval.metrics import margin_of, replicates
from unigraphy.eval.naming import has_default
from unigraphy.schemas.scores import RAW, SPELLING_SETTINGS, Difference, Effect, Score, Scores


def effects(benchmarks: Sequence[Benchmark], scores: Scores) -> list[Effect]:
    """Those of the spelling come first."""
    found = [effect for benchmark in benchmarks for effect in _effects(benchmark, scores)]
    return sorted(found, key=lambda effect: not effect.is_of_unifying)


def _effects(benchmark: Benchmark, scores: Scores) -> Iterator[Effect]:
    families = [(row, runs) for row, runs in families_of(benchmark, scores) if row.settings]
    rows = [row for row, _ in families]

    @cache
    def resampled(model: int) -> tuple[np.ndarray, float]:
        statistic, variance = over_seeds(benchmark, families[model][1])
        return replicates(statistic, len(benchmark)), variance

    def mean_of(pairs: Sequence[tuple[int, int]]) -> dict[str, Any]:
        """All the models meet the same blocks, so more pairs do not make up for a small benchmark."""
        counts = Counter(after for _, after in pairs)
        counts.subtract(before for before, _ in pairs)
        weights = {model: count / len(pairs) for model, count in counts.items()}
        value = sum(weight * rows[model].score for model, weight in weights.items())
        means = np.sum([weight * resampled(model)[0] for model, weight in weights.items()], axis=0)
        variance = sum(weight**2 * resampled(model)[1] for model, weight in weights.items())
        half = min(2, margin_of(means, len(benchmark), variance))
        return {"benchmark": benchmark.name, "difference": value, "low": value - half, "high": value + half}

    changes = defaultdict(list)
    for setting, *pair in _neighbours(rows):
        before, after = sorted(pair, key=lambda model: _order(rows[model], setting))
        values = (_as_text(rows[model].settings[setting]) for model in (before, after))
        changes[setting, *values].append((before, after))
    for (setting, old, new), pairs in sorted(changes.items(), key=lambda change: change[0][0]):
        yield Effect(
            setting=setting,
            model=new,
            other=old,
            **mean_of(pairs),
            pairs=[
                Difference(model=rows[b].model, other=rows[a].model, **mean_of([(a, b)])) for a, b in pairs
            ],
        )


def _neighbours(rows: Sequence[Score]) -> Iterator[tuple[str, int, int]]:
    """Each two models of one corpus that differ in one setting, and which.

    A default that follows from the kind of model or from the recipe is no second difference.
    """
    names = [name for name in dict.fromkeys(name for row in rows for name in row.settings) if name != "seed"]
    cells = [[repr(row.settings.get(name)) for name in names] + [str(row.learned_from)] for row in rows]
    values = np.unique(cells, return_inverse=True)[1].reshape(len(rows), len(names) + 1)
    is_default = np.array([[has_default(row.settings, name) for name in names] + [False] for row in rows])
    for first, row in enumerate(rows):
        differs = (values[:first] != values[first]) & ~(is_default[:first] & is_default[first])
        for second in np.flatnonzero(differs.sum(axis=1) == 1):
            if not differs[second, -1] and (name := names[differs[second].argmax()]) in row.settings:
                yield name, int(second), first


def _order(row: Score, setting: str) -> tuple:
    """A change starts from raw spelling, from the lower number, or from the default."""
    value = row.settings[setting]
    if setting in SPELLING_SETTINGS:
        return value != RAW, value
    return (
        (value,) if isinstance(value, int | float) else (not has_default(row.settings, setting), str(value))
    )


def _as_text(value: object) -> str:
    return ",".join(value) or "none" if isinstance(value, list) else str(value).lower()
