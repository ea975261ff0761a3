"""The protocol of a source of evidence, and the credit of those that keep a sparse table."""

from typing import NamedTuple, Protocol

import numpy as np

from topicwalk.batch import Categorized, Kind
from topicwalk.csr import Csr
from topicwalk.jit import inner, kernel, leaf
from topicwalk.vectorize.weighed import Weighed


class Credit(Protocol):
    """What the mentions of one batch give the topics, by one source."""

    def add(self, first: int, totals: np.ndarray) -> None:
        """Add to the rows of `totals`, which are the documents from `first` on.

        It has a column for each topic, and a last one for the size of the text.
        """

    def itemized(self, cells: Csr) -> Csr:
        """For each topic in `cells`, documents by topics: the mentions that give, and how much."""

    def notable(self, items: Csr, cells: Csr) -> Csr:
        """Those of the items that are worth showing. They are all above zero."""


class Source(Protocol):
    """It reads one kind of mention. Sources of one `channel` add to the same totals."""

    kind: Kind
    channel: int

    def credit(self, weighed: Weighed) -> Credit: ...

    def reasons(self, batch: Categorized, mentions: np.ndarray, topics: np.ndarray) -> np.ndarray:
        """A `Reason` for each pair of a mention's position and a topic that it gives to."""


@leaf
def _add_rows(
    mentions: tuple[np.ndarray, np.ndarray, np.ndarray],
    table: tuple[np.ndarray, np.ndarray, np.ndarray],
    first: int,
    totals: np.ndarray,
) -> None:
    offsets, rows, weights = mentions
    starts, columns, values = table
    for text in range(len(totals)):
        sums = totals[text]
        # Unsigned indices spare Numba its test for negative ones.
        for at in range(np.uint64(offsets[first + text]), np.uint64(offsets[first + text + 1])):
            row, weight = np.uint32(rows[at]), weights[at]
            for item in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
                sums[np.uint32(columns[item])] += weight * values[item]


@inner
def room_for_items(mentions: np.ndarray, cells: np.ndarray) -> int:
    """From the offsets of both. With `np.diff`, this would take seconds to compile."""
    room = 0
    for text in range(len(cells) - 1):
        room += (mentions[text + 1] - mentions[text]) * (cells[text + 1] - cells[text])
    return room


@kernel
def _itemized(mentions: Csr, table: Csr, cells: Csr) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    offsets = np.zeros(len(cells.targets) + 1, np.int64)
    room = room_for_items(mentions.offsets, cells.offsets)
    givers, amounts = np.empty(room, np.int32), np.empty(room, table.weights.dtype)
    end = 0
    for text in range(len(cells.offsets) - 1):
        for cell in range(cells.offsets[text], cells.offsets[text + 1]):
            for at in range(mentions.offsets[text], mentions.offsets[text + 1]):
                row, given = mentions.targets[at], np.float32(0)
                for item in range(np.uint64(table.offsets[row]), np.uint64(table.offsets[row + 1])):
                    given += table.weights[item] * (table.targets[item] == cells.targets[cell])
                if given > 0:
                    givers[end], amounts[end] = at, given * mentions.weights[at]
                    end += 1
            offsets[cell + 1] = end
    return offsets, givers[:end], amounts[:end]


class TableCredit(NamedTuple):
    """The targets of `mentions` are rows of `table`, which says what one mention gives."""

    mentions: Csr
    table: Csr

    def add(self, first: int, totals: np.ndarray) -> None:
        _add_rows(tuple(self.mentions), tuple(self.table), first, totals)

    def itemized(self, cells: Csr) -> Csr:
        return Csr(*_itemized(self.mentions, self.table, Csr(*cells[:2])))

    def notable(self, items: Csr, cells: Csr) -> Csr:
        return items
