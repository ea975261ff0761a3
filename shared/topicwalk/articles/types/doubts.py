"""Training labels that look wrong (Yoshioka and Koitabashi 2020, section 4)."""

from collections.abc import Iterable

import msgspec

from topicwalk.articles.answers import Type
from topicwalk.articles.pages import PageLike
from topicwalk.articles.types.categories import training_pages
from topicwalk.articles.types.model import Method, TypeModel
from topicwalk.articles.types.splits import folds
from topicwalk.errors import OptionsError
from topicwalk.pack import Pack

MIN_SCORE = 0.9


class DoubtfulLabel(msgspec.Struct, omit_defaults=True, gc=False):
    id: str
    labels: list[str]
    predicted: Type
    title: str = ""


def doubtful_labels(
    pages: Iterable[PageLike],
    method: Method = "learned",
    *,
    pack: Pack | None = None,
    language: str | None = None,
    min_score: float = MIN_SCORE,
) -> list[DoubtfulLabel]:
    """Pages that a model trained on the others is sure are something else, surest first."""
    if not 0 <= min_score <= 1:
        raise OptionsError(f"min_score must be from 0 to 1, not {min_score}")
    doubts = []
    for known, held in folds(training_pages(pages, pack)):
        model = TypeModel.train(known, method, pack=pack, language=language)
        for page, row in zip(held, model.pipe(held), strict=True):
            disagrees = row.status == "ok" and all(t.name not in page.types for t in row.types)
            if disagrees and row.types[0].score >= min_score:
                doubts.append(DoubtfulLabel(page.id, page.types, row.types[0], page.title))
    return sorted(doubts, key=lambda doubt: -doubt.predicted.score)
