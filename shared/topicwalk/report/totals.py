"""What results add up to. A job's summary and `topicwalk report` both come from here."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Literal

import msgspec
from msgspec.structs import replace

from topicwalk.results import DECIMALS, PATH_SEPARATOR, Result

Subject = Literal["topics", "categories", "entities"]

EXAMPLES = 3
_MOST_WITH_EXAMPLES = 200  # In a batch. There may be millions of entities.
SNIPPET_CHARACTERS = 200


class Example(msgspec.Struct, frozen=True, array_like=True):
    strength: float
    id: str
    score: float
    text: str


class TopicTotal(msgspec.Struct, frozen=True, array_like=True):
    """`documents` ranked the topic first. `score` and `paths` add up its values in all rows.

    In a tree it has an `id` and a `path`, which ends in its name.
    """

    documents: int = 0
    score: float = 0.0
    examples: list[Example] = []
    paths: int = 0
    id: str = ""
    path: tuple[str, ...] = ()

    def __add__(self, later: TopicTotal) -> TopicTotal:
        examples = sorted(self.examples + later.examples, key=lambda example: -example.strength)
        return TopicTotal(
            self.documents + later.documents,
            self.score + later.score,
            _distinct(examples),
            self.paths + later.paths,
            self.id or later.id,
            self.path or later.path,
        )


Totals = dict[str, TopicTotal]


def _distinct(examples: Iterable[Example]) -> list[Example]:
    """The first few that read differently. Corpora are full of repeated texts."""
    chosen: dict[str, Example] = {}
    for example in examples:
        chosen.setdefault(example.text or example.id, example)
        if len(chosen) == EXAMPLES:
            break
    return list(chosen.values())


def total_topics(results: Sequence[Result], text_of: Callable[[int], str]) -> Totals:
    """`text_of(row)` gives at least the start of a row's text. Only examples are asked for."""
    scores: dict[str, float] = defaultdict(float)
    paths: dict[str, int] = defaultdict(int)
    leading: dict[str, list[int]] = defaultdict(list)
    places: dict[str, tuple[str, tuple[str, ...]]] = {}
    for row, result in enumerate(results):
        for topic in result.topics:
            key = topic.name
            if topic.id is not None:
                key = PATH_SEPARATOR.join(path := (*(topic.parents or ()), key))
                places[key] = topic.id, path
            if topic is result.topics[0]:
                leading[key].append(row)
            scores[key] += topic.score
            if topic.paths:
                paths[key] += topic.paths

    def strength(row: int) -> float:
        """A share alone would favour texts with a single telling word."""
        topic = results[row].topics[0]
        return topic.score * (topic.relevance or topic.paths or 1)

    def examples(rows: list[int]) -> list[Example]:
        return _distinct(
            Example(strength(row), results[row].id, results[row].topics[0].score, snippet(row))
            for row in sorted(rows, key=strength, reverse=True)
        )

    def snippet(row: int) -> str:
        return text_of(row)[:SNIPPET_CHARACTERS]

    return {
        name: TopicTotal(
            len(leading[name]), score, examples(leading[name]), paths[name], *places.get(name, ())
        )
        for name, score in scores.items()
    }


def total_listed(results: Sequence[Result], of: Subject, text_of: Callable[[int], str]) -> Totals:
    """Of categories or entities. A document counts once for each that it has."""
    rows: dict[str, list[tuple[float, int]]] = defaultdict(list)
    for row, result in enumerate(results):
        if of == "categories":
            scores = {each.name: each.score for each in result.categories or ()}
        else:
            ranked = sorted((each.score or 1.0, each.article) for each in result.entities or ())
            scores = {article: score for score, article in ranked}
        for name, score in scores.items():
            rows[name].append((score, row))

    def examples(own: list[tuple[float, int]]) -> list[Example]:
        return _distinct(
            Example(score, results[row].id, score, text_of(row)[:SNIPPET_CHARACTERS])
            for score, row in sorted(own, key=lambda each: -each[0])
        )

    common = set(sorted(rows, key=lambda name: -len(rows[name]))[:_MOST_WITH_EXAMPLES])
    return {
        name: TopicTotal(len(own), sum(s for s, _ in own), examples(own) if name in common else [])
        for name, own in rows.items()
    }


def add_totals(earlier: Mapping[str, TopicTotal], later: Mapping[str, TopicTotal]) -> Totals:
    both = {name: earlier[name] + total for name, total in later.items() if name in earlier}
    return {**earlier, **later, **both}


def rolled_up(totals: Mapping[str, TopicTotal]) -> dict[tuple[str, ...], Totals]:
    """The totals of whole branches by name, under the path of their parent. The top's is empty."""
    branches: dict[tuple[str, ...], Totals] = defaultdict(dict)
    for key, total in totals.items():
        path = total.path or (key,)
        for level, name in enumerate(path):
            siblings = branches[path[:level]]
            own = total.id if level + 1 == len(path) else ""
            part = replace(total, id=own, path=total.path[: level + 1])
            siblings[name] = siblings[name] + part if name in siblings else part
    return branches


def summarize(totals: Mapping[str, TopicTotal]) -> list[dict[str, object]]:
    """The topics as the gateway lists them. `share` is of the documents that got a topic."""
    classified, branches = sum(total.documents for total in totals.values()), rolled_up(totals)

    def below(path: tuple[str, ...]) -> list[dict[str, object]]:
        return [
            {
                "name": name,
                "documents": total.documents,
                "share": round(total.documents / classified, DECIMALS),
                "score": round(total.score, DECIMALS),
                **({"paths": total.paths} if total.paths else {}),
                "examples": [
                    {"id": e.id, "score": e.score, "text": e.text} for e in total.examples
                ],
                **({"id": total.id} if total.id else {}),
                **({"topics": below(total.path)} if total.path else {}),
            }
            for name, total in ranked(branches[path])
        ]

    return below(())


def ranked(totals: Mapping[str, TopicTotal]) -> list[tuple[str, TopicTotal]]:
    return sorted(totals.items(), key=lambda item: (-item[1].documents, -item[1].score, item[0]))
