"""How much each article near a query counts, by several ways of counting."""

from typing import NamedTuple

import numpy as np

from topicwalk.articles.categories.index import IN, OUT, Index, lengths_of
from topicwalk.articles.categories.similarity import PEERS, Queries, compare, find_peers
from topicwalk.strings import Strings

# How much each respect of likeness counts: neighbours, targets, sources, title, form of title.
_BLENDS = np.array(
    [
        [0.40, 0.25, 0.15, 0.12, 0.08],
        [0.10, 0.55, 0.00, 0.15, 0.20],
        [0.10, 0.00, 0.55, 0.20, 0.15],
    ],
    np.float32,
)
_RIDGE = 0.3
RIDGE, NEAREST = 0, len(_BLENDS)


class Votes(NamedTuple):
    """For each query and voter, a weight by each way of counting. No query votes for itself."""

    queries: np.ndarray
    voters: np.ndarray
    weights: np.ndarray


def peer_votes(index: Index, titles: Strings, queries: Queries) -> Votes:
    """The first weights come from ridge regression of the query on its peers.

    Ten peers that are near copies of each other thus share one vote, and a peer that only has
    the query's common links can count against its categories.
    """
    peers = find_peers(index, queries)
    cosines = compare(index, titles, queries, peers)
    blended = np.tensordot(_BLENDS, cosines, 1)
    among, to_query = blended[..., :-1, :-1], blended[..., -1, :-1]
    among = among + among.swapaxes(-1, -2)
    among[..., range(PEERS), range(PEERS)] += 1 + _RIDGE
    ridge = np.linalg.solve(among, to_query[..., None])[..., 0]
    likeness = np.concatenate([to_query[:1] ** 4, to_query[:1], cosines[:, :, -1, :-1] ** 3])
    shares = likeness / (likeness.sum(-1, keepdims=True) + 1e-9)
    weights = np.concatenate([ridge, shares])
    return Votes(np.nonzero(peers >= 0)[0], peers[peers >= 0], weights[:, peers >= 0].T)


def link_votes(index: Index, queries: Queries) -> Votes:
    """Shares of the out-links, in-links and mutual links: plain, and with hubs counting less."""
    owners, coded = queries.links.sources(), queries.links.targets
    voters = coded >> 2
    usable = (voters != queries.articles[owners]) & (lengths_of(index.memberships, voters) > 0)
    owners, coded, voters = owners[usable], coded[usable], voters[usable]
    out, in_ = coded & OUT > 0, coded & IN > 0
    rarity = index.rarity[voters].astype(np.float64) ** 6
    ways = (out, in_, out & in_, out * rarity[:, 1], in_ * rarity[:, 2])
    shares = [way / (np.bincount(owners, way, len(queries))[owners] + 0.5) for way in ways]
    return Votes(owners, voters, np.column_stack(shares))
