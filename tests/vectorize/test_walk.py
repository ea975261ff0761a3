import math
import random
from itertools import pairwise

import networkx as nx
import pytest

from support.packs import make_pack
from topicwalk.vectorize.walk import Walker


@pytest.mark.parametrize("seed", range(10))
def test_the_walk_on_random_graphs_with_cycles(tmp_path, seed):
    rng = random.Random(seed)
    edges = [
        (f"C{n}", f"C{rng.randrange(40)}") for n in range(40) for _ in range(rng.randint(1, 3))
    ]
    pack = make_pack(tmp_path, categories=edges, root="C0")
    pairs = zip(pack.parents.targets.tolist(), pack.parents.sources().tolist(), strict=True)
    down = nx.DiGraph(list(pairs))
    walker = Walker(pack.graph, decay=0.9, weakest=1e-2)
    for top, closed in (rng.sample(list(down), 2) for _ in range(5)):
        found = walker.walk({top: 1.0}, closed=[closed])
        values = dict(zip(found.categories.tolist(), found.values.tolist(), strict=True))
        assert len(values) == len(found.categories)
        assert set(values) <= nx.descendants(down.subgraph(set(down) - {closed}), top) | {top}
        assert all(before >= after - 2e-3 for before, after in pairwise(found.values))
        for category, value, via in list(zip(*found, strict=True))[1:]:
            parents = [values.get(parent, 0) for parent in down.predecessors(category)]
            assert values[via] == max(parents)
            alone, together = max(parents) / len(parents), sum(parents) / len(parents)
            low, high = (0.9 * math.sqrt(max(parents) * mean) for mean in (alone, together))
            assert low - 1e-6 <= value <= high + 1e-6
        for parent, child in down.out_edges(values):
            sure = 0.9 * values[parent] / math.sqrt(down.in_degree(child)) > 1.1e-2
            assert child in values or child == closed or not sure
