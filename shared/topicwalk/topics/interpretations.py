"""How each topic was understood, for people to check."""

import msgspec
import numpy as np

from topicwalk.pack import Pack
from topicwalk.pack.graph import Graph
from topicwalk.pack.vectors import unit
from topicwalk.topics.resolved import ResolvedTopic
from topicwalk.topics.tree import Tree

_FAMILIAR = 2.5  # The Zipf frequency from which most people know a word.


class Seed(msgspec.Struct):
    """A category that stands for a topic. If it is `wider`, the topic is only a part of it."""

    name: str
    weight: float
    wider: bool


class Interpretation(msgspec.Struct, omit_defaults=True):
    """`nearest` are the words closest to its direction. In a tree it has an `id` and `parents`."""

    name: str
    found: list[str]
    excluded: list[str]
    categories: list[Seed]
    nearest: list[str]
    id: str | None = None
    parents: tuple[str, ...] | None = None


def interpretations(
    pack: Pack, graph: Graph, topics: list[ResolvedTopic], tree: Tree | None, depth: int | None,
    nearest: bool = True,
) -> list[Interpretation]:  # fmt: skip
    """A tree's topics come down to `depth`, each after its parent."""
    topics = topics[: tree.width(depth)] if tree else topics
    words = nearest_words(pack, topics) if nearest else [[]] * len(topics)
    rows = [_interpretation(topic, own, graph) for topic, own in zip(topics, words, strict=True)]
    if not tree:
        return rows
    for row, id, path in zip(rows, tree.ids, tree.paths, strict=False):
        row.id, row.parents = id, tuple(path[:-1])
    return sorted(rows, key=lambda row: (*(row.parents or ()), row.name))


def _interpretation(topic: ResolvedTopic, nearest: list[str], graph: Graph) -> Interpretation:
    seeds: dict[str, Seed] = {}
    for category, weight in sorted(topic.include.seeds.items(), key=lambda seed: -seed[1]):
        name, wider = graph.name(category), category not in topic.include.whole
        seeds.setdefault(name, Seed(name, round(weight, 2), wider))
    steps = topic.include.steps or [f"word {term}" for term in topic.terms]
    steps = [*steps, *(f"unknown word {word}" for word in topic.wording.unknown)]
    steps = [step for step in steps if f"unknown {step}" not in steps]
    found = ["what fits nothing else"] if topic.other else list(dict.fromkeys(steps))
    return Interpretation(topic.name, found, topic.exclude.steps, list(seeds.values()), nearest)


def nearest_words(pack: Pack, topics: list[ResolvedTopic], count: int = 8) -> list[list[str]]:
    """For each topic, without its own words. A pack without vectors gives none."""
    words = np.flatnonzero(pack.vectors.frequencies >= _FAMILIAR)
    vectors, found = unit(pack.vectors.of(words)), []
    for topic in topics:
        likeness, own = vectors @ topic.direction, {term.lower() for term in topic.terms}
        best = np.argsort(-likeness)[: 4 * count]
        near = pack.vectors.spellings.take(words[best[likeness[best] > 0]])
        found.append([word for word in near if word.lower() not in own][:count])
    return found
