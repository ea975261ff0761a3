"""The words and examples by which a topics file finds each group of texts again."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from topicwalk.discovery.clustering import sums
from topicwalk.discovery.features import Features
from topicwalk.pack.vectors import unit

# Fitted by `python -m recipe.fit discovery`.
WORDS = 21
KEYWORDS = 30
KEYWORD_PRECISION = 0.7  # Of the texts that have a keyword, this share is in its group.

EXAMPLES = 5
# A keyword that is unlike its group must be common there, or it is only a word of one thread.
_LIKE, _FEWEST_FOR_KEYWORD, _KEYWORD_SHARE = 0.3, 4, 0.025
_TYPICAL = 40
_MOSTLY = 0.7


class Description(NamedTuple):
    """`examples` are rows of the features."""

    words: list[str]
    keywords: list[str]
    examples: list[int]


def describe_groups(groups: np.ndarray, features: Features) -> Iterator[Description]:
    terms, size = features.terms, len(groups)
    totals = terms.texts.sum(axis=0)
    centres = unit(sums(features.points, groups))
    for group, counts in enumerate(sums(terms.texts, groups)):
        members = np.flatnonzero(groups == group)
        lift = (counts + 0.01) / len(members) * (size + len(members)) / (totals + counts / 2 + 1)
        worth = counts * np.log(lift) * terms.weights
        telling = np.argsort(-worth, kind="stable")[: 10 * KEYWORDS]
        telling = telling[worth[telling] > 0]
        is_sure = counts[telling] >= KEYWORD_PRECISION * (totals[telling] + 1)
        likeness = terms.vectors[telling] @ unit(features.vectors[members].sum(axis=0))
        common = max(_FEWEST_FOR_KEYWORD, _KEYWORD_SHARE * len(members))
        is_sure &= (likeness >= _LIKE) | (counts[telling] >= common)
        typical = members[np.argsort(-features.points[members] @ centres[group], kind="stable")]
        yield Description(
            _without_parts([terms.forms[term][0] for term in telling], counts[telling])[:WORDS],
            [form for term in telling[is_sure][:KEYWORDS] for form in terms.forms[term][:2]],
            _spanning(features, members, typical[: max(_TYPICAL, len(members) // 3)]),
        )


def _without_parts(words: list[str], counts: np.ndarray) -> list[str]:
    """Beside "Monte Carlo", "Carlo" says nothing more."""
    in_phrases: Counter[str] = Counter()
    for phrase, count in zip(words[: 2 * WORDS], counts, strict=False):
        if len(parts := re.split("[ -]", phrase.lower())) > 1:
            in_phrases.update(dict.fromkeys(parts, count))
    pairs = zip(words, counts, strict=True)
    return [word for word, count in pairs if in_phrases[word.lower()] < _MOSTLY * count]


def _spanning(features: Features, members: np.ndarray, typical: np.ndarray) -> list[int]:
    """Typical texts that together come closest to the group's mean, and so differ."""
    vectors = features.vectors if features.vectors.size else features.points
    if features.readable[typical].any():
        typical = typical[features.readable[typical]]
    target, total = vectors[members].sum(axis=0), np.zeros_like(vectors[0])
    chosen: list[int] = []
    while len(typical) and len(chosen) < EXAMPLES:
        best = int((unit(total + vectors[typical]) @ target).argmax())
        chosen.append(int(typical[best]))
        total, typical = total + vectors[typical[best]], np.delete(typical, best)
    return chosen
