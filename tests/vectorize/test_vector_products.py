import numpy as np
import pytest

from topicwalk.pack.vectors import DIMENSIONS
from topicwalk.vectorize.evidence.vectors import Directions, _add
from topicwalk.vectorize.weighed import UNIT


@pytest.mark.parametrize("width", [1, 4, 43, 87])
def test_products_are_numpys_for_any_number_of_topics(width):
    draw = np.random.default_rng(width)
    texts, topics = (
        Directions.of(draw.normal(size=(n, DIMENSIONS)).astype("f4")) for n in (5, width)
    )
    totals = np.zeros((5, width + 1), np.float32)
    _add((texts[0], np.ones(5, "f4")), (topics[0], np.ones(width, "f4")), 0, totals)
    products = texts[0].astype(int) @ topics[0].astype(int).T
    assert np.array_equal(totals[:, :-1], products.astype("f4") / np.float32(UNIT**2))
