"""The words that a topic's direction comes nearest to, which show how it was understood."""

import numpy as np

from topicwalk.pack import Pack
from topicwalk.pack.vectors import unit
from topicwalk.topics.resolved import ResolvedTopic

_FAMILIAR = 2.5  # The Zipf frequency from which most people know a word.


def nearest_words(pack: Pack, topics: list[ResolvedTopic], count: int = 8) -> list[list[str]]:
    """For each topic, without its own words. A pack without vectors gives none."""
    words = np.flatnonzero(pack.vectors.frequencies >= _FAMILIAR)
    vectors, found = unit(pack.vectors.of(words)), []
    for topic in topics:
        likeness, own = vectors @ topic.direction, {term.lower() for term in topic.terms}
        best = np.argsort(-likeness)[: 4 * count]
        near = pack.vectors.spellings.take(words[best[likeness[best] > 0]])
        found.append([word for word in near if word.lower() not in own][:count])
    return found
