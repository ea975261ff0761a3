"""The coordinator's view of a job's input: what to have split next, and the order of the chunks.

Sections and parts are split in any order. A cursor passes them in the order of the input, and so
gives their chunks and rows their numbers. Like the window, this does no input or output.
"""

import bisect
from collections.abc import Callable, Iterator
from itertools import accumulate

from msgspec.structs import replace

from topicwalk.documents.numbering import Cursor
from topicwalk.documents.splitting import Section
from topicwalk_services.jobs.messages import Event, Origin, Task
from topicwalk_services.jobs.records import Address, Progress, Split
from topicwalk_services.jobs.splitting import Splitting

MAX_NOTES = 20
_LEAD = 32  # Splits that may wait for the cursor, for each one that may be in flight.


class Reading:
    def __init__(self, sections: list[Section], saved: Progress, is_long: bool = False) -> None:
        """`is_long` is for an input that is one large section without parts."""
        self.state = Split(notes=saved.split.notes)
        self.flying: dict[str, Splitting] = {}
        self._sections, self._is_long = sections, is_long
        self._earlier_bytes = list(accumulate((section.size for section in sections), initial=0))
        self._cursor = saved.cursor
        self._splits: dict[Address, Splitting] = {}  # Those that the cursor has not passed.
        self._idle: set[Address] = set()  # Of those, the unfinished ones that are not in flight.
        self._next_section = saved.cursor.section
        self._next_parts: dict[int, int] = {}  # By section.
        self._origins: list[Origin] = []
        self._advance()

    @property
    def problem(self) -> str | None:
        splits = *self.flying.values(), *map(self._splits.__getitem__, sorted(self._idle))
        return next((split.problem for split in splits if split.problem), None)

    def long_sizes(self) -> list[int]:
        """Of the sections that have a process of their own. Any thread may ask."""
        splits = list(self.flying.values())
        return [self._sections[split.address.section].size for split in splits if split.long]

    def origin(self, chunk: int) -> Origin:
        found = bisect.bisect_right(self._origins, chunk, key=lambda origin: origin.cursor.batches)
        return self._origins[found - 1]

    def checkpoint(self, chunks: int) -> Cursor:
        """Where to go on from when that many chunks have their rows. It forgets those."""
        if not self._origins:
            return self._cursor
        del self._origins[: self._origins.index(self.origin(chunks))]
        return self._origins[0].cursor

    def next_split(
        self, size: int, wants_more: bool, may_be_long: Callable[[int], bool], now: float
    ) -> Splitting | None:
        """`size` bounds the short splits in flight. The caller is to `start` the one it gets."""
        if self.state.finished:
            return None
        has_room = sum(not split.long for split in self.flying.values()) < size
        for address in sorted(self._idle):
            split = self._splits[address]
            may = may_be_long(self._sections[address.section].size) if split.long else has_room
            if may and split.is_due(now):
                return split
        if not (has_room and wants_more):
            return None
        for address in self._new_addresses():
            # The cursor waits for these, so they go even when far too many wait for the cursor.
            is_urgent = address < Address(self._cursor.section, self._cursor.part + size)
            if not is_urgent and len(self._splits) >= _LEAD * size:
                return None
            self._add(address)
            return self.next_split(size, wants_more, may_be_long, now)
        return None

    def _new_addresses(self) -> Iterator[Address]:
        for section, part in self._next_parts.items():
            if part < self._splits[Address(section)].state.parts:
                yield Address(section, part)
        if self._next_section < len(self._sections):
            yield Address(self._next_section)

    def _add(self, address: Address) -> None:
        self._splits[address] = Splitting(address, self._is_long)
        self._idle.add(address)
        if address.part >= 0:
            self._next_parts[address.section] += 1
            return
        self._next_section += 1
        if self._sections[address.section].has_parts:
            is_resumed = address.section == self._cursor.section
            self._next_parts[address.section] = self._cursor.part if is_resumed else 0

    def start(self, split: Splitting, ticket: str, job: str) -> Task:
        self._idle.remove(split.address)
        self.flying[ticket] = split
        return split.start(ticket, job)

    def apply(self, event: Event, now: float) -> None:
        split = self.flying.pop(event.ticket) if event.is_outcome else self.flying[event.ticket]
        split.apply(event, now)
        if event.is_outcome and not split.state.finished and split.address in self._splits:
            self._idle.add(split.address)
        self._advance()

    def _advance(self) -> None:
        while not self.state.finished and self._step():
            pass

    def _step(self) -> bool:
        """Take in what is known at the cursor, and say whether it has moved."""
        cursor = self._cursor
        if cursor.section == len(self._sections):
            self._report(Split(), finished=True)
            return False
        if (whole := self._splits.get(Address(cursor.section))) is None:
            return False
        self._note(whole.state)
        if not self._sections[cursor.section].has_parts:
            if not self._take(whole):
                return False
        elif whole.state.has_ranges and cursor.earlier.ends_file:
            pass  # Its other parts are void.
        elif cursor.part < whole.state.parts:
            part = self._splits.get(Address(cursor.section, cursor.part))
            return part is not None and part.state.finished and self._take(part)
        elif whole.state.error:
            self._report(Split(), finished=True, error=self._message(whole.state))
            return False
        elif not whole.state.finished:
            return False
        self._leave_section()
        return True

    def _take(self, split: Splitting) -> bool:
        """Number its chunks. True if that is all of them, and the cursor has passed it."""
        cursor, state = self._cursor, split.state
        if not cursor.is_void(state.extent):
            self._note(state)
            if state.chunks and (not self._origins or self._origins[-1].address != split.address):
                self._origins.append(Origin(split.address, cursor, state.extent))
            self._report(state, finished=bool(state.error), error=self._message(state))
            if state.error or not state.finished:
                return False
        self._cursor = cursor.after(state.extent, state.chunks, state.documents)
        del self._splits[split.address]
        return True

    def _leave_section(self) -> None:
        section = self._cursor.section
        if self._sections[section].has_parts:
            for part in -1, *range(self._cursor.part, self._next_parts.pop(section, 0)):
                self._splits.pop(Address(section, part), None)
                self._idle.discard(Address(section, part))
        self._cursor = self._cursor.next_section()

    def _message(self, state: Split) -> str | None:
        return state.error and self._cursor.message(state.error, state.extent)

    def _note(self, state: Split) -> None:
        if new := [note for note in state.notes if note not in self.state.notes]:
            self.state = replace(self.state, notes=[*self.state.notes, *new][:MAX_NOTES])

    def _report(self, front: Split, finished: bool, error: str | None = None) -> None:
        """`front` is what has been read at the cursor."""
        cursor, within = self._cursor, front.bytes_read
        if (whole := self._splits.get(Address(cursor.section))) and whole.state.parts:
            within = whole.state.bytes_read * (cursor.part + 1) // whole.state.parts
        self.state = replace(
            self.state,
            chunks=cursor.batches + front.chunks,
            documents=cursor.documents + front.documents,
            bytes_read=self._earlier_bytes[cursor.section] + within,
            finished=finished,
            error=error,
        )
