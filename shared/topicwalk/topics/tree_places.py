"""Whether a topic's name fits its place in a tree."""

import functools

import numpy as np

from topicwalk.pack import Pack
from topicwalk.pack.graph import Graph
from topicwalk.pack.vectors import unit
from topicwalk.text.labels import unqualified
from topicwalk.topics.resolve import as_category
from topicwalk.topics.subjects import word_seeds
from topicwalk.topics.tree import Tree
from topicwalk.topics.wording import LIST_SEPARATOR

_COMMON = 3.3, 4.3  # Between these Zipf frequencies a word comes to have many uses.
_FITS = 0.3, 0.5  # Between these likenesses a name comes to fit its place.
_MOST_STEPS_UP = 6


def readings(name: str) -> list[str]:
    """The name without its qualifier, and then its parts if it is a list."""
    whole = unqualified(name)[0][0]
    return list(dict.fromkeys([whole, *filter(None, LIST_SEPARATOR.split(whole))]))


def lie_below(categories: set[int], above: set[int], graph: Graph) -> bool:
    reached, rank = set(categories), categories
    for _ in range(_MOST_STEPS_UP):
        rank = {up for category in rank for up in graph.parents.row(category).tolist()} - reached
        reached |= rank
    return not reached.isdisjoint(above)


def doubts_of(
    words: dict[int, int],
    own: np.ndarray,
    said: np.ndarray,
    names: list[str],
    tree: Tree,
    pack: Pack,
) -> np.ndarray:
    """From 0 to 1: how far texts use each topic's name for something else.

    `words` are the names that are one word. A common one is in doubt unless the graph has it below
    an ancestor, or it is like an ancestor's `own` words, or like what else is `said` of the topic.
    """

    @functools.cache
    def categories(at: int) -> set[int]:
        found = (as_category(pack, pack.graph, name) for name in readings(names[at]))
        return {category for meaning in found if meaning for category in meaning.seeds}

    doubts = np.zeros(len(tree), np.float32)
    for at, word in words.items():
        common = np.interp(pack.vectors.frequencies[word], _COMMON, [0, 1])
        if not (common and (above := own[list(tree.ancestors[at])]).any()):
            continue
        likeness = (unit(np.vstack([above, said[at]])) @ unit(pack.vectors.of([word])[0])).max()
        if doubt := common * np.interp(likeness, _FITS, [1, 0]):
            meant = {category for category, weight in word_seeds(pack, word).items() if weight == 1}
            places = set().union(*map(categories, tree.ancestors[at]))
            doubts[at] = 0 if lie_below(meant, places, pack.graph) else doubt
    return doubts
