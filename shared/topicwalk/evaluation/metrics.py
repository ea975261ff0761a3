"""Precision, recall and their tables."""

from collections import Counter

import msgspec

NO_ANSWER = "(no answer)"


class Scores(msgspec.Struct):
    """A ratio with nothing to divide by is 0."""

    precision: float
    recall: float
    f1: float


class TopicScores(Scores):
    """`support` documents have this label, and `predicted` were given this topic."""

    name: str
    support: int
    predicted: int


def ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def scores(right: int, predicted: int, relevant: int) -> Scores:
    return Scores(
        ratio(right, predicted), ratio(right, relevant), ratio(2 * right, predicted + relevant)
    )


def mean_scores(parts: list[Scores] | list[TopicScores]) -> Scores:
    columns = ([getattr(part, name) for part in parts] for name in Scores.__struct_fields__)
    return Scores(*(ratio(sum(values), len(values)) for values in columns))


def topic_scores(confusion: dict[str, dict[str, int]], topics: list[str]) -> list[TopicScores]:
    """For each topic that is some document's label or answer."""
    predicted: Counter[str] = Counter()
    for answers in confusion.values():
        predicted.update(answers)
    rows = []
    for name in topics:
        answers = confusion.get(name, {})
        support = sum(answers.values())
        if support or predicted[name]:
            own = scores(answers.get(name, 0), predicted[name], support)
            rows.append(
                TopicScores(own.precision, own.recall, own.f1, name, support, predicted[name])
            )
    return rows
