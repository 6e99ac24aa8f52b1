"""What the report draws beside the scores: the grid, retrieval between varieties, and a map of the words."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from unigraphy.embeddings.model import Model
from unigraphy.embeddings.vectors import unit_length
from unigraphy.eval.benchmarks import Parallel
from unigraphy.schemas.model_kinds import MODEL_KINDS, NEGATIVE_SAMPLING
from unigraphy.schemas.scores import LeaderboardRow
from unigraphy.schemas.settings import Settings

KINDS = [
    f"{name} {arch}".strip()
    for name, kind in MODEL_KINDS.items()
    for arch in (("skipgram", "cbow") if NEGATIVE_SAMPLING in kind.traits else ("",))
]
MOST_VARIETIES = 40  # in a table of retrieval that can still be read
MAP_WIDTH, MAP_HEIGHT, MAP_WORDS = 900, 560, 260


class Series(NamedTuple):
    label: str
    kind: int
    """The place of its kind of model in `KINDS`, which decides its colour."""
    is_raw: bool
    points: list[tuple[float, float]]


def by_dimension(leaderboard: Sequence[LeaderboardRow], grid: Mapping[str, Settings]) -> list[Series]:
    """A line of (dimensions, score) for each set of models that differ in nothing else."""
    lines = defaultdict(list)
    for one in (one for one in leaderboard if one.model in grid):
        lines[_without(grid[one.model], "dim", "seed")].append((grid[one.model], one))
    return [
        _series(found[0][0], sorted((settings.dim, one.score) for settings, one in found))
        for found in lines.values()
        if len(found) > 1
    ]


def raw_against_unified(leaderboard: Sequence[LeaderboardRow], grid: Mapping[str, Settings]) -> list[Series]:
    """A point of (raw score, unified score) for each model that was also trained on the text as written."""
    alike = {
        one.model: _without(grid[one.model], "form", "with_duplicates", "seed")
        for one in leaderboard
        if one.model in grid
    }
    raw = {
        alike[one.model]: one.score
        for one in leaderboard
        if one.model in grid and grid[one.model].form == "none"
    }
    return [
        _series(grid[one.model], [(raw[alike[one.model]], one.score)])
        for one in leaderboard
        if alike.get(one.model) in raw and grid[one.model].form != "none"
    ]


def _without(settings: Settings, *names: str) -> str:
    return settings.model_dump_json(exclude=set(names))


def _series(settings: Settings, points: list[tuple[float, float]]) -> Series:
    kind = f"{settings.model} {settings.values().get('arch', '')}".strip()
    return Series(settings.name, KINDS.index(kind), settings.form == "none", points)


def retrieval_matrix(model: Model, benchmark: Parallel) -> dict[str, dict[str, float]]:
    """For queries in one variety, the share that find their key in another."""
    names = [variety.name for variety in benchmark.varieties]
    hits, asked = np.zeros((2, len(names), len(names)))
    for target, queries, found in benchmark.retrieve(model.encode(benchmark.texts)):
        cells = benchmark.rows.varieties[queries], names.index(target.name)
        np.add.at(hits, cells, found)
        np.add.at(asked, cells, 1)
    return {
        name: {
            names[other]: float(hits[row, other] / asked[row, other]) for other in np.flatnonzero(asked[row])
        }
        for row, name in enumerate(names)
    }


def word_map(model: Model) -> list[tuple[str, int, int]]:
    """Common words where t-SNE puts them, without those that would cover a commoner one."""
    from sklearn.manifold import TSNE

    chosen = [at for at, word in enumerate(model.forms[: 2 * MAP_WORDS]) if len(word) > 2][:MAP_WORDS]
    if len(chosen) < 5:
        return []
    projection = TSNE(
        perplexity=min(12, len(chosen) / 3), init="random", random_state=0, method="exact", max_iter=500
    )
    points = projection.fit_transform(unit_length(model.vectors[chosen]))
    points = (points - points.min(axis=0)) / (np.ptp(points, axis=0) + 1e-9) * (
        MAP_WIDTH - 140,
        MAP_HEIGHT - 30,
    ) + (70, 18)
    placed: list[tuple[str, int, int]] = []
    for at, (x, y) in zip(chosen, points.astype(int).tolist(), strict=True):
        word = model.spellings[at][0][:22]
        if all(abs(y - b) > 12 or abs(x - a) > 4 * (len(word) + len(other)) for other, a, b in placed):
            placed.append((word, x, y))
    return placed
