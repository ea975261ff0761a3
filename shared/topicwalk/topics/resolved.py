"""A list of topics, with every name in it looked up in a pack."""

from dataclasses import dataclass

from topicwalk.errors import TopicError
from topicwalk.options import Method
from topicwalk.pack import Pack
from topicwalk.pack.graph import Graph
from topicwalk.topics.definitions import Definition, Members, TopicList
from topicwalk.topics.keywords import Keywords, find_articles
from topicwalk.topics.resolve import Meaning, as_category, named_categories, resolve_name
from topicwalk.topics.search import suggestions


@dataclass
class ResolvedTopic:
    name: str
    include: Meaning
    exclude: Meaning

    def path_ends(self, graph: Graph) -> list[int]:
        """The categories at which `paths` ends: the strongest that are not inherited."""
        own = {c: weight for c, weight in self.include.seeds.items() if not graph.is_inherited(c)}
        return [category for category, weight in own.items() if weight == max(own.values())]


def resolve_topics(
    chosen: TopicList, keywords: Keywords, pack: Pack, graph: Graph, method: Method
) -> list[ResolvedTopic]:
    """Built-in topics that the pack has nothing for are left out. Any other is an error."""
    topics = []
    for definition in chosen.topics:
        include = _members(definition.include, definition, pack, graph, keywords)
        exclude = _members(definition.exclude, definition, pack, graph, keywords)
        if not definition.include.categories:
            include.add(_own_name(definition, pack, graph))
        topic = ResolvedTopic(definition.name, include, exclude)
        if definition.optional and not (
            topic.path_ends(graph) if method == "paths" else include.seeds
        ):
            continue
        if method == "paths":
            _check_for_paths(definition, topic, graph)
        topics.append(topic)
    if not topics:
        raise TopicError(
            f"the pack {pack.name!r} has none of these topics. Use --topics wiki for its own, or "
            "build it with language links"
        )
    return topics


def _own_name(definition: Definition, pack: Pack, graph: Graph) -> Meaning:
    """Beside listed articles or keywords, the name counts only if it is a category's."""
    if definition.include.entries():
        return as_category(pack, graph, definition.name) or Meaning()
    if meaning := resolve_name(pack, graph, definition.name):
        return meaning
    raise TopicError(
        f"the topic {definition.name!r} matches no category, article or words of the pack "
        f"{pack.name!r}. {suggestions(pack, definition.name)}"
    )


def _members(
    members: Members, definition: Definition, pack: Pack, graph: Graph, keywords: Keywords
) -> Meaning:
    meaning = Meaning()
    for name in members.categories:
        found = named_categories(pack, graph, name)
        if not found and not definition.optional:
            raise TopicError(
                f"topic {definition.name!r}: the pack {pack.name!r} has no category {name!r}. "
                + suggestions(pack, name)
            )
        steps = [f"category {graph.name(category)}" for category in found[:1]]
        meaning.add(Meaning(dict.fromkeys(found, 1.0), steps))
    for article in find_articles(members.articles, pack):
        meaning.add(Meaning({}, [f"article {pack.articles[article]}"], articles=[article]))
    for word in members.keywords:
        meaning.add(Meaning({}, [f"keyword {word}"], keywords=[keywords.ids[word]]))
    return meaning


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
