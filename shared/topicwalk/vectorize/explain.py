"""Which phrases carried each topic, and why."""

from collections.abc import Iterator
from itertools import islice
from operator import getitem, itemgetter

import numpy as np

from topicwalk.annotate.spans import positions
from topicwalk.batch import KINDS, Categorized
from topicwalk.csr import Csr, offsets_of
from topicwalk.jit import kernel
from topicwalk.results import DECIMALS, Evidence
from topicwalk.sparse import best, distinct, grouped
from topicwalk.vectorize.scorer import Contribution, Reason, objects


@kernel
def _phrases(order: np.ndarray, nodes: np.ndarray, spans: np.ndarray) -> np.ndarray:
    """A number for each mention that its document's other mentions of the same phrase share.

    An article, a word and a keyword on the same span are one phrase, known by the last of them.
    """
    phrases = np.empty(len(nodes), np.int32)
    start = 0
    while start < len(order):
        end, first = start + 1, order[start]
        while end < len(order) and spans[order[end], 0] == spans[first, 0]:
            if abs(spans[order[end], 1] - spans[first, 1]) > 1:  # "U.S." is "U.S" to a word.
                break
            end += 1
        for at in order[start:end]:
            phrases[at] = nodes[order[end - 1]]
        start = end
    return phrases


@kernel
def _merged(
    offsets: np.ndarray, items: np.ndarray, phrases: np.ndarray, shares: np.ndarray, size: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each row of items with one item for each phrase: the largest, with the share of them all."""
    kept = np.zeros(len(offsets), np.int64)
    leaders, sums = np.empty(len(items), np.int32), np.empty(len(items), np.float64)
    places = np.full(size, -1, np.int64)
    end = 0
    for row in range(len(offsets) - 1):
        for item in items[offsets[row] : offsets[row + 1]]:
            place = places[phrases[item]]
            if place < kept[row]:
                place = places[phrases[item]] = end
                leaders[end], sums[end] = item, 0
                end += 1
            sums[place] += shares[item]
            if shares[item] > shares[leaders[place]]:
                leaders[place] = item
        kept[row + 1] = end
    return kept, leaders[:end], sums[:end]


def evidence(
    batch: Categorized, texts: np.ndarray, contributions: list[Contribution], size: int
) -> list[list[Evidence]]:
    """For each of the `size` topics of a ranking, strongest first."""
    if not contributions:
        return [[] for _ in range(size)]
    # From here on, the mentions of all kinds are numbered through, and so are the shares.
    found = [batch.mentions[kind] for kind in KINDS]
    firsts = dict(zip(KINDS, np.cumsum([0, *(len(each.spans) for each in found)]), strict=False))
    places = np.concatenate(list(map(positions, found)))
    nodes = [distinct(batch.mentions[kind].nodes.targets)[1] + firsts[kind] for kind in KINDS]
    phrases = _phrases(np.argsort(places[:, 0], kind="stable"), np.concatenate(nodes), places)
    mentions = np.concatenate([each.shares.targets + firsts[each.kind] for each in contributions])
    shares = np.concatenate([each.shares.weights for each in contributions])
    rows = grouped(np.concatenate([each.shares.sources() for each in contributions]), size)
    merged = Csr(*_merged(*rows, phrases[mentions], shares, len(phrases)))
    order = best(merged._replace(targets=mentions[merged.targets].astype(np.int32)), 0)[1]
    leaders = merged.targets[order]

    quoted, repeats = distinct(mentions[leaders].astype(np.int32))
    said = quotes(texts[places[quoted, 0] >> 32], places[quoted] & 0xFFFFFFFF)
    reasons = _reasons(contributions, leaders).tolist()
    items = map(
        Evidence,
        objects(said)[repeats].flat,
        merged.weights[order].round(DECIMALS + 2).data,
        *(map(itemgetter(field), reasons) for field in range(len(Reason._fields))),
    )
    return split(items, merged.offsets)


def _reasons(contributions: list[Contribution], items: np.ndarray) -> np.ndarray:
    bounds = offsets_of(np.array([len(each.shares.targets) for each in contributions]))
    reasons = np.empty(len(items), object)
    for contribution, start, end in zip(contributions, bounds, bounds[1:], strict=False):
        own = np.flatnonzero((items >= start) & (items < end))
        reasons[own] = contribution.reasons(items[own] - start)
    return reasons


def quotes(texts: np.ndarray, spans: np.ndarray) -> list[str]:
    return list(map(getitem, texts.flat, map(slice, *spans.T.tolist())))


def split(values: Iterator, offsets: np.ndarray) -> list[list]:
    return [list(islice(values, length)) for length in np.diff(offsets).tolist()]
