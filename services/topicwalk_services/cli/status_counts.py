"""How many rows had each status, so that failures are told even when the rows go to a file."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import msgspec


class StatusCounts(msgspec.Struct):
    counts: Counter[str] = msgspec.field(default_factory=Counter)
    first_error: str | None = None

    def add_rows(self, rows: Sequence[Any]) -> None:
        self.counts.update([row.status for row in rows])
        if self.counts["error"] and not self.first_error:
            self.first_error = next((row.error for row in rows if row.error), None)

    @property
    def all_failed(self) -> bool:
        return 0 < self.counts["error"] == self.counts.total()
