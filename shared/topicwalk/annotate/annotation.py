"""What is done before and after any annotator: markup is hidden, and blocked mentions dropped."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from topicwalk.annotate.spans import Cover, merged
from topicwalk.batch import Mentions, Occurrences
from topicwalk.pack import Pack
from topicwalk.strings import Strings
from topicwalk.text.markup import without_markup
from topicwalk.text.occurrences import occurrences
from topicwalk.topics.keywords import Keywords


def annotate(
    texts: Strings, annotator: Callable[[Strings], Mentions], keywords: Keywords, pack: Pack
) -> Mentions:
    mentions = annotator(without_markup(texts))
    if keywords.in_markup:
        raw = Occurrences(*occurrences(texts, pack.alphabet, keywords.lexicon))
        others = mentions.keywords.where(
            ~np.isin(mentions.keywords.nodes.targets, keywords.in_markup)
        )
        wanted = raw.where(np.isin(raw.nodes.targets, keywords.in_markup))
        mentions = replace(mentions, keywords=merged(others, wanted))
    if keywords.in_capitals:
        found = _without_lower_case(mentions.keywords, keywords.in_capitals, texts)
        mentions = replace(mentions, keywords=found)
    if not (keywords.blocked_articles or keywords.blocked_keywords):
        return mentions
    cover = Cover(
        mentions,
        np.isin(mentions.articles.nodes.targets, keywords.blocked_articles),
        np.isin(mentions.keywords.nodes.targets, keywords.blocked_keywords),
    )
    return mentions.changed(lambda found: found.where(~cover.holds(found))) if cover else mentions


def _without_lower_case(
    found: Occurrences, abbreviations: list[int], texts: Strings
) -> Occurrences:
    kept = ~np.isin(found.nodes.targets, abbreviations)
    doubtful = np.flatnonzero(~kept)
    rows = found.nodes.sources()[doubtful].tolist()
    decoded = {row: texts[row] for row in set(rows)}
    spans = zip(rows, found.spans[doubtful].tolist(), strict=True)
    kept[doubtful] = [decoded[row][start:end].isupper() for row, (start, end) in spans]
    return found.where(kept)
