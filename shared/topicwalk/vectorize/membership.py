"""How far each category belongs to each topic, from 0 to 1.

A walk goes down from the topic's seeds, strongest category first. A category gets the geometric
mean of its strongest parent's membership and the average over all its parents. So membership
hardly fades while every parent is in the topic, and fades fast along the stray edges by which
everything in Wikipedia reaches everything else. Each topic is walked alone.
"""

import heapq

import numpy as np

from topicwalk.jit import kernel
from topicwalk.pack.graph import Graph
from topicwalk.rows import Rows
from topicwalk.topics.resolved import ResolvedTopic
from topicwalk.vectorize.sparse import grouped

DECAY = 0.97
WEAKEST = 0.1


@kernel
def _walk(
    children: Rows, parent_counts: np.ndarray, seeds: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The members, their memberships, and the parent that each was reached through.

    A seed with a negative weight is excluded, with all that is nearer to it than to another seed.
    A category with the parent count -1 is never entered.
    """
    size = len(parent_counts)
    strongest, totals = np.zeros(size, np.float32), np.zeros(size, np.float32)
    done = np.zeros(size, np.bool_)
    via = np.empty(size, np.int32)
    members, values = np.empty(size, np.int32), np.empty(size, np.float32)
    count = 0
    # (-membership, included, category, is a seed): an exclusion wins a tie.
    queue = [(-abs(w), w > 0, np.int64(seed), True) for seed, w in zip(seeds, weights)]  # noqa: B905
    heapq.heapify(queue)
    while queue:
        negated, included, category, is_seed = heapq.heappop(queue)
        if done[category] or parent_counts[category] < 0:
            continue
        done[category] = True
        if included:
            via[category] = -1 if is_seed else via[category]
            members[count], values[count] = category, -negated
            count += 1
        for child in children.targets[children.offsets[category] : children.offsets[category + 1]]:
            if done[child] or parent_counts[child] < 0:
                continue
            value = -negated * DECAY
            if included:
                if not strongest[child]:
                    strongest[child], via[child] = -negated, category
                totals[child] -= negated
                value = DECAY * np.sqrt(strongest[child] * totals[child] / parent_counts[child])
            if value >= WEAKEST:
                heapq.heappush(queue, (-np.float64(value), included, np.int64(child), False))
    vias = np.empty(count, np.int32)
    for at in range(count):
        vias[at] = via[members[at]]
    return members[:count].copy(), values[:count].copy(), vias


def memberships(graph: Graph, topics: list[ResolvedTopic]) -> tuple[np.ndarray, ...]:
    """The three arrays of the table of categories by topics, and the `via` beside each item."""
    topical = graph.parents.where(~graph.maintenance[graph.parents.targets])
    parent_counts = np.where(graph.maintenance, -1, topical.lengths()).astype(np.int32)
    walks = []
    for topic in topics:
        seeds = topic.include.seeds | dict.fromkeys(topic.exclude.seeds, -1.0)
        ids, weights = np.array(list(seeds), np.int32), np.array(list(seeds.values()), np.float64)
        walks.append(_walk(graph.children, parent_counts, ids, weights))
    members, values, vias = (np.concatenate(parts) for parts in zip(*walks, strict=True))
    columns = np.repeat(np.arange(len(topics), dtype=np.int32), [len(walk[0]) for walk in walks])
    offsets, order = grouped(members, graph.size)
    return offsets, columns[order], values[order], vias[order]
