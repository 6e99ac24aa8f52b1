import numpy as np
import pytest

from unigraphy.embeddings.packing import Rounded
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
