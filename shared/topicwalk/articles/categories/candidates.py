"""The categories that an article's surroundings vote for, with the features that rank them.

Nothing here reads a query's own categories, except to take it out of a category's size.
"""

from dataclasses import dataclass

import numpy as np

from topicwalk.articles import spelling
from topicwalk.articles.categories.index import OUT, Index, lengths_of
from topicwalk.articles.categories.profiles import match_profiles
from topicwalk.articles.categories.similarity import Queries
from topicwalk.articles.categories.votes import NEAREST, RIDGE, Votes, link_votes, peer_votes
from topicwalk.csr import Csr
from topicwalk.pack import Pack

CANDIDATES = 30


def pairs(queries: np.ndarray, others: np.ndarray) -> np.ndarray:
    """One sortable number for each (query, category)."""
    return queries.astype(np.int64) << 32 | others


def member_pairs(index: Index, articles: np.ndarray) -> np.ndarray:
    """The pairs that hold for queries about these articles. A new one, -1, has none."""
    known = np.flatnonzero(articles >= 0)
    own = index.memberships.take(articles[known])
    return pairs(known[own.sources()], own.targets)


@dataclass(frozen=True)
class Candidates:
    """A row of `features` for each of `keys`, which are sorted `pairs`.

    `backed` marks the ones that votes brought here, and not the caller.
    `backing` holds each vote's pair, voter and strength, for naming the neighbours behind one.
    """

    keys: np.ndarray
    features: np.ndarray
    backed: np.ndarray
    backing: tuple[np.ndarray, np.ndarray, np.ndarray]

    @property
    def queries(self) -> np.ndarray:
        return self.keys >> 32

    @property
    def categories(self) -> np.ndarray:
        return self.keys & 0xFFFFFFFF


def find_candidates(
    pack: Pack, index: Index, queries: Queries, also: np.ndarray | None = None
) -> Candidates:
    """The `CANDIDATES` categories with most votes for each query, and the pairs in `also`."""
    peers, links = peer_votes(index, pack.articles, queries), link_votes(index, queries)
    peer_keys, peer_rows = _ballots(index, peers)
    link_keys, link_rows = _ballots(index, links)
    peer_strength = peers.weights[peer_rows, RIDGE] + peers.weights[peer_rows, NEAREST] / 2
    link_strength = links.weights[link_rows, -2:].sum(1) / 8
    cast = np.append(peer_keys, link_keys)
    strength = np.append(peer_strength, link_strength)

    strongest = _strongest(cast, strength)
    keys = strongest if also is None else np.union1d(strongest, also)
    backed = np.isin(keys, strongest)
    counted = np.isin(peer_keys, keys)
    backers = Csr.from_pairs(keys.searchsorted(peer_keys[counted]), peer_rows[counted], len(keys))
    tallies = np.column_stack(
        [
            _totals(keys, peer_keys, peers.weights[peer_rows]),
            _totals(keys, link_keys, links.weights[link_rows]),
            match_profiles(index, queries, peers, backers, keys >> 32),
        ]
    )
    voters = np.append(peers.voters[peer_rows], links.voters[link_rows])
    features = _describe(pack, index, queries, keys, tallies, tallies * backed[:, None])
    return Candidates(keys, features, backed, (cast, voters, strength))


def _ballots(index: Index, votes: Votes) -> tuple[np.ndarray, np.ndarray]:
    """A pair for each category of each voter, and the row of `votes` behind it."""
    categories = index.memberships.take(votes.voters)
    rows = categories.sources()
    return pairs(votes.queries[rows], categories.targets), rows


def _strongest(cast: np.ndarray, strength: np.ndarray) -> np.ndarray:
    keys, places = np.unique(cast, return_inverse=True)
    totals = np.bincount(places, strength)
    order = np.lexsort((-totals, keys >> 32))
    ranks = np.arange(len(keys)) - np.searchsorted(keys >> 32, keys >> 32)
    return np.sort(keys[order[(ranks < CANDIDATES) & (totals[order] > 0)]])


def _totals(keys: np.ndarray, cast: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """For each of the sorted `keys`, the sum of the rows of `weights` that were cast for it."""
    counted = np.isin(cast, keys)
    totals = np.zeros((len(keys), weights.shape[1]))
    np.add.at(totals, np.searchsorted(keys, cast[counted]), weights[counted].astype(np.float64))
    return totals


def _describe(
    pack: Pack,
    index: Index,
    queries: Queries,
    keys: np.ndarray,
    tallies: np.ndarray,
    rivals: np.ndarray,
) -> np.ndarray:
    """`rivals` are the tallies that others are measured against, whatever else was asked for."""
    owners, categories = keys >> 32, keys & 0xFFFFFFFF
    size = lengths_of(index.members, categories)
    size = np.log1p(size - np.isin(keys, member_pairs(index, queries.articles)))
    best = np.full((len(queries), tallies.shape[1]), 1e-6)
    np.maximum.at(best, owners, rivals)
    links = np.log1p(queries.links.lengths())[owners]
    return np.column_stack(
        [
            tallies[:, :NEAREST],
            tallies[:, -2:],
            np.sqrt(np.maximum(tallies, 0)),
            np.clip(tallies / best[owners], 0, 1),
            best[owners, RIDGE],
            size,
            size**2,
            size * tallies[:, RIDGE],
            links,
            links * tallies[:, RIDGE],
            _family(pack, keys, rivals[:, [RIDGE, NEAREST]]),
            _name_matches(pack, index, queries, owners, categories),
        ]
    )


def _family(pack: Pack, keys: np.ndarray, tallies: np.ndarray) -> np.ndarray:
    """The votes for a category's children, and for its parents and its siblings."""
    parents = pack.parents.take(keys & 0xFFFFFFFF)
    parents = parents.where(parents.targets != pack.root)
    children = parents.sources()
    above = pairs(keys[children] >> 32, parents.targets)
    distinct, places = np.unique(above, return_inverse=True)
    siblings = _totals(distinct, above, tallies[children])[places] - tallies[children]
    beside = np.column_stack([siblings, _totals(distinct, keys, tallies)[places]])
    family = [_totals(keys, above, tallies[children]), _totals(keys, keys[children], beside)]
    return np.sqrt(np.maximum(np.column_stack(family), 0))


def _stems(names: list[str]) -> Csr:
    keys = spelling.hash_features(names)
    return keys.where(spelling.kinds_of(keys.targets) == spelling.PREFIX)


def _name_matches(
    pack: Pack, index: Index, queries: Queries, owners: np.ndarray, categories: np.ndarray
) -> np.ndarray:
    """How much of a category's name is in the query's title, and in the titles that it links to."""
    names = _stems(pack.categories.take(categories).to_list())
    rows = names.sources()
    buckets = index.buckets(names.targets)
    wanted, weights = pairs(owners[rows], buckets), np.square(index.title_rarity[buckets])
    whole = np.bincount(rows, weights, len(owners)) + 1e-9

    def share(titles: list[str], title_owners: np.ndarray) -> np.ndarray:
        stems = _stems(titles)
        present = pairs(title_owners[stems.sources()], index.buckets(stems.targets))
        return np.bincount(rows, weights * np.isin(wanted, present), len(owners)) / whole

    targets = queries.links.where(queries.links.targets & OUT > 0)
    in_title = share(queries.titles, np.arange(len(queries)))
    in_links = share(pack.articles.take(targets.targets >> 2).to_list(), targets.sources())
    return np.column_stack([in_title, np.sqrt(in_title), in_links, in_links**2])
