"""A seeded sample of bounded size, whatever the order and number of the texts.

Each text has a priority that depends only on itself and the seed, and the lowest stay. So a text
that comes twice is kept once.
"""

import hashlib
import heapq
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

MOST_CHARACTERS = 3_000  # Of a text. What follows says little more of its topic.
_RARE = 50  # So many examples of each label stay, however many the others have.


@dataclass
class Row:
    """A text without labels is one of the corpus."""

    id: str
    text: str
    labels: set[str] = field(default_factory=set)
    copies: int = 1


class Sample:
    def __init__(self, seed: int, most_rows: int, most_characters: int, numbers: bool) -> None:
        """Without `numbers`, texts that differ only in those are the same, as a robot's are."""
        self._ignored = b"" if numbers else b"0123456789"
        self._salt, self._most = str(seed).encode(), (most_rows, most_characters)
        self._rows: dict[int, Row] = {}
        self._queue: list[int] = []  # The rows that may have to leave, the first to go on top.
        self._characters, self._bar = 0, -(1 << 64)
        self.seen = 0
        self.labels: Counter[str] = Counter()

    def add(self, name: str, text: str, labels: Iterable[str] = ()) -> None:
        text, labels = text[:MOST_CHARACTERS], set(labels)
        if not text.strip():
            return
        self.seen += 1
        self.labels.update(sorted(labels))
        key = self.key_of(text)
        if row := self._rows.get(key):
            row.labels |= labels
            row.copies += 1
            return
        is_rare = any(self.labels[label] <= _RARE for label in labels)
        if key > self._bar or is_rare:
            self._rows[key] = Row(name, text, labels)
            self._characters += len(text)
            if not is_rare:
                heapq.heappush(self._queue, key)
        most_rows, most_characters = self._most
        while self._queue and (len(self._rows) > most_rows or self._characters > most_characters):
            self._bar = heapq.heappop(self._queue)
            self._characters -= len(self._rows.pop(self._bar).text)

    def key_of(self, text: str) -> int:
        words = text.lower().encode(errors="replace").translate(None, self._ignored).split()
        return -int.from_bytes(
            hashlib.blake2b(b" ".join([self._salt, *words]), digest_size=8).digest()
        )

    def rows(self) -> dict[int, Row]:
        """By their priorities, the lowest first."""
        return {key: self._rows[key] for key in sorted(self._rows, reverse=True)}
