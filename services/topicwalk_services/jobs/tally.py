"""Sums over rows. Workers make one for each chunk, so the gateway never reads a row for them."""

from __future__ import annotations

from collections import Counter

import msgspec

from topicwalk.report.totals import Totals, add_totals


class Tally(msgspec.Struct, frozen=True):
    statuses: dict[str, int] = {}
    unknown: dict[str, int] = {}
    topics: Totals = {}
    languages: dict[str, int] = {}

    @property
    def done(self) -> int:
        return sum(self.statuses.values())

    def __add__(self, later: Tally) -> Tally:
        return Tally(
            dict(Counter(self.statuses) + Counter(later.statuses)),
            dict(Counter(self.unknown) + Counter(later.unknown)),
            add_totals(self.topics, later.topics),
            dict(Counter(self.languages) + Counter(later.languages)),
        )
