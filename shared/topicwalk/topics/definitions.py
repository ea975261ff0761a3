"""The contents of a topics file, in any of the shapes that users give them."""

from typing import Any

import msgspec

from topicwalk.errors import TopicError
from topicwalk.options import MAX_TOPICS
from topicwalk.topics.nesting import PLACING, entries, is_tree, lowered, name_and_body, nodes_of
from topicwalk.topics.tree import Tree

FORMAT = 1
MAX_ENTRIES = 100_000
MAX_TREE_ENTRIES = 2_000_000
MAX_NAME_LENGTH = 300
MAX_DESCRIPTION_LENGTH = 2_000
_TRUTHS = {"true": True, "yes": True, "false": False, "no": False, "none": None, "": None}


class Members(msgspec.Struct, forbid_unknown_fields=True):
    categories: list[str] = []
    articles: list[str] = []
    keywords: list[str] = []

    def entries(self) -> list[str]:
        return [*self.categories, *self.articles, *self.keywords]


class Definition(msgspec.Struct):
    """`optional` marks a built-in topic, of whose categories a pack may lack some or all.

    `other` marks one that takes what fits nothing else. If it is None, the name decides. A topic
    in another `language` has its name in English as its `gloss`, unless that is the same.
    """

    name: str
    include: Members = msgspec.field(default_factory=Members)
    exclude: Members = msgspec.field(default_factory=Members)
    optional: bool = False
    description: str = ""
    other: bool | None = None
    examples: list[str] = []
    unnamed: bool = False  # Its name is only a label, and a model knows the rest.
    labels: list[str] = []
    language: str | None = None
    gloss: str | None = None

    @property
    def english_name(self) -> str:
        return self.gloss or self.name

    def translation_steps(self) -> list[str]:
        return [f"{self.language} for {self.gloss!r}"] if self.gloss else []

    def is_name_alone(self) -> bool:
        return not (self.description or self.examples or self.unnamed or self.include.entries())


class Blocked(msgspec.Struct, forbid_unknown_fields=True):
    phrases: list[str] = []
    articles: list[str] = []


class TopicList(msgspec.Struct):
    topics: list[Definition]
    blocked: Blocked = msgspec.field(default_factory=Blocked)
    tree: Tree | None = None


def parse_topics(content: Any, more_names: list[str]) -> TopicList:
    """`content` is a list of topics, a mapping from names to topics, or a whole topics file."""
    whole = isinstance(content, dict) and "topics" in lowered(content)
    file = lowered(content) if whole else {"topics": content}
    if str(file.pop("version", FORMAT)) != str(FORMAT):
        raise TopicError(f"this topicwalk reads topics files of version {FORMAT}: upgrade it")
    blocked = _convert(file.pop("block", None), Blocked, "block")
    listed = file.pop("topics") or []
    if file:
        raise TopicError(f"a topics file has version, topics and block, not {next(iter(file))!r}")
    items = entries(listed)
    if is_tree([*items, *more_names]):
        return _parse_tree([*items, *more_names], blocked)
    if len(items) + len(more_names) > MAX_TOPICS:
        raise TopicError(f"more than {MAX_TOPICS:,} topics: name fewer, or broader ones")

    topics: dict[str, Definition] = {}
    room = MAX_ENTRIES - _check_entries(blocked.phrases + blocked.articles)
    for topic in map(_definition, [*items, *more_names]):
        room -= _check_entries([topic.name, *topic.include.entries(), *topic.exclude.entries()])
        room -= len(topic.description.split()) + len(topic.examples)
        if room < 0:
            raise TopicError(
                f"the topics have more than {MAX_ENTRIES:,} names, keywords and descriptive words"
            )
        if topics.setdefault(topic.name, topic) != topic:
            raise TopicError(f"the topic {topic.name!r} is defined twice, in different ways")
    return TopicList(list(topics.values()), blocked)


def _parse_tree(items: list[Any], blocked: Blocked) -> TopicList:
    given = {item.name: item for item in items if isinstance(item, Definition)}
    nodes = nodes_of([item.name if isinstance(item, Definition) else item for item in items])
    topics, room = [], MAX_TREE_ENTRIES - _check_entries(blocked.phrases + blocked.articles)
    for node in nodes:
        built_in = None if node.parents else given.get(node.name)
        topics.append(topic := built_in or _definition({**node.body, "name": node.name}))
        listed = [*topic.labels, *topic.include.entries(), *topic.exclude.entries()]
        room -= _check_entries([topic.name, *filter(None, [node.id]), *listed])
        if (room := room - len(topic.description.split())) < 0:
            raise TopicError(
                f"the tree has more than {MAX_TREE_ENTRIES:,} names, labels and descriptive words"
            )
    names, ids = [node.name for node in nodes], [node.id for node in nodes]
    return TopicList(topics, blocked, Tree(names, ids, [node.parents for node in nodes]))


def _definition(item: Any) -> Definition:
    if isinstance(item, Definition):
        return item
    name, body = name_and_body(item)
    for key in PLACING:  # Empty, or the topics would be a tree.
        body.pop(key, None)
    labels = (
        _convert({"keywords": body.pop("labels", None)}, Members, f"topic {name!r}, labels")
        if "labels" in body
        else Members()
    )
    description = _description(name, body.pop("description", None) or "")
    examples = body.pop("examples", None) or []
    if not isinstance(examples := [examples] if isinstance(examples, str) else examples, list):
        raise TopicError(f"topic {name!r}: examples is a list of texts")
    examples = [_description(name, text, "an example") for text in examples]
    if (other := str(body.pop("other", "")).lower()) not in _TRUTHS:
        raise TopicError(f"topic {name!r}: other must be true or false")
    exclude = _convert(body.pop("exclude", None), Members, f"topic {name!r}, exclude")
    nested = _convert(body.pop("include", None), Members, f"topic {name!r}, include")
    include = _convert(body, Members, f"topic {name!r}")
    for field in Members.__struct_fields__:
        getattr(include, field).extend(getattr(nested, field))
    if _TRUTHS[other] and (include.entries() or exclude.entries()):
        raise TopicError(f"topic {name!r} takes what fits nothing else, so it can list nothing")
    return Definition(
        name,
        include,
        exclude,
        description=description,
        other=_TRUTHS[other],
        examples=examples,
        labels=labels.keywords,
    )


def _description(name: str, text: Any, what: str = "a description") -> str:
    if not isinstance(text, str) or len(text) > MAX_DESCRIPTION_LENGTH:
        raise TopicError(
            f"topic {name!r}: {what} is text of up to {MAX_DESCRIPTION_LENGTH:,} characters"
        )
    return text.strip()


def _convert(value: Any, kind: type[Any], place: str) -> Any:
    if isinstance(value, dict):  # One entry needs no brackets.
        value = {k: [v] if isinstance(v, str) else v for k, v in lowered(value).items() if v}
    try:
        return msgspec.convert(value or {}, kind)
    except (msgspec.ValidationError, UnicodeError) as error:
        fields = ", ".join(kind.__struct_fields__)
        raise TopicError(f"{place} takes lists of {fields}: {error}") from error


def _check_entries(entries: list[str]) -> int:
    for entry in entries:
        if not entry.strip():
            raise TopicError("a topic's name, category, article or keyword is empty")
        if len(entry) > MAX_NAME_LENGTH:
            raise TopicError(f"{entry[:40]!r}... is longer than {MAX_NAME_LENGTH} characters")
        if entry.encode(errors="ignore").decode() != entry:
            raise TopicError(f"{entry!r} is not valid Unicode")
    return len(entries)
