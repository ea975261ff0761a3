"""A list of topics, with every name in it looked up in a pack."""

from dataclasses import dataclass

import numpy as np

from topicwalk.errors import TopicError
from topicwalk.options import Method
from topicwalk.pack import Pack
from topicwalk.pack.graph import Graph
from topicwalk.pack.vectors import unit
from topicwalk.topics.definitions import Definition, Members, TopicList
from topicwalk.topics.keywords import Keywords, find_articles
from topicwalk.topics.resolve import Meaning, as_category, named_categories, resolve_name
from topicwalk.topics.search import suggestions
from topicwalk.topics.subjects import first_subject, nearest
from topicwalk.topics.typos import corrected
from topicwalk.topics.vocabulary import directions
from topicwalk.topics.wording import KEYWORD, Wording

# How far a topic's direction turns to the centre of its seeds, if it is all of them and if it is
# only a part. Fitted by `python -m recipe.fit scores`.
BROAD_PULL = 0.48
NARROW_PULL = 0.05

_LEAST_PART_LIKENESS = 0.6
_MOST_TYPOS_SHOWN = 50


@dataclass
class ResolvedTopic:
    """`exact` and `known` are the phrases of its `Wording`, by their ids among the keywords."""

    name: str
    include: Meaning
    exclude: Meaning
    excluded_keywords: list[int]
    other: bool
    wording: Wording
    direction: np.ndarray
    terms: list[str]
    exact: dict[int, float]
    known: dict[int, float]

    def path_ends(self, graph: Graph) -> list[int]:
        """The categories at which `paths` ends: the strongest that are not inherited."""
        own = {c: weight for c, weight in self.include.seeds.items() if not graph.is_inherited(c)}
        return [category for category, weight in own.items() if weight == max(own.values())]


def resolve_topics(
    chosen: TopicList, keywords: Keywords, pack: Pack, graph: Graph, method: Method
) -> list[ResolvedTopic]:
    """Built-in topics that the pack has nothing for are left out."""
    pairs = zip(chosen.topics, keywords.wordings, strict=True)
    resolved = [(each, _resolve(each, wording, keywords, pack, graph)) for each, wording in pairs]
    _check_spelling(resolved, pack, graph)
    topics = []
    for definition, topic in resolved:
        categories = topic.path_ends(graph) if method == "paths" else topic.include.seeds
        if definition.optional and not categories:
            continue
        if method == "paths":
            _check_for_paths(definition, topic, graph)
        elif not (
            categories
            or topic.include.articles
            or topic.exact
            or topic.known
            or topic.other
            or definition.unnamed
            or topic.direction.any()
        ):
            raise TopicError(f"the topic {topic.name!r} has no words: give it a description")
        topics.append(topic)
    if not topics:
        raise TopicError(
            f"the pack {pack.name!r} has none of these topics. Use --topics wiki for its own, or "
            "build it with language links"
        )
    return topics


def _resolve(
    definition: Definition, wording: Wording, keywords: Keywords, pack: Pack, graph: Graph
) -> ResolvedTopic:
    include = meaning_of(definition.include, definition, pack, graph)
    if not definition.include.categories and not (definition.other or definition.unnamed):
        include.add(_own_name(definition, wording, pack, graph))
    if definition.gloss and not pack.is_english and not definition.other:
        include.add(_in_packs_language(definition, pack, graph))
    include.steps[:0] = definition.translation_steps()
    exact = wording.exact
    if wording.silent_name and not include.seeds and definition.is_name_alone():
        exact = {wording.silent_name: KEYWORD}
    direction, terms = wording.direction, wording.terms
    if include.parts > 1 and definition.is_name_alone() and len(wording.parts) > 1:
        # A text on one part of a list is as much about the topic as if that part were all of it.
        direction = unit(np.sum(wording.parts, axis=0))
        direction /= max(np.mean(unit(np.array(wording.parts)) @ direction), _LEAST_PART_LIKENESS)
    if include.whole and (definition.include.categories or not direction.any()):
        names = sorted(set(map(graph.name, include.whole)))
        direction, terms = (
            unit(direction + unit(directions(pack, names).sum(axis=0))),
            terms + names,
        )
    return ResolvedTopic(
        definition.name,
        include,
        meaning_of(definition.exclude, definition, pack, graph),
        [keywords.ids[word] for word in definition.exclude.keywords],
        bool(definition.other),
        wording,
        _turned(direction, include, pack),
        list(dict.fromkeys(terms)),
        *(by_id(credits, keywords) for credits in (exact, wording.known)),
    )


def by_id(credits: dict[str, float], keywords: Keywords) -> dict[int, float]:
    """Of spellings that match the same text, the one with the most credit counts."""
    return {
        keywords.ids[phrase]: credits[phrase] for phrase in sorted(credits, key=credits.__getitem__)
    }


def _own_name(definition: Definition, wording: Wording, pack: Pack, graph: Graph) -> Meaning:
    """Beside what a topics file says of a topic, its name gives categories only if it is one."""
    name = definition.english_name
    if definition.is_name_alone():
        return resolve_name(pack, graph, name)
    if meaning := as_category(pack, graph, name):
        return meaning
    if (definition.description or definition.examples) and wording.direction.any():
        return Meaning(
            nearest(pack, wording.direction),
            ["description" if definition.description else "examples"],
        )
    return Meaning() if definition.include.entries() else resolve_name(pack, graph, name)


def _in_packs_language(definition: Definition, pack: Pack, graph: Graph) -> Meaning:
    """The pack's own categories go by the name as written, and inherited ones by its gloss."""
    if definition.include.categories:
        found = resolve_name(pack, graph, definition.english_name) if definition.optional else None
    else:
        found = resolve_name(pack, graph, definition.name)
    inherited = bool(definition.include.categories)
    meaning = found or Meaning()
    meaning.seeds = {c: w for c, w in meaning.seeds.items() if graph.is_inherited(c) == inherited}
    meaning.whole &= meaning.seeds.keys()
    return meaning if meaning.seeds else Meaning()


def _turned(direction: np.ndarray, include: Meaning, pack: Pack) -> np.ndarray:
    first, subjects = first_subject(pack), pack.vectors.subjects
    seeds = {c - first: w for c, w in include.seeds.items() if 0 <= c - first < len(subjects)}
    centre = unit(np.array(list(seeds.values()), np.float32) @ subjects[list(seeds)])
    pull = BROAD_PULL * include.coverage + NARROW_PULL * (1 - include.coverage)
    return unit(unit(direction) + pull * centre) * np.linalg.norm(direction)


def meaning_of(members: Members, definition: Definition, pack: Pack, graph: Graph) -> Meaning:
    meaning = Meaning()
    for name in members.categories:
        found = named_categories(pack, graph, name)
        if not found and not definition.optional:
            raise TopicError(
                f"topic {definition.name!r}: the pack {pack.name!r} has no category {name!r}. "
                + suggestions(pack, name)
            )
        meaning.add(Meaning.of_categories(graph, found))
    meaning.articles += find_articles(members.articles, pack)
    meaning.steps += [f"article {pack.articles[article]}" for article in meaning.articles]
    meaning.steps += [f"keyword {word}" for word in members.keywords]
    return meaning


def _check_spelling(
    resolved: list[tuple[Definition, ResolvedTopic]], pack: Pack, graph: Graph
) -> None:
    typos = {}
    for definition, topic in resolved:
        suspect = topic.wording.unknown and not (topic.include.articles or definition.gloss)
        if suspect and definition.is_name_alone() and not as_category(pack, graph, topic.name):
            typos[topic.name] = corrected(topic.name, topic.wording.unknown, pack, graph)
    questions = [f"Did you mean {new!r} for {old!r}?" for old, new in typos.items() if new]
    if questions:
        more = len(questions) - _MOST_TYPOS_SHOWN
        raise TopicError(
            " ".join(questions[:_MOST_TYPOS_SHOWN] + [f"{more:,} more look misspelt."] * (more > 0))
            + " To keep a name as it is, give it a description or keywords in a topics file"
        )


def _check_for_paths(definition: Definition, topic: ResolvedTopic, graph: Graph) -> None:
    if definition.exclude.entries() or definition.include.articles or definition.include.keywords:
        raise TopicError(
            f"topic {topic.name!r}: the method 'paths' takes only categories to include. "
            "Use 'weighted' for articles, keywords and exclusions"
        )
    if not topic.path_ends(graph):
        raise TopicError(
            f"the topic {topic.name!r} is no category of this graph, which the method 'paths' "
            "needs. 'topicwalk topics search' finds categories"
        )
