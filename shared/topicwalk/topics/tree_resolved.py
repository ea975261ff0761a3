"""A tree's topics, with their categories looked up in a pack, each in its place."""

import numpy as np

from topicwalk.errors import TopicError
from topicwalk.options import Method
from topicwalk.pack import Pack
from topicwalk.pack.graph import Graph
from topicwalk.topics.definitions import Definition, TopicList
from topicwalk.topics.keywords import Keywords
from topicwalk.topics.resolve import Meaning, as_category
from topicwalk.topics.resolved import ResolvedTopic, by_id, meaning_of
from topicwalk.topics.subjects import first_subject, nearest
from topicwalk.topics.tree_places import lie_below, readings
from topicwalk.topics.vocabulary import directions
from topicwalk.topics.wording import Wording

# Fitted by `python -m recipe.fit trees`.
NAMESAKE_LIKENESS = 0.62  # A category that is less like the topic is another sense of its name.

_LEAST_TRUST = 0.05  # In the categories of a name that mostly means something else.
_OF_THE_NAME, _LEAST_LIKENESS = 0.95, 0.35
_MOST_SUBJECTS = 2


def resolve_tree(
    chosen: TopicList, keywords: Keywords, pack: Pack, graph: Graph, method: Method
) -> list[ResolvedTopic]:
    """A taxonomy's names are its publisher's, so none is refused as misspelt or unknown."""
    assert chosen.tree
    if method == "paths":
        raise TopicError(
            "the method 'paths' takes a flat list of topics: use 'weighted' for a tree"
        )
    topics: dict[int, ResolvedTopic] = {}
    for at in (at for rank in chosen.tree.ranks for at in rank):
        definition, wording = chosen.topics[at], keywords.wordings[at]
        include = meaning_of(definition.include, definition, pack, graph)
        if (
            definition.optional
        ):  # One of the pack's own categories, whose twin may be another thing.
            own = [category for category in include.seeds if not graph.is_inherited(category)]
            include = Meaning.of_categories(graph, own)
        by_name = not (definition.other or definition.unnamed)
        if by_name and (definition.optional or not definition.include.categories):
            above = {c for up in chosen.tree.ancestors[at] for c in topics[up].include.whole}
            found = _in_place(definition, wording, above, pack, graph)
            include.add(found)
        include.steps[:0] = definition.translation_steps()
        topics[at] = ResolvedTopic(
            definition.name,
            include,
            meaning_of(definition.exclude, definition, pack, graph),
            [keywords.ids[word] for word in definition.exclude.keywords],
            bool(definition.other) and not chosen.tree.parents[at],
            wording,
            wording.direction,
            wording.terms,
            by_id(wording.exact, keywords),
            by_id(wording.known, keywords),
        )
    return [topics[at] for at in range(len(topics))]


def _in_place(
    definition: Definition, wording: Wording, above: set[int], pack: Pack, graph: Graph
) -> Meaning:
    """A namesake outside the categories `above` is wider than the topic, as Birds is under Pets."""
    meaning = Meaning()
    direction, trust = wording.direction, max(1 - 2 * wording.doubt, _LEAST_TRUST)
    found = [
        m
        for name in readings(definition.english_name)
        if (m := _namesake(name, definition.optional, direction, pack, graph))
    ]
    for each in found:
        if above and not lie_below(each.whole, above, graph):
            each.whole, each.coverage = set(), 0.0
            each.seeds = {category: trust * weight for category, weight in each.seeds.items()}
        meaning.add(each)
    meaning.parts = max(len(set(meaning.steps)), 1)
    if not found and direction.any():
        seeds = list(nearest(pack, direction).items())[:_MOST_SUBJECTS]
        meaning.seeds = {category: trust * weight for category, weight in seeds}
    return meaning


def _namesake(
    name: str, inherited: bool, direction: np.ndarray, pack: Pack, graph: Graph
) -> Meaning | None:
    if not (meaning := as_category(pack, graph, name, inherited)):
        return None
    first, subjects = first_subject(pack), pack.vectors.subjects
    (alone,) = directions(pack, [name])
    for category in list(meaning.seeds):
        if 0 <= category - first < len(subjects) and direction.any():
            # "Sport" alone is not very like all sports, so its place need not be either.
            likeness, by_name = subjects[category - first] @ np.array([direction, alone]).T
            if likeness < min(NAMESAKE_LIKENESS, max(_OF_THE_NAME * by_name, _LEAST_LIKENESS)):
                del meaning.seeds[category]
    meaning.whole &= meaning.seeds.keys()
    return meaning if meaning.seeds else None
