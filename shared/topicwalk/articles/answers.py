"""The row that each article gets. A field that is None was not asked for, and is not written."""

import msgspec

from topicwalk.results import Status


class Type(msgspec.Struct, omit_defaults=True, repr_omit_defaults=True, gc=False):
    """`categories` are the ones that spoke most for this type, strongest first."""

    name: str
    score: float
    categories: list[str] | None = None


class Typed(msgspec.Struct, omit_defaults=True, repr_omit_defaults=True, gc=False):
    id: str
    status: Status
    types: list[Type]
    title: str = ""
    error: str | None = None

    @property
    def ranked(self) -> list[Type]:
        return self.types


class Suggestion(msgspec.Struct, omit_defaults=True, repr_omit_defaults=True, gc=False):
    """`score` is the chance that editors would file the article there.

    `neighbours` are the members that spoke most for it. `present` marks a category that the
    article has already, which played no part in the score.
    """

    name: str
    score: float
    neighbours: list[str] | None = None
    present: bool = False


class Doubt(msgspec.Struct, gc=False):
    """A category that the article has, its score, and the median score of its other members."""

    name: str
    score: float
    usual: float


class Suggested(msgspec.Struct, omit_defaults=True, repr_omit_defaults=True, gc=False):
    id: str
    title: str
    status: Status
    categories: list[Suggestion]
    doubtful: list[Doubt] | None = None
    error: str | None = None

    @property
    def ranked(self) -> list[Suggestion]:
        return self.categories
