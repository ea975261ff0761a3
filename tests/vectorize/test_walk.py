import math
import random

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
        for place, (category, value, via) in list(enumerate(zip(*found, strict=True)))[1:]:
            assert down.has_edge(via, category)
            assert via in found.categories[:place]
            parents = [values.get(parent, 0) for parent in down.predecessors(category)]
            from_one = 0.9 * values[via] / math.sqrt(len(parents))
            from_all = 0.9 * math.sqrt(max(parents) * sum(parents) / len(parents))
            assert from_one - 1e-6 <= value <= from_all + 1e-6
        for parent, child in down.out_edges(values):
            sure = 0.9 * values[parent] / math.sqrt(down.in_degree(child)) > 1.1e-2
            assert child in values or child == closed or not sure
