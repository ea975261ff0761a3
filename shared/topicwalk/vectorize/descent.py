"""The kernel that adds evidence up along a tree's branches, and follows them down to the answer."""

from typing import NamedTuple

import numpy as np

from topicwalk.csr import Csr
from topicwalk.jit import inner, leaf

# A child is always given if it is so relevant, and has this share of the best child's evidence.
_RELEVANT, _NEAR_BEST = 0.5, 0.75
# A topic counts if it has this share of the best one's evidence, or these odds of relevance.
_FAINT_EVIDENCE, _FAINT_ODDS = 0.55, 0.175


class Shape(NamedTuple):
    """The top topics are the children of one more, which comes last.

    `others` has each topic's child that takes what fits no other, or -1. `priors` are factors
    for the weights of the top topics, and `places` say how far each topic needs its ancestors.
    """

    parents: Csr
    children: Csr
    above: Csr
    others: np.ndarray
    priors: np.ndarray
    places: np.ndarray


class _Rules(NamedTuple):
    """`deepest` and `least` are the options' depth and relevance, and the rest constants."""

    contrast: int
    deepest: int
    least: float
    specific: float
    faintest: float
    share: float


class _Branches(NamedTuple):
    """For one text and each topic: of its branch, the weight, the best evidence and whose it is."""

    weights: np.ndarray
    bests: np.ndarray
    relevances: np.ndarray
    witnesses: np.ndarray
    edges: np.ndarray  # To the parent that the text speaks for most.


@inner
def _clear(values: np.ndarray) -> None:
    """Several times as fast as assigning to a slice."""
    for at in range(len(values)):
        values[at] = 0


@inner
def _power(base: np.float32, exponent: int) -> np.float32:
    product = base
    for _ in range(exponent - 1):
        product *= base
    return product


@inner
def _best_edge(shape: Shape, own: np.ndarray, topic: int) -> int:
    parents = shape.parents
    best = parents.offsets[topic]
    for edge in range(best + 1, parents.offsets[topic + 1]):
        if own[parents.targets[edge]] > own[parents.targets[best]]:
            best = edge
    return best


@inner
def _support(shape: Shape, own: np.ndarray, topic: int) -> np.float32:
    """The best evidence among the ancestors."""
    most = np.float32(0)
    for at in range(shape.above.offsets[topic], shape.above.offsets[topic + 1]):
        most = max(most, own[shape.above.targets[at]])
    return most


@inner
def _roll_up(
    shape: Shape, own: np.ndarray, odds: np.ndarray, top: float,
    contrast: int, out: _Branches, room: np.ndarray,
) -> None:  # fmt: skip
    root, faint = len(own), np.float32(top * _FAINT_EVIDENCE)
    count = np.uint64(0)
    for each in range(root):  # With no branch to guess wrongly.
        room[count] = each
        count += np.uint64((own[each] >= faint) | (odds[each] >= np.float32(_FAINT_ODDS)))
    for topic in room[:count]:
        first, end = shape.above.offsets[topic], shape.above.offsets[topic + 1]
        evidence = placed = own[topic] / top
        if end > first:
            place = shape.places[topic]
            placed = (evidence + place * _support(shape, own, topic) / top) / (1 + place)
        kept = odds[topic]
        if placed < evidence:  # Its odds fall as far as its place is not borne out.
            kept *= (placed / evidence) ** 2
        relevance = kept / (1 + kept)
        out.relevances[topic] = max(out.relevances[topic], relevance)
        for at in range(first, end):
            above = shape.above.targets[at]
            out.relevances[above] = max(out.relevances[above], relevance)
        weight, node = _power(np.float32(placed), contrast) + np.float32(1e-20), np.int64(topic)
        while node != root:
            out.weights[node] += weight * shape.priors[node]
            if evidence > out.bests[node]:
                out.bests[node], out.witnesses[node] = evidence, topic
            out.edges[node] = _best_edge(shape, own, node)
            node = np.int64(shape.parents.targets[out.edges[node]])


@inner
def _is_below(shape: Shape, found: _Branches, child: int, parent: int) -> bool:
    return shape.parents.targets[found.edges[child]] == parent


@inner
def _supported(
    shape: Shape, own: np.ndarray, top: float, found: _Branches, child: int, whole: float,
    best: float, rules: _Rules,
) -> bool:  # fmt: skip
    """`whole` is the weight of all its parent's children, and `best` their best evidence."""
    relevance, evidence = found.relevances[child], found.bests[child]
    if relevance >= _RELEVANT and evidence >= _NEAR_BEST * best:
        return True
    if relevance < rules.faintest or found.weights[child] < rules.share * whole:
        return False
    return evidence >= rules.specific * _support(shape, own, child) / top


@inner
def _open(
    shape: Shape, own: np.ndarray, top: float, found: _Branches, node: int, rules: _Rules,
    queue: np.ndarray, first: int, shares: np.ndarray,
) -> int:  # fmt: skip
    """Hand a topic's share to its supported children, and queue them. Returns the queue's end."""
    start, end = shape.children.offsets[node], shape.children.offsets[node + 1]
    is_root = node == len(own)
    if not is_root and found.relevances[node] < rules.faintest:
        end = start
    met = first
    for at in range(start, end):
        queue[met] = shape.children.targets[at]
        met += found.weights[queue[met]] > 0
    whole, best, given, count = 0.0, 0.0, 0.0, first
    for at in range(first, met):
        if _is_below(shape, found, queue[at], node):
            whole += found.weights[queue[at]]
            best = max(best, found.bests[queue[at]])
    for at in range(first, met):
        child = queue[at]
        wanted = _is_below(shape, found, child, node) and found.relevances[child] >= rules.least
        if wanted and (is_root or _supported(shape, own, top, found, child, whole, best, rules)):
            queue[count] = child
            given += found.weights[child]
            count += 1
    for at in range(first, count):  # As in a list, a top topic that is dropped keeps its share.
        shares[queue[at]] = shares[node] * found.weights[queue[at]] / (whole if is_root else given)
    other = shape.others[node]
    if count == first and other >= 0:
        queue[count], shares[other] = other, shares[node]
        found.relevances[other] = found.relevances[node]
        found.witnesses[other] = found.witnesses[node]
        found.edges[other] = shape.parents.offsets[other]
        count += 1
    if count > first:
        shares[node] = 0
    return count


@leaf
def choose(
    shape: Shape, scores: np.ndarray, relevances: np.ndarray, witnesses: np.ndarray,
    edges: np.ndarray, limits: tuple, room: tuple[np.ndarray, ...],
    queue: np.ndarray,
) -> None:  # fmt: skip
    """Turn each topic's own evidence and odds into the tree's scores and relevances, in place."""
    rules, (weights, bests, rolled, shares) = _Rules(*limits), room
    contrast, deepest, least = limits[:3]
    for text in range(len(scores)):
        own, relevance = scores[text], relevances[text]
        bits, most = own.view(np.int32), np.int32(0)
        for topic in range(len(own)):  # Whole numbers are compared many at a time.
            most = np.int32(max(most, bits[topic]))
        _clear(weights)
        _clear(bests)
        _clear(rolled)
        count, top = 0, np.int32(most).view(np.float32)
        if top > 0:
            found = _Branches(weights, bests, rolled, witnesses[text], edges[text])
            _roll_up(shape, own, relevance, top, contrast, found, queue)
            queue[0], shares[len(own)], done, count = len(own), 1, 0, 1
            for _ in range(deepest):
                level_end = count
                for at in range(done, level_end):
                    count = _open(shape, own, top, found, queue[at], rules, queue, count, shares)
                done = level_end
        _clear(own)
        for topic in range(len(own)):
            relevance[topic] = rolled[topic] if rolled[topic] >= least else np.float32(0)
        for at in range(1, count):
            own[queue[at]] = shares[queue[at]]
        for at in range(count - 1, 0, -1):  # Another parent of a given topic is no topic beside it.
            topic = queue[at]
            for up in range(shape.above.offsets[topic], shape.above.offsets[topic + 1]):
                if own[topic] > 0:
                    own[topic] += own[shape.above.targets[up]]
                    own[shape.above.targets[up]] = 0
