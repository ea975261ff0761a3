"""Grouping points of length 1: spherical k-means, after each has moved towards its neighbours."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from topicwalk.pack.vectors import unit
from topicwalk.sparse import best_columns

# Fitted by `python -m recipe.fit discovery`.
NEIGHBOURS = 17
PULL = 4.0  # Of the neighbours' mean, beside the point itself.
RESOLUTION = 1.25  # Two groups are one if they share so many times more neighbours than by chance.

_ROUNDS, _STEPS, _STARTS, _CANDIDATES = 3, 15, 2, 8
_TWINS = 0.7  # The cosine from which two groups' centres are one topic's.
_FEWEST_IN_A_GROUP = 4
_AT_ONCE = 256


def cluster(points: np.ndarray, count: int | None, random: np.random.Generator) -> np.ndarray:
    """Each point's group, numbered from 0. Without `count`, there are as many as hold together."""
    size = len(points)
    neighbours = _neighbours(points, int(np.clip(size // (2 * (count or 3)), 1, NEIGHBOURS)))
    moved = points
    for _ in range(_ROUNDS):
        moved = unit(points + np.float32(PULL) * (neighbours @ moved))
    fine = min(max(int(2 * size**0.5), 2 * (count or 0)), size // _FEWEST_IN_A_GROUP)
    groups, _ = _k_means(moved, _seeds(moved, max(fine, count or 1), random))
    groups = _merged(neighbours, groups, count)
    starts = [unit(sums(moved, groups if count else _without_twins(points, groups)))]
    if count:
        starts += [_seeds(moved, count, random) for _ in range(_STARTS)]
    outcomes = [_k_means(moved, centres) for centres in starts]
    return max(outcomes, key=lambda outcome: (outcome[0].max(), outcome[1]))[0]


def sums(rows: np.ndarray | sparse.csr_array, groups: np.ndarray) -> np.ndarray:
    """The total of each group's rows. The group -1 is left out."""
    members = np.flatnonzero(groups >= 0)
    places = np.ones(len(members), np.float32), (groups[members], members)
    total = sparse.csr_array(places, (groups.max() + 1, len(groups))) @ rows
    return total.toarray() if sparse.issparse(total) else total


def _neighbours(points: np.ndarray, count: int) -> sparse.csr_array:
    """Each row averages the point's nearest, itself among them."""
    blocks = (points[at : at + _AT_ONCE] @ points.T for at in range(0, len(points), _AT_ONCE))
    parts = [best_columns(block, block, count + 1)[:2] for block in blocks]
    counts, columns = map(np.concatenate, zip(*parts, strict=True))
    weights = (1 / counts.clip(1)).astype(np.float32).repeat(counts)
    return sparse.csr_array((weights, columns, np.append(0, counts.cumsum())), (len(points),) * 2)


def _seeds(points: np.ndarray, count: int, random: np.random.Generator) -> np.ndarray:
    """By greedy k-means++, on some of the points."""
    points = points[random.permutation(len(points))[: max(1_500, 8 * count)]]
    chosen, distances = [0], 1 - points @ points[0]
    while len(chosen) < count and distances.max() > 1e-4:
        odds = distances.clip(0).astype(np.float64)
        candidates = random.choice(len(points), _CANDIDATES, p=odds / odds.sum())
        after = np.minimum(distances[:, None], 1 - points @ points[candidates].T)
        chosen.append(candidates[best := after.sum(axis=0).argmin()])
        distances = after[:, best]
    return points[chosen]


def _k_means(points: np.ndarray, centres: np.ndarray) -> tuple[np.ndarray, float]:
    """The groups, and how close the points lie to their centres."""
    groups = np.full(len(points), -1)
    for _ in range(_STEPS):
        likeness = points @ centres.T
        before, groups = groups, np.unique(likeness.argmax(axis=1), return_inverse=True)[1]
        if np.mean(before != groups) < 0.005:
            break
        centres = unit(sums(points, groups))
    return groups, float(likeness.max(axis=1).sum())


def _merged(neighbours: sparse.csr_array, groups: np.ndarray, count: int | None) -> np.ndarray:
    """Join the two groups that are most tied, until `count` remain or modularity would fall."""
    ties = sums(sums(neighbours, groups).T, groups).astype(np.float64)
    ties = (ties + ties.T) / (2 * ties.sum())
    into = np.arange(len(ties))
    for _ in range(len(ties) - (count or 1)):
        degrees = ties.sum(axis=0)
        chance = np.outer(degrees, degrees)
        ratios = np.where(np.triu(chance > 0, 1), (ties + 1e-9) / chance.clip(1e-15), -1)
        first, second = np.unravel_index(ratios.argmax(), ratios.shape)
        if not count and ratios[first, second] < RESOLUTION:
            break
        ties[first] += ties[second]
        ties[:, first] += ties[:, second]
        ties[second] = ties[:, second] = 0
        into[into == second] = first
    return np.unique(into[groups], return_inverse=True)[1]


def _without_twins(points: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Modularity cuts up a large group even if it is all about one thing."""
    centres = unit(sums(points, groups))
    return connected_components(sparse.csr_array(centres @ centres.T >= _TWINS))[1][groups]
