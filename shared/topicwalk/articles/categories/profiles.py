"""Whether an article links to the same kinds of article as a category's members do.

Two physicists may share no link at all, yet each links to universities, prizes and theories. An
article's profile counts the categories of its neighbours in one direction.
"""

import numpy as np

from topicwalk.articles.categories.index import IN, OUT, Index
from topicwalk.articles.categories.similarity import Queries
from topicwalk.articles.categories.votes import Votes
from topicwalk.csr import Csr
from topicwalk.jit import leaf

_MAX_CATEGORIES = 32  # Of one neighbour.


@leaf
def _count(
    links: Csr, barred: np.ndarray, memberships: Csr, counts: np.ndarray, profiles: Csr
) -> None:
    """A profile of length 1 for each row of links, blind to that row's `barred` article."""
    for row in range(len(barred)):
        start = end = profiles.offsets[row]
        for at in range(links.offsets[row], links.offsets[row + 1]):
            other = links.targets[at]
            first = memberships.offsets[other]
            last = min(memberships.offsets[other + 1], first + _MAX_CATEGORIES)
            for entry in range(first, first if other == barred[row] else last):
                category = profiles.targets[end] = memberships.targets[entry]
                end += counts[category] == 0
                counts[category] += links.weights[at]
        total = 0.0
        for at in range(start, end):
            total += counts[profiles.targets[at]]
        for at in range(start, end):
            profiles.weights[at] = np.sqrt(counts[profiles.targets[at]] / total)
            counts[profiles.targets[at]] = 0
        profiles.offsets[row + 1] = end


@leaf
def _match(profiles: Csr, groups: Csr, own: np.ndarray, sums: np.ndarray, out: np.ndarray) -> None:
    """The cosine of each group's summed profiles with the profile `own` names for it."""
    offsets, categories, weights = profiles
    for group in range(len(own)):
        rows = groups.targets[groups.offsets[group] : groups.offsets[group + 1]]
        for row in rows:
            for at in range(offsets[row], offsets[row + 1]):
                sums[categories[at]] += weights[at]
        product, square = 0.0, 1e-12
        for at in range(offsets[own[group]], offsets[own[group] + 1]):
            product += weights[at] * sums[categories[at]]
        for row in rows:
            for at in range(offsets[row], offsets[row + 1]):
                square += sums[categories[at]] ** 2
                sums[categories[at]] = 0
        out[group] = product / np.sqrt(square)


def match_profiles(
    index: Index, queries: Queries, peers: Votes, groups: Csr, owners: np.ndarray
) -> np.ndarray:
    """For each group of `peers`, a cosine with its owner by out-links, and one by in-links."""
    coded = index.neighbours.take(peers.voters).followed_by(queries.links)
    barred = np.append(queries.articles[peers.queries], queries.articles).astype(np.int64)
    scratch = np.zeros(index.members.size, np.float32)
    matches = np.zeros((2, len(owners)))
    for cosines, direction in zip(matches, (OUT, IN), strict=True):
        links = coded.where(coded.targets & direction > 0)
        others = links.targets >> 2
        room = len(others) * _MAX_CATEGORIES + 1  # What stays untouched costs nothing.
        offsets = np.zeros(links.size + 1, np.int64)
        profiles = Csr(offsets, np.empty(room, np.int32), np.empty(room, np.float32))
        weights = index.rarity[others, direction] ** 4  # A link to a hub tells little.
        _count(Csr(links.offsets, others, weights), barred, index.memberships, scratch, profiles)
        _match(profiles, groups, len(peers.voters) + owners, scratch, cosines)
    return matches.T
