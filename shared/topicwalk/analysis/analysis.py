"""All the measures of one pack."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import msgspec
import numpy as np

from topicwalk.analysis.centrality import betweenness, pagerank
from topicwalk.analysis.clustering import clustering
from topicwalk.analysis.degrees import THESIS_XMIN, Degrees, describe_degrees
from topicwalk.analysis.distances import PathLengths, path_lengths
from topicwalk.analysis.graphs import Graph, random_graph
from topicwalk.analysis.sampling import Sampling
from topicwalk.pack import Pack
from topicwalk.strings import Strings

VERSION = 1
VIEWS = {"directed": True, "undirected": False}
# One node of a random graph is much like another, so few sources give its mean closely.
_RANDOM_SAVING = 4

Progress = Callable[[str, float], None]


class Components(msgspec.Struct):
    """`count` and `largest` ignore direction. A cycle group is a strong component of 2 or more."""

    count: int
    largest: int
    largest_share: float
    isolated: int
    cycle_groups: int
    in_cycles: int
    largest_cycle_group: int


class Sample(msgspec.Struct):
    exact: bool
    sources: int


class View(msgspec.Struct):
    """The measures that depend on whether edges have a direction.

    `sigma` is Humphries and Gurney's (C / C_random) / (L / L_random), above 1 in a small world.
    """

    edges: int
    density: float
    path_length: PathLengths
    clustering: float
    random_path_length: PathLengths
    random_clustering: float
    sigma: float | None
    small_world: bool | None
    betweenness: Sample


class Summary(msgspec.Struct):
    """`sampled` names the measures that are estimates."""

    version: int
    pack: str
    content_id: str
    seed: int
    sampled: list[str]
    nodes: int
    edges: int
    density: float
    components: Components
    triangles: int
    transitivity: float
    directed: View
    undirected: View
    in_degree: Degrees
    out_degree: Degrees


@dataclass(frozen=True, eq=False)
class Analysis:
    """`columns` holds a value for each category, in the order of `names`."""

    summary: Summary
    names: Strings
    columns: dict[str, np.ndarray]

    def ranking(self) -> np.ndarray:
        """The categories by falling PageRank."""
        return np.argsort(-self.columns["pagerank"], kind="stable")

    def top(self, count: int) -> list[dict[str, Any]]:
        """The first rows of the per-category table. 0 gives all."""
        ids = self.ranking()[: count or None]
        cells = {"category": self.names.take(ids).to_list()}
        cells |= {name: values[ids].tolist() for name, values in self.columns.items()}
        return [dict(zip(cells, row, strict=True)) for row in zip(*cells.values(), strict=True)]


def analyze(
    pack: Pack, sampling: Sampling | None = None, progress: Progress = lambda step, share: None
) -> Analysis:
    """Measure the pack's own graph: hidden categories spliced out, nothing from the starter."""
    sampling = sampling or Sampling()
    progress("Components, clustering and PageRank", 0)
    graph = Graph.of(pack.parents)
    out_degrees = graph.directed.lengths()
    in_degrees = np.bincount(graph.directed.targets, minlength=graph.nodes)
    clusters, ranks = clustering(graph), pagerank(graph)
    chance = random_graph(graph.nodes, graph.edges, sampling.seed)
    views, between = {}, {}
    for name in VIEWS:
        mean = float(getattr(clusters, name).mean())
        views[name], between[name] = _view(name, graph, chance, mean, sampling, progress)
    summary = Summary(
        version=VERSION,
        pack=pack.name,
        content_id=pack.manifest.content_id,
        seed=sampling.seed,
        sampled=[
            f"{name}.{measure}"
            for name, view in views.items()
            for measure in ("path_length", "random_path_length", "betweenness")
            if not getattr(view, measure).exact
        ],
        nodes=graph.nodes,
        edges=graph.edges,
        density=graph.density(directed=True),
        components=_components(graph),
        triangles=clusters.triangles,
        transitivity=clusters.transitivity,
        in_degree=describe_degrees(in_degrees, THESIS_XMIN["in"]),
        out_degree=describe_degrees(out_degrees, THESIS_XMIN["out"]),
        **views,
    )
    columns = {
        "degree": in_degrees + out_degrees,
        "out_degree": out_degrees,
        "in_degree": in_degrees,
        "clustering": clusters.directed,
        "betweenness": between["directed"],
        "pagerank": ranks,
        "undirected_clustering": clusters.undirected,
        "undirected_betweenness": between["undirected"],
    }
    return Analysis(summary, pack.categories, columns)


def _view(
    name: str, graph: Graph, chance: Graph, clusters: float, sampling: Sampling, progress: Progress
) -> tuple[View, np.ndarray]:
    directed = VIEWS[name]

    def lengths(of: Graph, sources: Sampling, step: str) -> PathLengths:
        shown = partial(progress, f"{step}, {name}")
        return path_lengths(of.view(directed), of.largest_component, sources, shown)

    paths = lengths(graph, sampling, "Path lengths")
    fewer = replace(sampling, work=sampling.work // _RANDOM_SAVING)
    random_paths = lengths(chance, fewer, "Path lengths of a random graph")
    between, sources = betweenness(
        graph, directed, sampling, partial(progress, f"Betweenness, {name}")
    )
    # A large sparse random graph has a handful of triangles or none, so a count would be noise.
    # Its expected clustering is its density, at each node that has two neighbours.
    random_clusters = chance.density(directed) * float((chance.view(directed).lengths() > 1).mean())
    sigma = None
    if random_clusters and paths.mean and random_paths.mean:
        sigma = (clusters / random_clusters) / (paths.mean / random_paths.mean)
    view = View(
        edges=len(graph.view(directed).targets) // (1 if directed else 2),
        density=graph.density(directed),
        path_length=paths,
        clustering=clusters,
        random_path_length=random_paths,
        random_clustering=random_clusters,
        sigma=sigma,
        small_world=None if sigma is None else sigma > 1 and clusters > random_clusters,
        betweenness=Sample(sources == graph.nodes, sources),
    )
    return view, between


def _components(graph: Graph) -> Components:
    weak, strong = np.bincount(graph.weak_components), np.bincount(graph.components(strong=True))
    cycles = strong[strong > 1]
    return Components(
        count=len(weak),
        largest=int(weak.max()),
        largest_share=float(weak.max() / graph.nodes),
        isolated=int((weak == 1).sum()),
        cycle_groups=len(cycles),
        in_cycles=int(cycles.sum()),
        largest_cycle_group=int(cycles.max(initial=0)),
    )
