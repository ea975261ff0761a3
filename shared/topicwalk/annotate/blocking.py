"""Dropping what a topics file blocks from any annotator's mentions."""

import numpy as np

from topicwalk.annotate.spans import Cover
from topicwalk.batch import Mentions
from topicwalk.topics.keywords import Keywords


def without_blocked(mentions: Mentions, keywords: Keywords) -> Mentions:
    if not (keywords.blocked_articles or keywords.blocked_keywords):
        return mentions
    cover = Cover(
        mentions,
        np.isin(mentions.articles.nodes.targets, keywords.blocked_articles),
        np.isin(mentions.keywords.nodes.targets, keywords.blocked_keywords),
    )
    return mentions.changed(lambda found: found.where(~cover.holds(found))) if cover else mentions
