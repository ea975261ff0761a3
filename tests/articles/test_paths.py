"""The paper's features against brute force."""

import networkx as nx
import numpy as np
import pytest

from topicwalk.articles import LinkFeatures
from topicwalk.articles.categories.hits import GROUPS
from topicwalk.csr import Csr


def seeded(seed, size=14):
    rng = np.random.default_rng(seed)
    sources, targets = rng.integers(size, size=(2, rng.integers(0, size * 4)))
    graph = nx.DiGraph([(a, b) for a, b in zip(sources, targets, strict=True) if a != b])
    graph.add_nodes_from(range(size))
    features = LinkFeatures(Csr.from_pairs(sources, targets, size))
    return graph, features, rng.random(size) < 0.3, rng.permutation(size)[:10]


def path_ends(graph, start, length):
    ends = [start]
    for _ in range(length):
        ends = [following for end in ends for following in graph[end]]
    return ends


@pytest.mark.parametrize("seed", range(12))
def test_counts_and_shares_equal_brute_force(seed):
    graph, features, members, articles = seeded(seed)
    found = features.paths(members, articles) | features.heuristic(members, articles)
    assert len(found) == 24
    for row, article in enumerate(articles):
        others = set(np.flatnonzero(members)) - {article}
        near = {page for member in others for page in nx.all_neighbors(graph, member)}
        for way, directed in (("out", graph), ("in", graph.reverse())):
            for length in (1, 2, 3):
                ends = path_ends(directed, article, length)
                for prefix, wanted, level in (("", others, length), ("near_", near, length + 1)):
                    count = sum(end in wanted for end in ends)
                    assert found[f"{prefix}{way}_count_{level}"][row] == count
                    assert found[f"{prefix}{way}_share_{level}"][row] == count / max(len(ends), 1)


def test_hits_equals_the_leading_eigenvector():
    graph = nx.gnp_random_graph(40, 0.08, seed=1, directed=True)
    features = LinkFeatures(Csr.from_pairs(*np.array(graph.edges).T, 40))
    members, articles = np.arange(40) < 9, np.arange(40)
    found = features.hits(members, articles)["hits"]
    for group in range(GROUPS):
        seeds = [member for member in range(9) if member % GROUPS != group]
        inside = {*seeds, *(page for seed in seeds for page in nx.all_neighbors(graph, seed))}
        hubs = nx.hits(graph.subgraph(inside))[0]
        for article in range(group, 40, GROUPS):
            expected = sum(hubs.get(page, 0) for page in graph.predecessors(article))
            assert found[article] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("method", ["paths", "heuristic", "hits"])
@pytest.mark.parametrize("seed", range(3))
def test_own_membership_changes_no_feature(method, seed):
    _, features, members, articles = seeded(seed)
    before = getattr(features, method)(members, articles)
    for row, article in enumerate(articles):
        flipped = members.copy()
        flipped[article] ^= True
        after = getattr(features, method)(flipped, articles)
        assert {n: v[row] for n, v in after.items()} == {n: v[row] for n, v in before.items()}
