"""`read_batches` on several threads, which gain where reading unpacks or runs in kernels."""

import os
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Executor, Future
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any

from topicwalk.batch import Documents
from topicwalk.documents.batches import Checkpoint, read_batches
from topicwalk.documents.cutting import cut_source
from topicwalk.documents.inputs import Source
from topicwalk.documents.numbering import Cursor, Extent
from topicwalk.documents.options import ReadOptions
from topicwalk.documents.parts import in_batches, read_part
from topicwalk.documents.reader import Anchor, Note
from topicwalk.documents.splitting import PART_BYTES, find_ranges, read_whole, sections_of
from topicwalk.errors import InputError, LimitError

_BYTES_AHEAD = 64 << 20  # Of one part's texts. A part that has more is finished in its turn.


class PartCheckpoint(Checkpoint, frozen=True):
    """One thread can go on from the `anchor`, and several from the `cursor`."""

    cursor: Cursor | None = None


@dataclass
class _Reading:
    """A part, or a section without any. `ahead` holds its first batches, and then any fault."""

    section: int
    bytes_read: int
    extent: Extent = field(default_factory=Extent)
    notes: list[str] = field(default_factory=list)
    batches: Iterator[Documents] = field(default_factory=lambda: iter(()))
    ahead: list[Documents] = field(default_factory=list)
    fault: Exception | None = None

    def read_ahead(self) -> "_Reading":
        size = 0
        try:
            while size < _BYTES_AHEAD and (batch := next(self.batches, None)) is not None:
                self.ahead.append(batch)
                size += len(batch.texts.data) + 100 * len(batch)
        except (InputError, LimitError) as fault:
            self.fault = fault
        return self

    def __iter__(self) -> Iterator[Documents]:
        yield from chain(self.ahead, self.batches)
        if self.fault:
            raise self.fault


@dataclass
class ParallelReader:
    sources: list[Source]
    options: ReadOptions
    note: Note
    max_bytes: int
    max_documents: int
    part_bytes: int = PART_BYTES

    def __post_init__(self) -> None:
        self._sections = sections_of(list(map(_size, self.sources)), self.part_bytes)

    def batches(
        self, pool: Executor, threads: int, start: PartCheckpoint | None = None
    ) -> Iterator[tuple[Documents, Checkpoint]]:
        start = start or PartCheckpoint(cursor=Cursor())
        if start.cursor is None:  # One thread began it.
            sizes: dict[str, Any] = {
                "max_bytes": self.max_bytes,
                "max_documents": self.max_documents,
            }
            yield from read_batches(
                self.sources, self.options, start=start, note=self.note, **sizes
            )
            return
        cursor, before_section = start.cursor, start.documents - start.skip
        for reading in _in_order(pool, threads, self._readings(cursor)):
            while cursor.section < reading.section:
                cursor, before_section = cursor.next_section(), cursor.documents
            anchor, count = Anchor(self._sections[reading.section].first), 0
            try:
                for batch in () if cursor.is_void(reading.extent) else reading:
                    batch, count = cursor.numbered(batch, count, reading.extent), count + len(batch)
                    if (new := (total := cursor.documents + count) - start.documents) > 0:
                        self._pass_on(reading.notes)
                        after = total, reading.bytes_read, anchor, total - before_section, cursor
                        first = max(len(batch) - new, 0)
                        yield batch.slice(first, len(batch)), PartCheckpoint(*after)
            except InputError as error:
                raise InputError(cursor.message(str(error), reading.extent)) from error
            self._pass_on(reading.notes)
            cursor = cursor.after(reading.extent, 0, count)

    def _pass_on(self, notes: list[str]) -> None:
        while notes:
            self.note(notes.pop(0))

    def _readings(self, start: Cursor) -> Iterator[_Reading]:
        alone, options = len(self.sources) == 1, self.options
        sizes = self.max_bytes, self.max_documents
        earlier = sum(section.size for section in self._sections[: start.section])
        for index, section in islice(enumerate(self._sections), start.section, None):
            if section.has_parts:
                first = start.part if index == start.section else 0
                yield from self._parts(index, first, earlier)
            else:
                reading = _Reading(index, earlier + section.size)
                sources, note = self.sources[section.first : section.stop], reading.notes.append
                whole = read_whole(sources, alone, options, Checkpoint(), note, *sizes)
                reading.batches = (batch for batch, _ in whole)
                yield reading
            earlier += section.size

    def _parts(self, index: int, first: int, earlier: int) -> Iterator[_Reading]:
        section, options = self._sections[index], self.options
        source, size = self.sources[section.first], section.size
        how = len(self.sources) == 1, options, self.part_bytes, self.note
        if size and (ranges := find_ranges(source, size, *how)):
            parts = ((ranges, size * (n + 1) // len(ranges)) for n in range(len(ranges)))
        else:
            parts = cut_source(source, *how)  # type: ignore[assignment]
        try:
            for number, (part, bytes_read) in islice(enumerate(parts), first, None):
                reading = _Reading(index, earlier + bytes_read)
                runs = read_part(
                    part, number, source, options, reading.extent, reading.notes.append
                )
                reading.batches = in_batches(runs, self.max_bytes, self.max_documents)
                yield reading
        except (InputError, LimitError) as fault:  # It has to wait for the rows before it.
            yield _Reading(index, earlier + size, fault=fault)


def _in_order(pool: Executor, threads: int, readings: Iterator[_Reading]) -> Iterator[_Reading]:
    waiting: deque[Future[_Reading]] = deque()
    for reading in readings:
        waiting.append(pool.submit(reading.read_ahead))
        while waiting and (len(waiting) > threads + 1 or waiting[0].done()):
            yield waiting.popleft().result()
    while waiting:
        yield waiting.popleft().result()


def _size(source: Source) -> int | None:
    """None for a pipe or a download."""
    return os.path.getsize(source.path) if source.path and source.path.is_file() else None
