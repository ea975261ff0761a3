"""One job's objects in the store, under jobs/OWNER/ID/. docs/jobs.md lists them.

An object's name depends only on the job and the chunk, so doing any work twice is harmless.
"""

import bisect
import struct
import time
from collections.abc import Iterator
from typing import TypeVar

import msgspec
from msgspec.structs import replace

from topicwalk import batch
from topicwalk.batch import Documents
from topicwalk.documents.parts import Part
from topicwalk.errors import ChoiceError, ServiceError, TopicwalkError
from topicwalk_services.jobs.messages import Origin, Piece
from topicwalk_services.jobs.records import (
    FORMAT_VERSION,
    Address,
    Choice,
    Ending,
    Inputs,
    Progress,
    Record,
    Split,
    State,
)
from topicwalk_services.jobs.store import Store
from topicwalk_services.jobs.tally import Tally

T = TypeVar("T")

# A chunk starts with its first row's number and its count of rows. Results add the size of their
# tally, which comes next, before the JSON lines.
_CHUNK_HEAD = struct.Struct("<QQ")
_RESULT_HEAD = struct.Struct("<QQQ")
_MOST_CHOICES = 200


class JobGoneError(TopicwalkError):
    """The job was deleted, or never existed."""


class DamagedJobError(TopicwalkError):
    """The store does not hold what the job needs."""


class _Versioned(msgspec.Struct):
    version: int


class Job:
    def __init__(self, store: Store, path: str) -> None:
        """`path` is OWNER/ID."""
        self.store = store
        self.path = path
        self.owner, _, self.id = path.rpartition("/")

    def key(self, name: str) -> str:
        return f"jobs/{self.path}/{name}"

    def load(self, name: str, kind: type[T]) -> T | None:
        data = self.store.get(self.key(name))
        return None if data is None else msgspec.json.decode(data, type=kind)

    def write(self, name: str, *parts: bytes, once: bool = True) -> bool:
        """A deletion removes the record first, so a late writer sees it and cleans up."""
        written = self.store.put(self.key(name), *parts, once=once)
        if not self.exists():
            self.wipe()
            raise JobGoneError(f"job {self.id} was deleted")
        return written

    def create(self, record: Record, inputs: Inputs | None) -> None:
        if inputs is not None:
            self.store.put(self.key("inputs.json"), msgspec.json.encode(inputs))
        self.store.put(self.key("job.json"), msgspec.json.encode(record))

    def claim(self, content_ids: list[str]) -> None:
        """Name the assets that the job will need, before it has a record."""
        self.store.put(self.key("claims.json"), msgspec.json.encode(content_ids))

    def claims(self) -> list[str]:
        try:
            return self.load("claims.json", list[str]) or [*self.record().plan.assets.values()]
        except JobGoneError:
            return []

    def exists(self) -> bool:
        return self.store.stat(self.key("job.json")) is not None

    def record(self) -> Record:
        data = self.store.get(self.key("job.json"))
        if data is None:
            raise JobGoneError(f"there is no job {self.id}")
        version = msgspec.json.decode(data, type=_Versioned).version
        if version > FORMAT_VERSION:
            raise ServiceError(
                f"job {self.id} has format {version}, and this topicwalk reads up to "
                f"{FORMAT_VERSION}: run the same version everywhere"
            )
        return msgspec.json.decode(data, type=Record)

    def inputs(self) -> Inputs | None:
        return self.load("inputs.json", Inputs)

    def split(self, address: Address) -> Split:
        return self.load(_split_name(address), Split) or Split()

    def save_split(self, address: Address, split: Split) -> None:
        self.write(_split_name(address), msgspec.json.encode(split), once=False)

    def splitter(self, address: Address) -> str | None:
        """The ticket of the latest split. An earlier one that is still alive gives way to it."""
        return self.load(f"splits/{address.name}.ticket", str)

    def save_splitter(self, address: Address, ticket: str) -> None:
        self.write(f"splits/{address.name}.ticket", msgspec.json.encode(ticket), once=False)

    def save_part(self, address: Address, part: Part) -> None:
        """What stands for all the parts of a section goes under the section's address."""
        self.write(f"parts/{address.name}", batch.dumps(part), once=False)

    def part(self, address: Address) -> Part | None:
        for name in address.name, Address(address.section).name:
            if (data := self.store.get(self.key(f"parts/{name}"))) is not None:
                return batch.loads(data, Part)  # type: ignore[arg-type]
        return None

    def remove_part(self, address: Address) -> None:
        self.store.remove(self.key(f"parts/{address.name}"))

    def progress(self) -> Progress:
        return self.load("progress.json", Progress) or Progress()

    def save_progress(self, progress: Progress) -> None:
        self.write("progress.json", msgspec.json.encode(progress), once=False)

    def choice(self) -> Choice | None:
        return self.load("choice.json", Choice)

    def save_choice(self, error: BaseException | None) -> None:
        """If the error, or a cause of it, has one."""
        while error and not isinstance(error, ChoiceError):
            error = error.__cause__
        if isinstance(error, ChoiceError):
            choice = Choice(error.option, error.choices[:_MOST_CHOICES])
            self.write("choice.json", msgspec.json.encode(choice))

    def ending(self) -> Ending | None:
        return self.load("end.json", Ending)

    def end(self, state: State, progress: Progress, error: str | None = None) -> bool:
        """A gateway that cancels may not know of the latest rows, so they are looked for."""
        while state != "failed" and (further := self.advanced(progress)):
            progress = further
        ending = Ending(state, progress, time.time(), error)
        return self.write("end.json", msgspec.json.encode(ending))

    def advanced(self, progress: Progress) -> Progress | None:
        """`progress` with the next chunk added, if that has its rows."""
        key = self._result_key(Piece(progress.chunks))
        head = self.store.get(key, (0, _RESULT_HEAD.size))
        if head is None:
            return None
        first, _, size = _RESULT_HEAD.unpack(head)
        if first != progress.tally.done:
            raise DamagedJobError(f"chunk {progress.chunks} does not follow the one before it")
        data = self.need(key, (_RESULT_HEAD.size, _RESULT_HEAD.size + size))
        tally = progress.tally + msgspec.json.decode(data, type=Tally)
        return replace(progress, chunks=progress.chunks + 1, tally=tally)

    def save_chunk(self, address: Address, number: int, first: int, documents: Documents) -> None:
        """`number` and `first` count the chunks and rows before it at that address."""
        head = _CHUNK_HEAD.pack(first, len(documents))
        self.write(_chunk_name(address, number), head, batch.dumps(documents), once=False)

    def _chunk_key(self, origin: Origin, chunk: int) -> str:
        return self.key(_chunk_name(origin.address, chunk - origin.cursor.batches))

    def chunk(self, origin: Origin, chunk: int) -> tuple[int, Documents] | None:
        """What `save_chunk` was given. None once the chunk's rows are stored."""
        data = self.store.get(self._chunk_key(origin, chunk))
        if data is None:
            return None
        body = memoryview(data)[_CHUNK_HEAD.size :]
        return _CHUNK_HEAD.unpack_from(data)[0], batch.loads(body, Documents)  # type: ignore[arg-type]

    def chunk_size(self, origin: Origin, chunk: int) -> int | None:
        head = self.store.get(self._chunk_key(origin, chunk), (0, _CHUNK_HEAD.size))
        return None if head is None else _CHUNK_HEAD.unpack(head)[1]

    def ids(self, chunk: int) -> list[str]:
        """In a job of one section, whether or not the chunk has its rows."""
        if found := self.chunk(Origin(), chunk):
            return found[1].ids.to_list()
        return [msgspec.json.decode(row)["id"] for row in self._rows(Piece(chunk))[3].splitlines()]

    def _result_key(self, piece: Piece) -> str:
        return self.key(_result_name(piece))

    def has_rows(self, chunk: int) -> bool:
        return self.store.stat(self._result_key(Piece(chunk))) is not None

    def save_rows(
        self, origin: Origin, piece: Piece, first: int, tally: Tally, lines: bytes
    ) -> None:
        sums = msgspec.json.encode(tally)
        head = _RESULT_HEAD.pack(first, tally.done, len(sums))
        self.write(_result_name(piece), head, sums, lines)
        if not piece.stop:
            self.store.remove(self._chunk_key(origin, piece.chunk))

    def _rows(self, piece: Piece) -> tuple[int, int, bytes, bytes]:
        data = self.need(self._result_key(piece))
        first, count, size = _RESULT_HEAD.unpack_from(data)
        start = _RESULT_HEAD.size + size
        return first, count, data[_RESULT_HEAD.size : start], data[start:]

    def join(self, origin: Origin, pieces: list[Piece]) -> None:
        """Make a chunk's rows from those of its pieces."""
        if not self.has_rows(pieces[0].chunk):
            firsts, _, sums, lines = zip(*map(self._rows, sorted(pieces)), strict=True)
            tally = sum((msgspec.json.decode(data, type=Tally) for data in sums), Tally())
            self.save_rows(origin, Piece(pieces[0].chunk), firsts[0], tally, b"".join(lines))

    def lines(self, chunks: int, start: int, stop: int) -> Iterator[bytes]:
        """Rows `start` to `stop` of the first `chunks` chunks, as blocks of JSON lines."""

        def first_row(chunk: int) -> int:
            head = self.need(self._result_key(Piece(chunk)), (0, _RESULT_HEAD.size))
            return _RESULT_HEAD.unpack(head)[0]

        chunk = bisect.bisect_right(range(chunks), start, key=first_row) - 1 if start else 0
        while start < stop:
            first, count, _, lines = self._rows(Piece(chunk))
            if start > first or stop < first + count:
                lines = b"".join(lines.splitlines(keepends=True)[start - first : stop - first])
            yield lines
            chunk, start = chunk + 1, first + count

    def need(self, key: str, span: tuple[int, int] | None = None) -> bytes:
        data = self.store.get(key, span)
        if data is None:
            self.record()
            raise DamagedJobError(f"the store has lost {key}: submit the job again")
        return data

    def tidy(self) -> None:
        """Remove what an ended job no longer needs."""
        for folder in ("input", "splits", "parts", "chunks", "pieces", "learning"):
            self.store.remove_all(self.key(folder))

    def wipe(self) -> None:
        self.store.remove(self.key("job.json"))
        self.store.remove_all(f"jobs/{self.path}")


def _split_name(address: Address) -> str:
    """The first section has the names that format 1 gave its only one."""
    return "split.json" if address == Address() else f"splits/{address.name}.json"


def _chunk_name(address: Address, number: int) -> str:
    return f"chunks/{number}" if address == Address() else f"chunks/{address.name}.{number}"


def _result_name(piece: Piece) -> str:
    if piece.stop:
        return f"pieces/{piece.chunk}-{piece.start}-{piece.stop}"
    return f"results/{piece.chunk}"
