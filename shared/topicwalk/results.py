"""The row that each document gets. A field that is None was not asked for, and is not written."""

from collections.abc import Sequence
from typing import Literal

import msgspec

Status = Literal["ok", "no_evidence", "error"]
SourceName = Literal["graph", "subject", "vectors", "words", "learned"]
DECIMALS = 6
PATH_SEPARATOR = " > "


class Evidence(msgspec.Struct, omit_defaults=True, repr_omit_defaults=True, gc=False):
    """A phrase's part of a topic's score, and why it counts.

    By the `graph`, `path` has the categories that lead from it to the topic. By any other source it
    is the topic's name alone: the phrase shares the `subject` named in `via` with the topic, is
    like the topic's word in `via` by their `vectors`, is one of the topic's own `words`, or was
    `learned`.
    """

    text: str
    share: float
    path: tuple[str, ...]
    source: SourceName | None = None
    via: str | None = None


class Entity(msgspec.Struct, omit_defaults=True, repr_omit_defaults=True, gc=False):
    """A phrase linked to an article. `start` and `end` count code points of the text.

    `score` is the chance that the article is the right one. Rows stored by 0.1.0 have none.
    """

    start: int
    end: int
    text: str
    article: str
    url: str | None = None
    score: float | None = None
    wikidata: str | None = None


class Topic(msgspec.Struct, omit_defaults=True, repr_omit_defaults=True, gc=False):
    """In a tree, it has an `id`, and `parents` from the top one down."""

    name: str
    score: float
    relevance: float | None = None
    paths: int | None = None
    evidence: list[Evidence] | None = None
    id: str | None = None
    parents: tuple[str, ...] | None = None


class Category(msgspec.Struct, gc=False):
    name: str
    score: float


class Result(msgspec.Struct, omit_defaults=True, repr_omit_defaults=True, gc=False):
    """`language` is None if it could not be told, and unset in a row from before there was one."""

    id: str
    status: Status
    topics: list[Topic]
    error: str | None = None
    categories: list[Category] | None = None
    entities: list[Entity] | None = None
    kept: dict[str, object] | None = None
    language: str | msgspec.UnsetType | None = msgspec.UNSET


_ENCODER = msgspec.json.Encoder()
_DECODER = msgspec.json.Decoder(Result)


def to_lines(results: Sequence[Result]) -> bytes:
    return _ENCODER.encode_lines(results)


def from_lines(lines: bytes) -> list[Result]:
    return _DECODER.decode_lines(lines)
