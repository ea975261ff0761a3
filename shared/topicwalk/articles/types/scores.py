"""Scoring predicted types against labels."""

from collections import Counter
from dataclasses import dataclass

from topicwalk.articles.answers import Typed
from topicwalk.articles.pages import Page
from topicwalk.measures import Measures


@dataclass(frozen=True)
class TypeScore:
    name: str
    pages: int
    precision: float
    recall: float
    f1: float


@dataclass(frozen=True)
class Scores:
    """Micro measures count every (page, type) once. `types` has the commonest first."""

    pages: int
    no_evidence: int
    precision: float
    recall: float
    micro_f1: float
    macro_f1: float
    types: list[TypeScore]

    @staticmethod
    def of(pages: list[Page], rows: list[Typed]) -> "Scores":
        right, given, wanted = Counter[str](), Counter[str](), Counter[str]()
        for page, row in zip(pages, rows, strict=True):
            names = {type_.name for type_ in row.types}
            given.update(names)
            wanted.update(page.types)
            right.update(names.intersection(page.types))
        types = [
            TypeScore(name, count, **vars(Measures.of(right[name], given[name], count)))
            for name, count in wanted.most_common()
        ]
        micro = Measures.of(right.total(), given.total(), wanted.total())
        macro_f1 = sum(type_.f1 for type_ in types) / len(types)
        unanswered = sum(row.status != "ok" for row in rows)
        return Scores(
            len(pages), unanswered, micro.precision, micro.recall, micro.f1, macro_f1, types
        )
