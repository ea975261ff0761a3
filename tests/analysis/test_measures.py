"""Every measure against NetworkX or brute force, on seeded graphs."""

import math
import random
from collections import Counter
from itertools import permutations

import networkx as nx
import numpy as np
import pytest
from scipy.stats import zipf

from support.packs import make_pack
from topicwalk.analysis import Sampling, analyze
from topicwalk.analysis.centrality import betweenness
from topicwalk.analysis.degrees import describe_degrees
from topicwalk.analysis.graphs import Graph, random_graph
from topicwalk.csr import Csr
from topicwalk.errors import LimitError, OptionsError


def tangle(seed, nodes):
    """A hierarchy with shortcuts, cycles, edges both ways, and a few islands."""
    chance = random.Random(seed)
    edges = {(child, chance.randrange(child)) for child in range(1, nodes)}
    for _ in range(nodes * (1 + seed % 3) // 2):
        child = chance.randrange(nodes)
        edges.add((child, (child - chance.choice([-2, -1, 1, 2, 3, 7])) % nodes))
    edges |= {(nodes, nodes + 1), (nodes + 1, nodes + 2), (nodes + 3, nodes + 4)}
    return nx.DiGraph((f"C{child}", f"C{parent}") for child, parent in sorted(edges))


def pack_of(tmp_path, graph, **tables):
    return make_pack(tmp_path, categories=list(graph.edges), root="C0", **tables)


def lengths_of(graph):
    """In the largest component, whatever the direction."""
    part = graph.subgraph(max(nx.connected_components(graph.to_undirected()), key=len)).copy()
    found = nx.all_pairs_shortest_path_length(part)
    return Counter(length for _, row in found for length in row.values() if length), len(part)


def as_networkx(graph):
    return nx.from_scipy_sparse_array(graph.directed.to_scipy(graph.nodes), create_using=nx.DiGraph)


@pytest.fixture(scope="module", params=[(0, 12), (1, 64), (2, 65), (3, 140)])
def case(request, tmp_path_factory):
    graph = tangle(*request.param)
    return graph, analyze(pack_of(tmp_path_factory.mktemp("graph"), graph))


def test_each_category(case):
    graph, analysis = case
    both = graph.to_undirected()

    def among_parents(node):
        pairs = list(permutations(graph[node], 2))
        return sum(graph.has_edge(*pair) for pair in pairs) / max(len(pairs), 1)

    expected = {
        "degree": graph.degree,
        "out_degree": graph.out_degree,
        "in_degree": graph.in_degree,
        "clustering": {node: among_parents(node) for node in graph},
        "betweenness": nx.betweenness_centrality(graph, normalized=False),
        "pagerank": nx.pagerank(graph, tol=1e-13, max_iter=1000),
        "undirected_clustering": nx.clustering(both),
        "undirected_betweenness": nx.betweenness_centrality(both, normalized=False),
    }
    assert list(analysis.columns) == list(expected)
    for name, values in expected.items():
        ordered = [values[node] for node in analysis.names]
        assert analysis.columns[name] == pytest.approx(ordered, abs=1e-8), name
    assert analysis.summary.directed.clustering == pytest.approx(
        np.mean(list(expected["clustering"].values()))
    )


def test_whole_graph(case):
    graph, analysis = case
    summary, both = analysis.summary, graph.to_undirected()
    assert (summary.nodes, summary.edges, summary.sampled) == (len(graph), len(graph.edges), [])
    assert summary.undirected.edges == len(both.edges)
    assert summary.density == pytest.approx(nx.density(graph))
    assert summary.undirected.density == pytest.approx(nx.density(both))
    assert summary.undirected.clustering == pytest.approx(nx.average_clustering(both))
    assert summary.transitivity == pytest.approx(nx.transitivity(both))
    assert summary.triangles == sum(nx.triangles(both).values()) // 3
    assert dict(summary.in_degree.counts) == Counter(dict(graph.in_degree).values())
    assert dict(summary.out_degree.counts) == Counter(dict(graph.out_degree).values())
    cycles = [len(part) for part in nx.strongly_connected_components(graph) if len(part) > 1]
    parts = summary.components
    assert (parts.count, parts.largest_share) == (3, (len(graph) - 5) / len(graph))
    assert (parts.cycle_groups, parts.in_cycles) == (len(cycles), sum(cycles))


@pytest.mark.parametrize("name", ["directed", "undirected"])
def test_path_lengths_and_the_small_world_test(case, name):
    graph, analysis = case
    view = getattr(analysis.summary, name)
    chance = as_networkx(random_graph(len(graph), len(graph.edges), 0))
    assert (len(chance), len(chance.edges)) == (len(graph), len(graph.edges))
    for found, other in ((view.path_length, graph), (view.random_path_length, chance)):
        lengths, size = lengths_of(other if name == "directed" else other.to_undirected())
        assert found.counts == [lengths[length] for length in range(max(lengths) + 1)]
        assert found.mean == pytest.approx(np.mean(list(lengths.elements())))
        assert found.joined == pytest.approx(lengths.total() / size / (size - 1))
        assert (found.longest, found.exact, found.standard_error) == (max(lengths), True, 0)
    lengths_ratio = view.path_length.mean / view.random_path_length.mean
    assert view.sigma == pytest.approx(view.clustering / view.random_clustering / lengths_ratio)


def test_expected_clustering_is_that_of_random_graphs(tmp_path):
    graph = tangle(2, 60)
    expected = analyze(pack_of(tmp_path, graph)).summary.undirected.random_clustering
    drawn = (random_graph(len(graph), len(graph.edges), seed) for seed in range(60))
    measured = [nx.average_clustering(as_networkx(each).to_undirected()) for each in drawn]
    assert expected == pytest.approx(np.mean(measured), rel=0.15)


def test_futurama_of_table_d1(tmp_path):
    parents = [f"C{number}" for number in range(11)]
    edges = [("Futurama", parent) for parent in parents] + [("C1", "C0")]
    edges += [(f"Part {number}", "Futurama") for number in range(4)]
    rows = analyze(make_pack(tmp_path, categories=edges, root="C0")).top(0)
    (row,) = (row for row in rows if row["category"] == "Futurama")
    assert (row["degree"], row["out_degree"], row["in_degree"]) == (15, 11, 4)
    assert row["clustering"] == pytest.approx(1 / 110)


def test_hidden_categories_loops_and_repeats_are_not_in_the_graph(tmp_path):
    edges = [("A", "Hidden"), ("Hidden", "C0"), ("A", "A"), ("B", "C0"), ("B", "C0")]
    summary = analyze(make_pack(tmp_path, categories=edges, hidden=["Hidden"], root="C0")).summary
    assert (summary.nodes, summary.edges, summary.directed.path_length.mean) == (3, 2, 1)
    assert summary.directed.small_world is not True
    assert summary.in_degree.power_law is None


def test_samples_are_seeded_labelled_and_unbiased(tmp_path):
    pack = pack_of(tmp_path, tangle(4, 400))
    exact = analyze(pack, Sampling(exact=True, work=100))
    assert exact.summary.sampled == []
    runs = [analyze(pack, Sampling(seed, work=100)) for seed in range(60)]
    assert runs[0].summary == analyze(pack, Sampling(work=100)).summary != runs[1].summary
    assert len(runs[0].summary.sampled) == 6
    assert analyze(pack, Sampling(sources=70)).summary.undirected.path_length.sources == 70
    for name, column in (("directed", "betweenness"), ("undirected", "undirected_betweenness")):
        truth = getattr(exact.summary, name).path_length.mean
        found = [getattr(run.summary, name).path_length for run in runs]
        errors = [(each.mean - truth) / each.standard_error for each in found]
        assert abs(np.mean(errors)) < 0.5 and 0.7 < np.std(errors) < 1.5
        central = np.argsort(-exact.columns[column])[:5]
        mean = np.mean([run.columns[column][central] for run in runs], axis=0)
        assert mean == pytest.approx(exact.columns[column][central], rel=0.2)


@pytest.mark.parametrize("given", [{"sources": 1}, {"seed": -1}, {"exact": True, "sources": 9}])
def test_bad_sampling(given):
    with pytest.raises(OptionsError):
        Sampling(**given)


def test_too_many_shortest_paths_is_an_error_and_not_nan():
    children = np.repeat(np.arange(2, 2400), 2)
    ladder = Graph.of(Csr.from_pairs(children, children // 2 * 2 - np.tile([1, 2], 2398), 2400))
    with pytest.raises(LimitError, match="shortest paths"):
        betweenness(ladder, True, Sampling(), lambda share: None)


def test_power_laws():
    tail = zipf.rvs(2.4, size=400_000, random_state=1)
    degrees = np.concatenate([tail, np.full(50_000, 3), np.zeros(1000, int)])
    found = describe_degrees(degrees, 10)
    large = [degree for degree in degrees.tolist() if degree >= 10]
    published = 1 + len(large) / sum(math.log(degree / 10) for degree in large)
    assert (found.power_law.exponent, found.power_law.tail) == (
        pytest.approx(published),
        len(large),
    )
    assert found.best_power_law.exponent == pytest.approx(2.4, abs=0.03)
    assert 4 <= found.best_power_law.xmin <= 10
    assert describe_degrees(np.array([10, 10, 1]), 10).power_law is None
