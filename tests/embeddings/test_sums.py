import numpy as np
import pytest

from unigraphy.embeddings.packing import Rounded
from unigraphy.embeddings.ranking import by_margin
from unigraphy.embeddings.vectors import weighted_sums


@pytest.mark.parametrize("runs", [5, 4000], ids=["in NumPy", "compiled"])
@pytest.mark.parametrize("is_rounded", [False, True])
def test_weighted_sums_are_a_sparse_product(runs, is_rounded):
    random = np.random.default_rng(0)
    rounded = Rounded(random.integers(-40, 41, (50, 19), np.int8), random.random(50, np.float32))
    sizes = random.integers(0, 9, runs)
    rows, weights = random.integers(0, 50, sizes.sum()), random.random(sizes.sum())
    dense = np.zeros((runs, 50))
    np.add.at(dense, (np.repeat(np.arange(runs), sizes), rows), weights)
    found = weighted_sums(rounded if is_rounded else rounded[:], rows, weights, sizes)
    assert found.dtype == np.float32
    np.testing.assert_allclose(found, dense @ rounded[:], atol=1e-3)


@pytest.mark.parametrize(("texts", "count"), [(3, 5), (255, 4), (1003, 8), (9001, 2)])
def test_the_best_by_margin_are_those_that_a_full_sort_finds(texts, count):
    random = np.random.default_rng(texts)
    queries, texts = (random.normal(size=(rows, 12)).astype(np.float32) for rows in (300, texts))
    cosines = queries @ texts.T
    scores = cosines - np.sort(cosines, axis=0)[-4:].mean(axis=0) / 2
    found = by_margin(queries, texts, count)
    np.testing.assert_allclose(np.sort(found.scores), np.sort(scores)[:, -count:], atol=1e-4)
    np.testing.assert_allclose(np.take_along_axis(scores, found.places, 1), found.scores, atol=1e-4)
