"""What the report draws beside the scores: retrieval between varieties, and a map of the words."""

import numpy as np

from unigraphy.embeddings.model import Model
from unigraphy.embeddings.vectors import unit_length
from unigraphy.eval.benchmarks import Parallel

MOST_VARIETIES = 40  # in a table of retrieval that can still be read
MAP_WIDTH, MAP_HEIGHT, MAP_WORDS = 900, 560, 260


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
