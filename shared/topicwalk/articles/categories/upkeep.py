"""Leaving out the categories that are about the upkeep of a wiki."""

import numpy as np

from topicwalk.csr import Csr
from topicwalk.pack import Pack

_MIN_SHARE, _MIN_MEMBERS = 0.2, 50
_MAX_CORRELATION = 0.1


def topical_memberships(pack: Pack) -> Csr:
    """Without maintenance categories, which links say nothing about."""
    topical = pack.memberships.where(~pack.maintenance[pack.memberships.targets])
    blankets = _blankets(topical, pack.links)
    return topical.where(~np.isin(topical.targets, blankets)) if blankets else topical


def _blankets(memberships: Csr, links: Csr) -> list[int]:
    """Categories such as a small wiki's one for all stubs, in whatever language it is named.

    One holds much of the wiki, most of its members are filed elsewhere too, and links ignore it.
    It would be suggested for every article, by its size alone.
    """
    counts = memberships.lengths()
    least = max(_MIN_MEMBERS, _MIN_SHARE * np.count_nonzero(counts))
    found = []
    for category in np.flatnonzero(np.bincount(memberships.targets) >= least).tolist():
        members = memberships.where(memberships.targets == category).lengths() > 0
        is_extra = np.mean(counts[members] > 1) > 0.5
        if is_extra and _links_ignore(links, members, (counts > 0) & ~members):
            found.append(category)
    return found


def _links_ignore(links: Csr, members: np.ndarray, others: np.ndarray) -> bool:
    """Whether being a member at one end of a link says next to nothing about the other end."""
    sides = np.column_stack([members, others]).astype(np.float32)
    table = sides.T.astype(float) @ (links.to_scipy(links.size) @ sides)
    spread = np.sqrt(table.sum(0).prod() * table.sum(1).prod())
    return bool(abs(np.linalg.det(table)) < _MAX_CORRELATION * spread)
