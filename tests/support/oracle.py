"""The method `paths` by brute force, straight from its definition."""

from collections import Counter

import networkx as nx

ROOT = object()


def visible_graph(edges, hidden=()):
    whole, hidden = nx.DiGraph(edges), set(hidden)
    graph = nx.DiGraph()
    graph.add_nodes_from(set(whole) - hidden)
    for child in list(graph):
        seen, todo = set(), list(whole[child])
        while todo:
            if (parent := todo.pop()) not in seen:
                seen.add(parent)
                if parent in hidden:
                    todo += whole[parent]
                elif parent != child:
                    graph.add_edge(child, parent)
    return graph


def with_root(graph, topics):
    return nx.DiGraph([*graph.edges, *((topic, ROOT) for topic in topics)])


def path_counts(rooted, categories, levels=1):
    counts = Counter()
    for category in set(categories):
        if category in rooted and nx.has_path(rooted, category, ROOT):
            for path in nx.all_shortest_paths(rooted, category, ROOT):
                counts.update(path[:-1][-levels:])
    return dict(counts)
