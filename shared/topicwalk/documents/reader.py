"""The walk over inputs and the files inside them, from any place where it stopped."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass

import msgspec

from topicwalk.documents import formats
from topicwalk.documents.archives import File, unpack
from topicwalk.documents.columns import Fields, choose_fields
from topicwalk.documents.inputs import Inputs, Source, list_sources
from topicwalk.documents.options import ReadOptions
from topicwalk.documents.records import Position, Records, Request, failed_file
from topicwalk.errors import InputError
from topicwalk.files.limits import Expansion
from topicwalk.files.streams import Metered, buffered

Note = Callable[[str], None]


class Anchor(msgspec.Struct, frozen=True):
    """A place where reading can start, with what was learnt from the part before it."""

    source: int = 0
    file: int = 0
    position: Position = Position()
    fields: Fields | None = None
    earlier_bytes: int = 0


@dataclass(frozen=True)
class Piece:
    """Records, and where they came from. `fields` is None when no documents are wanted."""

    records: Records
    file: str
    alone: bool
    fields: Fields | None
    anchor: Anchor | None
    bytes_read: int


def read_records(
    inputs: Inputs, options: ReadOptions | None = None, *, note: Note | None = None
) -> Iterator[Records]:
    """The rows of the inputs with all their columns, a megabyte or so at a time."""
    walk = Walk(list_sources(inputs), options or ReadOptions(), note, documents=False)
    return (piece.records for piece in walk.pieces(Anchor()))


class Walk:
    """An unreadable file raises `InputError` if it is the only one, and else is one error row."""

    def __init__(
        self,
        sources: list[Source],
        options: ReadOptions,
        note: Note | None,
        documents: bool,
        alone: bool = True,
    ) -> None:
        """`alone` is false where these sources are only some of the input."""
        self._alone = alone and len(sources) == 1
        self._sources = sources
        self._options = options
        self._note = note or (lambda message: None)
        self._documents = documents
        self._earlier_bytes = 0

    def pieces(self, start: Anchor) -> Generator[Piece, None, None]:
        self._earlier_bytes = start.earlier_bytes
        for index in range(start.source, len(self._sources)):
            source = self._sources[index]
            here = start if index == start.source else Anchor(index)
            try:
                yield from self._read_source(source, here)
            except InputError as error:
                if self._alone:
                    raise InputError(f"{source.name}: {error}") from error
                yield failure(source.name, error, self._options, self._earlier_bytes)

    def _read_source(self, source: Source, start: Anchor) -> Iterator[Piece]:
        with closing(source.open()) as opened:
            meter = Metered(opened)
            expansion = Expansion(source.name, lambda: meter.total)
            web_page = getattr(opened, "media_type", "") == "text/html"
            whole = File(source.name, buffered(meter), self._alone, web_page=web_page)
            try:
                with closing(unpack(whole, expansion)) as files:
                    for index, file in enumerate(files):
                        if index >= start.file:
                            here = start if index == start.file else Anchor(start.source, index)
                            yield from self._try_file(file, here, meter, expansion)
            except InputError:
                if meter.failure:
                    raise meter.failure from None
                raise
            finally:
                self._earlier_bytes += meter.position

    def _try_file(
        self, file: File, start: Anchor, meter: Metered, expansion: Expansion
    ) -> Iterator[Piece]:
        try:
            yield from self.read_file(file, start, meter, expansion)
        except InputError as error:
            if file.alone or meter.failure:
                raise
            yield failure(file.name, error, self._options, self._earlier_bytes + meter.position)

    def read_file(
        self, file: File, start: Anchor, meter: Metered, expansion: Expansion
    ) -> Iterator[Piece]:
        if isinstance(file.stream, InputError):
            raise file.stream
        fields = start.fields

        def note(message: str) -> None:
            self._note(f"{file.name}: {message}")

        def select(sample: Records) -> Sequence[str]:
            nonlocal fields
            if fields is None and self._documents and sample.columns:
                fields = choose_fields(sample, self._options, note)
            return fields.names() if fields else sample.columns

        request = Request(
            file.name, file.stream, self._options, start.position, expansion, note, select
        )
        for records in formats.read(request, file.format, file.web_page):
            select(records)
            anchor = None
            if records.start is not None:
                anchor = Anchor(
                    start.source, start.file, records.start, fields, self._earlier_bytes
                )
            bytes_read = self._earlier_bytes + meter.position
            yield Piece(records, file.name, file.alone, fields, anchor, bytes_read)


def failure(name: str, error: InputError, options: ReadOptions, read: int = 0) -> Piece:
    """The row that stands for a file, or the rest of one, among several."""
    records = failed_file(name, str(error))
    return Piece(records, name, False, choose_fields(records, options, lambda _: None), None, read)
