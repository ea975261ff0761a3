"""Topic-sensitive HITS (Colgrove, Neidert and Chakoumakos 2011, section 4.2)."""

import numpy as np
from scipy.sparse import csr_array

GROUPS = 3
_MAX_ROUNDS = 100
_TOLERANCE = 1e-6


def hubs(links: csr_array, adjacent: csr_array, members: np.ndarray) -> np.ndarray:
    """Hub scores among the members and their neighbours. They add up to 1, and are 0 elsewhere."""
    inside = np.union1d(np.flatnonzero(members), adjacent[np.flatnonzero(members)].indices)
    forward = links[inside][:, inside]
    scores = np.zeros(len(members))
    if forward.nnz:
        backward = forward.T.tocsr()
        current = np.full(len(inside), 1 / len(inside))
        for _ in range(_MAX_ROUNDS):
            previous, current = current, forward @ (backward @ current)
            current /= current.sum()
            if np.abs(current - previous).sum() < _TOLERANCE:
                break
        scores[inside] = current
    return scores


def authorities(
    links: csr_array, adjacent: csr_array, members: np.ndarray, articles: np.ndarray
) -> np.ndarray:
    """The sum of the hub scores of the pages that link to each article.

    The paper takes all of `articles` out of the members, which can leave none. We take out a third
    at a time, so no article has helped to choose the graph that scores it.
    """
    scores = np.zeros(len(articles))
    for group in range(GROUPS):
        mine = articles % GROUPS == group
        others = members.copy()
        others[articles[mine]] = False
        hub_scores = hubs(links, adjacent, others)
        pointing = np.flatnonzero(hub_scores)
        scores[mine] = (hub_scores[pointing] @ links[pointing])[articles[mine]]
    return scores
