"""What a user is told of a model that has just been learned. The model stores none of it."""

import msgspec
import numpy as np
from scipy.special import softmax

from topicwalk.learning.features import Features
from topicwalk.learning.sample import Row
from topicwalk.learning.training import Trained
from topicwalk.learning.vocabulary import Vocabulary
from topicwalk.text.function_words import ENGLISH

_WORDS = 10
_FEWEST_FOR_ACCURACY = 10
_MOST_DOUBTS = 50
_DOUBT = 0.7  # By so much another topic's score must pass that of an example's labels.
_EXCERPT = 200


class TopicReport(msgspec.Struct):
    """`share` is of the unlabelled texts, and `words` are the best that it learned."""

    name: str
    examples: int
    share: float | None
    words: list[str]


class Doubt(msgspec.Struct):
    """An example to which a model learned from the others gives another topic."""

    id: str
    labels: list[str]
    predicted: str
    score: float
    text: str


class Question(msgspec.Struct):
    """An unlabelled text, and the topics that it is between."""

    id: str
    text: str
    candidates: list[str]


class Report(msgspec.Struct):
    """The counts are of different texts that were learned from, and `_seen` of all that came.

    `accuracy` is cross-validated. `skew` is 0 for a corpus of even topics, and at 1 nothing but
    their shares is learned from it.
    """

    texts: int
    texts_seen: int
    examples: int
    examples_seen: int
    skew: float
    accuracy: float | None
    topics: list[TopicReport]
    doubts: list[Doubt]


class Findings:
    """The first of the `rows` are the examples, and have `labels`."""

    def __init__(
        self,
        rows: list[Row],
        labels: np.ndarray,
        names: list[str],
        features: Features,
        trained: Trained,
    ) -> None:
        self._rows, self._labels, self._names, self._trained = rows, labels, names, trained
        self._chances = softmax(trained.logits * np.float32(trained.sharpness), axis=1)
        self._counts = features.counts
        self._readable = features.strengths.any(axis=1) | (features.counts.sum(axis=1) > 0)

    def report(self, vocabulary: Vocabulary, seen: tuple[int, int]) -> Report:
        known, first = len(self._labels), self._chances.argmax(axis=1)
        texts = len(self._rows) - known
        counts = np.bincount(first[known:][self._readable[known:]], minlength=len(self._names))
        shares = (counts / texts).round(4).tolist() if texts else [None] * len(counts)
        examples = np.count_nonzero(self._labels, axis=0).tolist()
        topics = list(map(TopicReport, self._names, examples, shares, self._words(vocabulary)))
        right = self._labels[np.arange(known), first[:known]] > 0
        enough = known >= _FEWEST_FOR_ACCURACY
        accuracy, doubts = (round(float(right.mean()), 4), self._doubts()) if enough else (None, [])
        return Report(
            texts, seen[0], known, seen[1], round(self._trained.skew, 2), accuracy, topics, doubts
        )

    def questions(self, count: int) -> list[Question]:
        """The texts nearest to a border between two topics, taking each topic in turn."""
        rows = np.flatnonzero(self._readable[len(self._labels) :]) + len(self._labels)
        ranked = np.argsort(-self._chances[rows], axis=1, kind="stable")[:, :3]
        best = np.take_along_axis(self._chances[rows], ranked[:, :2], axis=1)
        # With a clear pair of topics, and not merely with no evidence for any.
        order = np.argsort(-best[:, -1], kind="stable")
        by_topic = np.argsort(ranked[order, 0], kind="stable")
        topics = ranked[order[by_topic], 0]
        turns = np.empty(len(order), int)
        turns[by_topic] = np.arange(len(topics)) - np.searchsorted(topics, topics)
        return [
            Question(
                self._rows[rows[at]].id,
                self._rows[rows[at]].text,
                [self._names[t] for t in ranked[at]],
            )
            for at in order[np.argsort(turns, kind="stable")[:count]]
        ]

    def _words(self, vocabulary: Vocabulary) -> list[list[str]]:
        weights, first = self._trained.linear.words, self._chances.argmax(axis=1)
        if not len(weights):
            return [[] for _ in self._names]
        spelled = np.unique(vocabulary.groups, return_index=True)[1]  # The commonest form.
        first[: len(self._labels)] = self._labels.argmax(axis=1)
        owners, found = weights.argmax(axis=1), []
        for topic in range(len(self._names)):
            uses = np.bincount(self._counts[first == topic].indices, minlength=len(weights))
            worth = weights[:, topic] * np.sqrt(uses) * (owners == topic)
            best = np.argsort(-worth, kind="stable")[: 10 * _WORDS]
            words, shown = [], set(self._names[topic].lower().replace("_", " ").split())
            for group in best[worth[best] > 0]:
                parts = (spelling := vocabulary.spellings[spelled[group]]).lower().split()
                if shown.isdisjoint(parts) and not any(map(_is_empty, parts)):
                    words.append(" ".join(spelling.split()))
                    shown.update(parts)
            found.append(words[:_WORDS])
        return found

    def _doubts(self) -> list[Doubt]:
        chances, taught = self._chances[: len(self._labels)], np.count_nonzero(self._labels, axis=0)
        margins = chances.max(axis=1) - (chances * (self._labels > 0)).sum(axis=1)
        margins[(self._labels > 0) @ (taught > 1) == 0] = 0  # Nothing else could bear it out.
        worst = np.argsort(-margins, kind="stable")[:_MOST_DOUBTS]
        return [
            Doubt(
                self._rows[row].id,
                [self._names[topic] for topic in np.flatnonzero(self._labels[row])],
                self._names[chances[row].argmax()],
                round(float(chances[row].max()), 2),
                self._rows[row].text[:_EXCERPT],
            )
            for row in worst[margins[worst] >= _DOUBT]
        ]


def _is_empty(word: str) -> bool:
    return word in ENGLISH or word.isdigit() or (len(word) < 2 and word.isascii())
