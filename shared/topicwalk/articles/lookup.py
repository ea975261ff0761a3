"""Finding users' titles in a pack."""

import numpy as np

from topicwalk.pack import Pack
from topicwalk.strings import Strings


def find_titles(pack: Pack, titles: list[str]) -> np.ndarray:
    """The article of each title or redirect, or -1. Case and underscores are forgiven."""
    articles = pack.find_articles(Strings.from_list(titles))
    for at in np.flatnonzero(articles < 0).tolist():
        articles[at] = pack.find_article(titles[at]) if titles[at] else -1
    return articles


def unknown_title(title: str) -> str:
    return f"the pack has no article {title[:300]!r}"
