"""How far each category belongs to each topic, from 0 to 1.

A walk goes down from the topic's seeds, strongest category first. A category gets the geometric
mean of its strongest parent's membership and the average over all its parents. So membership
hardly fades while every parent is in the topic, and fades fast along the stray edges by which
everything in Wikipedia reaches everything else. Each topic is walked alone.
"""

import numpy as np

from topicwalk.pack.graph import Graph
from topicwalk.sparse import grouped
from topicwalk.topics.resolved import ResolvedTopic
from topicwalk.vectorize.walk import Members, Walker

DECAY = 0.9  # Not fitted: the starter is shallow, and a real Wikipedia is twenty levels deep.
WEAKEST = 0.1
_CUT_OUT = 0.3  # A category that belongs this far to the excluded ones is no part of the topic.


def memberships(graph: Graph, topics: list[ResolvedTopic]) -> tuple[np.ndarray, ...]:
    """The three arrays of the table of categories by topics, and the `via` beside each item."""
    walker = Walker(graph, DECAY, WEAKEST)
    walks = [_members(walker, topic) for topic in topics]
    members, values, vias = (np.concatenate(parts) for parts in zip(*walks, strict=True))
    columns = np.repeat(np.arange(len(topics), dtype=np.int32), [len(walk[0]) for walk in walks])
    offsets, order = grouped(members, graph.size)
    return offsets, columns[order], values[order], vias[order]


def cut_out(graph: Graph, topics: list[ResolvedTopic]) -> list[np.ndarray]:
    """The categories that each topic excludes."""
    if not topics:
        return []
    walker = Walker(graph, DECAY, WEAKEST)
    return [_cut_out(walker, topic) for topic in topics]


def _members(walker: Walker, topic: ResolvedTopic) -> Members:
    return walker.walk(topic.include.seeds, closed=_cut_out(walker, topic))


def _cut_out(walker: Walker, topic: ResolvedTopic) -> np.ndarray:
    """A category that the topic names stays in, even below an excluded one."""
    included, excluded = topic.include.seeds, topic.exclude.seeds
    named = [seed for seed, weight in included.items() if weight == 1 and seed not in excluded]
    unwanted = walker.walk(excluded, closed=named)
    return unwanted.categories[unwanted.values >= _CUT_OUT]
