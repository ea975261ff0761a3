"""The columnar batches that travel between the stages, and their form on the wire.

A node is what a phrase stands for. Ids below `len(pack.articles)` are articles, the pack's words
follow, and the keywords of the user's topics come last. A negative id `n`, of a node or of a
category, is one that only an outside service knows: its name is `names[~n]`.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import msgspec
import numpy as np

from topicwalk.csr import Csr
from topicwalk.strings import Strings

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Documents:
    """A bad row keeps its place, with an empty text and its message in `errors`."""

    ids: Strings
    texts: Strings
    errors: dict[int, str] = field(default_factory=dict)
    kept: dict[str, list[Any]] = field(default_factory=dict)

    @staticmethod
    def from_texts(texts: Iterable[str], first_id: int = 1) -> Documents:
        column = Strings.from_list(texts)
        ids = map(str, range(first_id, first_id + len(column)))
        return Documents(Strings.from_list(ids), column)

    def __len__(self) -> int:
        return len(self.ids)

    def slice(self, start: int, stop: int) -> Documents:
        return Documents(
            self.ids.slice(start, stop),
            self.texts.slice(start, stop),
            {row - start: error for row, error in self.errors.items() if start <= row < stop},
            {name: values[start:stop] for name, values in self.kept.items()},
        )


@dataclass(frozen=True, eq=False)
class Mentions:
    """What the annotator found.

    `nodes` has a row for each document: its nodes in the order of the text, each with the weight
    of that mention. `spans` holds each mention's start and end in code points, or has no rows
    when nothing later needs them. `errors` are documents that the annotator could not take.
    """

    nodes: Csr
    spans: np.ndarray
    names: list[str] = field(default_factory=list)
    errors: dict[int, str] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Categorized:
    """What the extractor adds: the categories of each distinct node of the batch.

    The targets of `mentions.nodes` are positions in `nodes`, and so are the rows of `categories`.
    `names` names the negative categories. `unknown` counts the `articles` and `categories` that a
    stage was given and did not know; the vectorizer adds its own.
    """

    mentions: Mentions
    nodes: np.ndarray
    categories: Csr
    names: list[str] = field(default_factory=list)
    unknown: dict[str, int] = field(default_factory=dict)


def _encode_array(array: np.ndarray) -> tuple[str, tuple[int, ...], memoryview]:
    return array.dtype.str, array.shape, np.ascontiguousarray(array).reshape(-1).view(np.uint8).data


def _decode_array(_: type, value: tuple[str, list[int], bytes]) -> np.ndarray:
    dtype, shape, data = value
    return np.frombuffer(bytearray(data), dtype).reshape(shape)


def dumps(batch: object) -> bytes:
    return msgspec.msgpack.encode(batch, enc_hook=_encode_array)


def loads(data: bytes, kind: type[T]) -> T:
    return msgspec.msgpack.decode(data, type=kind, dec_hook=_decode_array)
