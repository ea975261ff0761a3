"""The columnar batches that travel between the stages, and their form on the wire.

A node is what a phrase stands for: an article, a word of the pack, or a keyword of the topics.
Each kind has its own ids. A negative id `n`, of an article or of a category, is one that only an
outside service knows: its name is `names[~n]`.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypeVar

import msgspec
import numpy as np

from topicwalk.csr import Csr
from topicwalk.strings import Strings

T = TypeVar("T")
Kind = Literal["articles", "words", "keywords"]
KINDS: tuple[Kind, ...] = ("articles", "words", "keywords")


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
        return Documents(_numbers(first_id, len(column)), column)

    def __len__(self) -> int:
        return len(self.ids)

    def slice(self, start: int, stop: int) -> Documents:
        return Documents(
            self.ids.slice(start, stop),
            self.texts.slice(start, stop),
            {row - start: error for row, error in self.errors.items() if start <= row < stop},
            {name: values[start:stop] for name, values in self.kept.items()},
        )


@functools.lru_cache(1)
def _numbers(first: int, count: int) -> Strings:
    return Strings.from_list(map(str, range(first, first + count)))


class Occurrences(NamedTuple):
    """The mentions of one kind of node.

    `nodes` has a row for each document, and unless all are 1, the weight of each mention. `spans`
    holds each one's start and end in code points, or has no rows when nothing later needs them.
    """

    nodes: Csr
    spans: np.ndarray

    def where(self, keep: np.ndarray) -> Occurrences:
        return Occurrences(self.nodes.where(keep), self.spans[keep])

    def without_spans(self) -> Occurrences:
        return Occurrences(self.nodes, self.spans[:0])


@dataclass(frozen=True, eq=False)
class Mentions:
    """What the annotator found. `errors` are documents that it could not take.

    `languages` has each document's place in `language_codes.CODES`.
    """

    articles: Occurrences
    words: Occurrences
    keywords: Occurrences
    languages: np.ndarray
    names: list[str] = field(default_factory=list)
    errors: dict[int, str] = field(default_factory=dict)

    def __len__(self) -> int:
        return self.words.nodes.size

    def __getitem__(self, kind: Kind) -> Occurrences:
        return getattr(self, kind)

    def kinds(self) -> tuple[Occurrences, Occurrences, Occurrences]:
        return self.articles, self.words, self.keywords

    def with_articles(self, articles: Occurrences) -> Mentions:
        return Mentions(
            articles, self.words, self.keywords, self.languages, self.names, self.errors
        )

    def changed(self, change: Callable[[Occurrences], Occurrences]) -> Mentions:
        found = change(self.articles), change(self.words), change(self.keywords)
        return Mentions(*found, self.languages, self.names, self.errors)


@dataclass(frozen=True, eq=False)
class Categorized:
    """What the extractor adds: the categories of each distinct article of the batch.

    Mentions of articles now hold positions in `articles`, and `categories` has a row for each.
    `names` names the negative categories. `unknown` counts the `articles` and `categories` that a
    stage was given and did not know.
    """

    mentions: Mentions
    articles: np.ndarray
    categories: Csr
    names: list[str] = field(default_factory=list)
    unknown: dict[str, int] = field(default_factory=dict)

    def ids(self, kind: Kind) -> np.ndarray:
        """The node of each mention."""
        targets = self.mentions[kind].nodes.targets
        return self.articles[targets] if kind == "articles" else targets


def _encode_array(array: np.ndarray) -> tuple[str, tuple[int, ...], memoryview]:
    return array.dtype.str, array.shape, np.ascontiguousarray(array).reshape(-1).view(np.uint8).data


def _decode_array(_: type, value: tuple[str, list[int], bytes]) -> np.ndarray:
    dtype, shape, data = value
    return np.frombuffer(bytearray(data), dtype).reshape(shape)


def dumps(batch: object) -> bytes:
    return msgspec.msgpack.encode(batch, enc_hook=_encode_array)


def loads(data: bytes, kind: type[T]) -> T:
    return msgspec.msgpack.decode(data, type=kind, dec_hook=_decode_array)
