"""Precision, recall and their tables."""

from collections import Counter
from dataclasses import dataclass

from topicwalk.measures import Measures, ratio

NO_ANSWER = "(no answer)"


@dataclass(frozen=True)
class TopicScores(Measures):
    """`support` documents have this label, and `predicted` were given this topic."""

    name: str
    support: int
    predicted: int


def mean_scores(parts: list[Measures] | list[TopicScores]) -> Measures:
    columns = ([getattr(part, name) for part in parts] for name in Measures.__match_args__)
    return Measures(*(ratio(sum(values), len(values)) for values in columns))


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
            own = Measures.of(answers.get(name, 0), predicted[name], support)
            rows.append(
                TopicScores(own.precision, own.recall, own.f1, name, support, predicted[name])
            )
    return rows
