"""Sums over rows. Workers make one for each chunk, so the gateway never reads a row for them."""

from __future__ import annotations

import heapq
from collections import Counter, defaultdict
from collections.abc import Sequence

import msgspec

from topicwalk.results import Result
from topicwalk.strings import Strings

EXAMPLES = 3
SNIPPET_CHARACTERS = 200


class Example(msgspec.Struct, frozen=True, array_like=True):
    strength: float
    id: str
    score: float
    text: str


class TopicTotal(msgspec.Struct, frozen=True, array_like=True):
    """`documents` ranked the topic first. `score` adds up its scores in all rows."""

    documents: int = 0
    score: float = 0.0
    examples: list[Example] = []

    def __add__(self, later: TopicTotal) -> TopicTotal:
        examples = sorted(self.examples + later.examples, key=lambda example: -example.strength)
        return TopicTotal(
            self.documents + later.documents, self.score + later.score, examples[:EXAMPLES]
        )


class Tally(msgspec.Struct, frozen=True):
    statuses: dict[str, int] = {}
    unknown: dict[str, int] = {}
    topics: dict[str, TopicTotal] = {}

    @property
    def done(self) -> int:
        return sum(self.statuses.values())

    def __add__(self, later: Tally) -> Tally:
        topics = dict(self.topics)
        for name, total in later.topics.items():
            topics[name] = topics[name] + total if name in topics else total
        return Tally(
            dict(Counter(self.statuses) + Counter(later.statuses)),
            dict(Counter(self.unknown) + Counter(later.unknown)),
            topics,
        )


def total_topics(results: Sequence[Result], texts: Strings) -> dict[str, TopicTotal]:
    scores: dict[str, float] = defaultdict(float)
    leading: dict[str, list[int]] = defaultdict(list)
    for row, result in enumerate(results):
        if result.topics:
            leading[result.topics[0].name].append(row)
            for topic in result.topics:
                scores[topic.name] += topic.score

    def strength(row: int) -> float:
        """A share alone would favour texts with a single telling word."""
        topic = results[row].topics[0]
        return topic.score * (topic.relevance or topic.paths or 1)

    def example(row: int) -> Example:
        start, end = texts.offsets[row : row + 2]
        head = texts.data[start : min(end, start + 4 * SNIPPET_CHARACTERS)]
        snippet = head.tobytes().decode(errors="ignore")[:SNIPPET_CHARACTERS]
        return Example(strength(row), results[row].id, results[row].topics[0].score, snippet)

    return {
        name: TopicTotal(
            len(leading[name]),
            score,
            [example(row) for row in heapq.nlargest(EXAMPLES, leading[name], key=strength)],
        )
        for name, score in scores.items()
    }
