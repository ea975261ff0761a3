"""The row that each document gets. A field that is None was not asked for, and is not written."""

from collections.abc import Sequence
from typing import Literal

import msgspec

Status = Literal["ok", "no_evidence", "error"]
DECIMALS = 6


class Evidence(msgspec.Struct, gc=False):
    """A phrase's part of a topic's score, and the categories that lead from it to the topic."""

    text: str
    share: float
    path: tuple[str, ...]


class Entity(msgspec.Struct, gc=False):
    """A phrase linked to an article. `start` and `end` count code points of the text."""

    start: int
    end: int
    text: str
    article: str


class Topic(msgspec.Struct, omit_defaults=True, repr_omit_defaults=True, gc=False):
    name: str
    score: float
    relevance: float | None = None
    paths: int | None = None
    evidence: list[Evidence] | None = None


class Category(msgspec.Struct, gc=False):
    name: str
    score: float


class Result(msgspec.Struct, omit_defaults=True, repr_omit_defaults=True, gc=False):
    id: str
    status: Status
    topics: list[Topic]
    error: str | None = None
    categories: list[Category] | None = None
    entities: list[Entity] | None = None
    kept: dict[str, object] | None = None


_ENCODER = msgspec.json.Encoder()
_DECODER = msgspec.json.Decoder(Result)


def to_lines(results: Sequence[Result]) -> bytes:
    return _ENCODER.encode_lines(results)


def from_lines(lines: bytes) -> list[Result]:
    return _DECODER.decode_lines(lines)
