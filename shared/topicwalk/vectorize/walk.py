"""The walk down from a topic's seeds, strongest categories first.

Memberships are sorted into bands, and a band's categories are settled together. That needs no
heap, and tells early enough which categories come next to load them ahead of time.
"""

from typing import NamedTuple

import numpy as np

from topicwalk.csr import Csr
from topicwalk.jit import inner, leaf, prefetch
from topicwalk.pack.graph import Graph

_BANDS = 1024
_AHEAD = 12
_CLOSED = -1.0  # As `strongest`: settled, or not to be entered.
_STATE = np.dtype([("strongest", "f4"), ("total", "f4"), ("parents", "i4"), ("via", "i4")])


class Members(NamedTuple):
    """Categories, their memberships, and the parent that led to each, or -1 for a seed."""

    categories: np.ndarray
    values: np.ndarray
    vias: np.ndarray


class _Queue(NamedTuple):
    """Every category met, each time it is met. Entries of one band are chained from its head."""

    categories: np.ndarray
    parents: np.ndarray  # Places among the members.
    following: np.ndarray
    heads: np.ndarray


@inner
def _value(state: np.ndarray, category: int, decay: float) -> float:
    own = state[category]
    return decay * np.sqrt(own.strongest * own.total / own.parents)


@inner
def _enqueue(queue: _Queue, entry: int, value: float, below: int) -> None:
    band = min(int(value * _BANDS), below - 1)
    queue.following[entry], queue.heads[band] = queue.heads[band], entry


@leaf
def _walk(
    children: Csr, state: np.ndarray, seeds: np.ndarray, weights: np.ndarray, decay: float,
    weakest: float, queue: _Queue, out: Members,
) -> int:  # fmt: skip
    queue.heads[:] = -1
    for entry in range(len(seeds)):
        queue.categories[entry] = seeds[entry]
        _enqueue(queue, entry, weights[entry], _BANDS + 1)
    count, entries = 0, len(seeds)
    for band in range(_BANDS, -1, -1):
        first, entry = count, queue.heads[band]
        while entry >= 0:
            category = queue.categories[entry]
            own = state[category]
            if own.strongest != _CLOSED and own.parents >= 0:
                is_seed = entry < len(seeds)
                out.categories[count] = category
                out.values[count] = weights[entry] if is_seed else _value(state, category, decay)
                out.vias[count] = -1 if is_seed else own.via
                own.strongest = _CLOSED
                count += 1
            entry = queue.following[entry]

        met = entries
        for member in range(first, count if band else first):
            prefetch(children.offsets, out.categories[min(member + _AHEAD, count - 1)])
            soon = out.categories[min(member + _AHEAD // 2, count - 1)]
            prefetch(children.targets, children.offsets[soon])
            category = out.categories[member]
            for at in range(children.offsets[category], children.offsets[category + 1]):
                queue.categories[entries], queue.parents[entries] = children.targets[at], member
                entries += 1
        for entry in range(met, entries):
            prefetch(state, queue.categories[min(entry + _AHEAD, entries - 1)])
            child, parent = queue.categories[entry], queue.parents[entry]
            own = state[child]
            if own.strongest != _CLOSED and own.parents > 0:
                if out.values[parent] > own.strongest:
                    own.strongest, own.via = out.values[parent], out.categories[parent]
                own.total += out.values[parent]
                value = _value(state, child, decay)
                if value >= weakest:
                    _enqueue(queue, entry, value, band)

    for category in queue.categories[:entries]:
        state[category].strongest = state[category].total = 0
    return count


class Walker:
    """Walks one graph, for one topic after another. Maintenance categories are never entered."""

    def __init__(self, graph: Graph, decay: float, weakest: float) -> None:
        self._children, self._limits = graph.children, (decay, weakest)
        topical = graph.parents.where(~graph.maintenance[graph.parents.targets])
        self._state = np.zeros(graph.size, _STATE)
        self._state["parents"] = np.where(graph.maintenance, -1, topical.lengths())
        room = len(graph.children.targets) + graph.size
        self._queue = _Queue(*(np.empty(size, np.int32) for size in (room, room, room, _BANDS + 1)))
        self._out = Members(*(np.empty(graph.size, kind) for kind in ("i4", "f4", "i4")))

    def walk(self, seeds: dict[int, float], closed: list[int] | np.ndarray) -> Members:
        """Seeds have weights from 0 to 1. The walk does not enter the `closed` categories."""
        ids, weights = np.array(list(seeds), np.int32), np.array(list(seeds.values()), np.float64)
        self._state["strongest"][closed] = _CLOSED
        count = _walk(
            self._children,
            self._state,
            ids,
            weights.clip(0, 1),
            *self._limits,
            self._queue,
            self._out,
        )
        self._state["strongest"][closed] = 0
        return Members(*(column[:count].copy() for column in self._out))
