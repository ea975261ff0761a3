"""What a method makes of a batch, in a form that ranking and explaining can share."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from topicwalk.batch import Categorized
from topicwalk.csr import Csr


@dataclass(frozen=True, eq=False)
class Tally:
    """`totals`, documents by columns, is the product of `items` and `credit`.

    `items` has a row for each document, of whatever the method counts, and `credit` says what each
    of those gives to each column. `mentions` holds the mention behind each item. `scores` and
    `relevances` run beside the weights of `totals`.
    """

    items: Csr
    credit: Csr
    mentions: np.ndarray
    totals: Csr
    scores: np.ndarray
    relevances: np.ndarray | None


class Scorer(Protocol):
    """One method, ready for one graph and one list of topics."""

    columns: list[str]

    def tally(self, batch: Categorized) -> Tally: ...

    def sources(
        self, batch: Categorized, mentions: np.ndarray, items: np.ndarray, columns: np.ndarray
    ) -> np.ndarray:
        """The category through which each item, of that mention, gives most to that column."""

    def path(self, category: int, column: int) -> list[int]:
        """The categories that lead from this one up to the column."""
