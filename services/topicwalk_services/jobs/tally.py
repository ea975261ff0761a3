"""Sums over rows. Workers make one for each chunk, so the gateway never reads a row for them."""

from __future__ import annotations

import zlib
from collections import Counter
from collections.abc import Sequence

import msgspec
import numpy as np

from topicwalk.report.totals import Totals, add_totals
from topicwalk.results import PATH_SEPARATOR, Result, Topic
from topicwalk.strings import Strings

_SAMPLE_ROWS, _SAMPLE_CHARACTERS = 24, 400


class SampledRow(msgspec.Struct, frozen=True, order=True, array_like=True):
    """`topic` is the path of its first topic, or empty. The rows of the lowest `rank` are kept."""

    rank: int
    id: str
    text: str
    topic: str
    score: float


def sample_of(results: Sequence[Result], texts: Strings) -> list[SampledRow]:
    """Chosen by their ids, so that two jobs on one file show the same rows."""
    checksums = np.array([zlib.crc32(result.id.encode()) for result in results], np.uint64)
    ranks = checksums * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(32)
    rows = np.flatnonzero(texts.lengths())
    sample = []
    for row in rows[np.argsort(ranks[rows], kind="stable")[:_SAMPLE_ROWS]].tolist():
        first = next(iter(results[row].topics), Topic("", 0.0))
        path = PATH_SEPARATOR.join((*(first.parents or ()), first.name))
        text = texts[row][:_SAMPLE_CHARACTERS]
        sample.append(SampledRow(int(ranks[row]), results[row].id, text, path, first.score))
    return sample


class Tally(msgspec.Struct, frozen=True):
    statuses: dict[str, int] = {}
    unknown: dict[str, int] = {}
    topics: Totals = {}
    languages: dict[str, int] = {}
    sample: list[SampledRow] = []

    @property
    def done(self) -> int:
        return sum(self.statuses.values())

    def __add__(self, later: Tally) -> Tally:
        return Tally(
            dict(Counter(self.statuses) + Counter(later.statuses)),
            dict(Counter(self.unknown) + Counter(later.unknown)),
            add_totals(self.topics, later.topics),
            dict(Counter(self.languages) + Counter(later.languages)),
            sorted(self.sample + later.sample)[:_SAMPLE_ROWS],
        )
