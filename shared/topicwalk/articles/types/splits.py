"""Cross-validation splits, the same on every run."""

import random
from collections.abc import Iterator, Sequence

from topicwalk.articles.pages import Page

FOLDS = 5


def folds(pages: Sequence[Page]) -> Iterator[tuple[list[Page], list[Page]]]:
    """The pages to learn from, and the ones held out. A single page cannot be split."""
    shuffled = random.Random(0).sample(pages, len(pages))
    for fold in range(min(FOLDS, len(pages)) if len(pages) > 1 else 0):
        yield (
            [page for at, page in enumerate(shuffled) if at % FOLDS != fold],
            shuffled[fold::FOLDS],
        )
