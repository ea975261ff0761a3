import numpy as np
import pytest

from topicwalk.csr import Csr
from topicwalk.vectorize.evidence import row_cache
from topicwalk.vectorize.evidence.row_cache import RowCache

SIZE = 500


@pytest.mark.parametrize("room", [1 << 20, 300], ids=["roomy", "overflowing"])
def test_rows_are_right_and_likely_ones_spare_calls(room, monkeypatch):
    monkeypatch.setattr(row_cache, "_MOST_ITEMS", room)
    random = np.random.default_rng(0)
    pairs = random.integers(0, SIZE, (2, 2_000))
    whole, calls = Csr.from_pairs(*pairs, SIZE, random.random(2_000)), []

    def compute(ids):
        calls.append(ids)
        return whole.take(ids)

    cache = RowCache(SIZE, compute, iter(np.split(random.permutation(SIZE), 10)))
    for ids in random.integers(0, SIZE, (200, 3)):
        table, rows = cache.rows(ids)
        assert all(map(np.array_equal, table.take(rows), whole.take(ids)))
    if room > len(whole.targets):
        assert len(calls) <= 20
        assert sorted(np.concatenate(calls)) == list(range(SIZE))
