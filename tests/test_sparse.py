import numpy as np
import pytest
from scipy.sparse import random_array

from topicwalk.csr import Csr
from topicwalk.sparse import added, best, product


def table(rows, columns, rng):
    return random_array((rows, columns), density=rng.random(), rng=rng, format="csr")


@pytest.mark.parametrize("seed", range(10))
def test_equal_to_scipy(seed):
    rng = np.random.default_rng(seed)
    left, right, other = table(9, 14, rng), table(14, 6, rng), table(14, 6, rng)
    multiplied = product(Csr.from_scipy(left), Csr.from_scipy(right), 6)
    assert multiplied.to_scipy(6).toarray() == pytest.approx((left @ right).toarray(), rel=1e-5)
    total = added(Csr.from_scipy(right), Csr.from_scipy(other), 6)
    assert total.to_scipy(6).toarray() == pytest.approx((right + other).toarray(), rel=1e-5)


@pytest.mark.parametrize("count", [0, 1, 3, 256, 280])
def test_best_equals_sorting_with_ties(count):
    rng = np.random.default_rng(count)
    lengths = [0, 1, 5, 300, 0, 3]
    targets = np.concatenate([rng.permutation(length) for length in lengths]).astype(np.int32)
    rows = Csr(np.cumsum([0, *lengths]), targets, rng.integers(1, 5, len(targets)).astype(float))
    offsets, order = best(rows, count)
    for row in range(rows.size):
        ranked = sorted(zip(-rows.row_weights(row), rows.row(row), strict=True))[: count or None]
        assert targets[order[offsets[row] : offsets[row + 1]]].tolist() == [t for _, t in ranked]
