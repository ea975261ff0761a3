"""The ways in which a topics file places one topic below another: nesting, paths and parents."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any

from topicwalk.errors import TopicError
from topicwalk.options import MAX_LEVELS, MAX_TREE_TOPICS
from topicwalk.topics.tree import ranked_levels

PLACING = ("id", "parent", "parents", "topics", "children")
_DEFINING = (
    "description", "keywords", "categories", "articles", "include", "exclude", "other", "labels",
    "examples",
)  # fmt: skip
_FIELDS = (*PLACING, *_DEFINING)
_STEP = re.compile(r"\s*(?:(?<![-=<>])>(?![=>])|›)\s*")
_LETTER = re.compile(r"[^\W\d_]")
_LISTS = (list, tuple, set, frozenset)


@dataclass
class Node:
    """`body` is what is left of its entry. `parents` are places in the list of nodes."""

    name: str
    id: str
    body: dict[str, Any] = field(default_factory=dict)
    parents: list[int] = field(default_factory=list)


def lowered(mapping: dict[Any, Any]) -> dict[str, Any]:
    return {str(key).strip().lower(): value for key, value in mapping.items()}


def entries(listed: Any) -> list[Any]:
    if isinstance(listed, dict):
        return [{name: body or {}} for name, body in listed.items()]
    if not isinstance(listed, _LISTS):
        raise TopicError("topics must be a list, or a mapping from names to their definitions")
    return sorted(listed, key=str) if isinstance(listed, set | frozenset) else list(listed)


def name_and_body(item: Any) -> tuple[str, dict[str, Any]]:
    """Below a name, text is its description. A list, or a mapping of names, is its children."""
    if isinstance(item, str):
        return item, {}
    if isinstance(item, dict) and not isinstance(lowered(item).get("name", {}), dict):
        body = lowered(item)
        name = body.pop("name")
    elif isinstance(item, dict) and len(item) == 1:
        ((name, body),) = item.items()
        if body and isinstance(body, str):
            body = {"description": body}
        elif body and not (isinstance(body, dict) and any(map(_is_field, body))):
            body = {"topics": body}
    else:
        raise TopicError("each topic must be a name, or a mapping that has a name")
    if not isinstance(name, str):
        raise TopicError("a topic's name must be text")
    return name, lowered(body or {})


def _is_field(key: Any) -> bool:
    """A misspelt field must be refused, and not become a topic."""
    key = str(key).strip()
    if key.lower() in _FIELDS:
        return key.lower() not in ("other", "parents", "children") or key.islower()
    return key.islower() and bool(get_close_matches(key, _DEFINING, 1, 0.85))


def path_of(name: str) -> list[str]:
    """ "Sports > Golf" is a path, and "Age > 65" and "<b> tags" are not."""
    steps = _STEP.split(name.strip())
    return (
        steps if len(steps) > 1 and "<" not in name and all(map(_LETTER.search, steps)) else [name]
    )


def is_tree(items: list[Any]) -> bool:
    entered = (name_and_body(item) for item in items if isinstance(item, str | dict))
    return any(
        path_of(name)[1:] or any(map(body.get, (*PLACING, "labels"))) for name, body in entered
    )


def nodes_of(items: list[Any]) -> list[Node]:
    """Level by level, and within a level as they were given."""
    nesting = _Nesting()
    for item in items:
        nesting.add(item, None, 1)
    nodes = nesting.linked()
    _, levels = ranked_levels([node.name for node in nodes], [node.parents for node in nodes])
    order = sorted(range(len(nodes)), key=levels.__getitem__)
    places = {old: new for new, old in enumerate(order)}
    for node in nodes:
        node.parents = [places[parent] for parent in dict.fromkeys(node.parents)]
    return [nodes[at] for at in order]


class _Nesting:
    """Entries are one topic if they have the same id, or else the same place and name."""

    def __init__(self) -> None:
        self._nodes: list[Node] = []
        self._by_id: dict[str, int] = {}
        self._by_place: dict[tuple[int | None, str], int] = {}
        self._references: list[tuple[int, str]] = []

    def add(self, item: Any, parent: int | None, level: int) -> None:
        if level > MAX_LEVELS:
            raise TopicError(f"the topics are more than {MAX_LEVELS} levels deep")
        name, body = name_and_body(item)
        *steps, name = [name] if "parents" in body else path_of(name)
        for step in steps:
            parent = self._node(step, "", parent, placed=True)
        ids = _texts(name, "id", body.pop("id", None))
        if len(ids) > 1:
            raise TopicError(f"topic {name!r}: an id is one text or number")
        named = [r for key in ("parent", "parents") for r in _texts(name, key, body.pop(key, None))]
        at = self._node(name, "".join(ids), parent, placed=parent is not None or not named)
        self._references += [(at, reference) for reference in named]
        children = [body.pop(key, None) or [] for key in ("topics", "children")]
        if body := {key: value for key, value in body.items() if value or value is False}:
            if self._nodes[at].body not in ({}, body):
                raise TopicError(f"the topic {name!r} is defined twice, in different ways")
            self._nodes[at].body = body
        for child in (child for listed in children for child in entries(listed)):
            self.add(child, at, level + 1)

    def _node(self, name: str, id: str, parent: int | None, placed: bool) -> int:
        at = self._by_id.get(id)
        if at is None and placed:
            at = self._by_place.get((parent, name))
            at = None if at is not None and id and self._nodes[at].id else at
        if at is None:
            at = len(self._nodes)
            if at == MAX_TREE_TOPICS:
                raise TopicError(f"a tree has at most {MAX_TREE_TOPICS:,} topics: give a branch")
            self._nodes.append(Node(name, id))
        node = self._nodes[at]
        if node.name != name:
            raise TopicError(f"the topics {node.name!r} and {name!r} have the same id, {id!r}")
        if id:
            node.id, self._by_id[id] = id, at
        if placed:
            self._by_place.setdefault((parent, name), at)
        node.parents += [] if parent is None else [parent]
        return at

    def linked(self) -> list[Node]:
        by_name = defaultdict(list)
        for at, node in enumerate(self._nodes):
            by_name[node.name].append(at)
        for at, reference in self._references:
            found = [self._by_id[reference]] if reference in self._by_id else by_name[reference]
            if len(others := [each for each in found if each != at]) == 1:
                self._nodes[at].parents += others
            elif others or not found:  # Some sheets make a top topic its own parent.
                problem = "the name of several: give its id" if found else "no topic's id or name"
                name = self._nodes[at].name
                raise TopicError(f"topic {name!r}: its parent {reference!r} is {problem}")
        return self._nodes


def _texts(name: str, key: str, value: Any) -> list[str]:
    values = value if isinstance(value, _LISTS) else [] if value is None else [value]
    if not all(isinstance(each, str | int) for each in values):
        raise TopicError(f"topic {name!r}: {key} takes text or whole numbers")
    return [text for each in values if (text := str(each).strip())]
