"""Parts from what cannot be entered in the middle: gzip, archives, pipes and CSV.

This is the step that no second process can help with, so it only unpacks and finds where records
end. It reads the records themselves only where nothing else tells.
"""

import io
from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import Any

import numpy as np

from topicwalk.documents.archives import File
from topicwalk.documents.batches import BATCH_DOCUMENTS, texts_of
from topicwalk.documents.dialect import find_dialect
from topicwalk.documents.inputs import Source
from topicwalk.documents.layouts import DELIMITERS, Layout, Sample, find_layout, read_run
from topicwalk.documents.numbering import Extent
from topicwalk.documents.options import ReadOptions
from topicwalk.documents.parts import NO_FILE, Members, Parsed, Part, Run, in_batches, unnumbered
from topicwalk.documents.reader import Anchor, Note, Piece, Walk
from topicwalk.documents.splitting import UNPACKED
from topicwalk.errors import InputError
from topicwalk.files import limits
from topicwalk.files.encoding import text_stream
from topicwalk.files.limits import Expansion
from topicwalk.files.ranges import Asides
from topicwalk.files.streams import BLOCK_BYTES, Metered, Stream

_MEMBERS_IN_A_PART = 1024

LastEnd = Callable[[bytes, bool], int]
"""Where the last whole record ends, or 0, in data that starts with a record or with the file."""


def cut_source(
    source: Source, alone: bool, options: ReadOptions, part_bytes: int, note: Note
) -> Iterator[tuple[Part, int]]:
    """Each part, with how many of the source's bytes have been read."""
    cutter = _Cutter(source, alone, options, part_bytes, note)
    members: list[tuple[str, bytes]] = []
    size = 0
    for item in cutter.items():
        if isinstance(item, tuple):
            members.append(item)
            size += len(item[1])
        is_full = size >= part_bytes or len(members) == _MEMBERS_IN_A_PART
        if members and (is_full or not isinstance(item, tuple)):
            yield Members(members), cutter.bytes_read
            members, size = [], 0
        if isinstance(item, InputError):
            raise item
        if isinstance(item, Run | Parsed):
            yield item, cutter.bytes_read


class _Cutter(Walk):
    """The usual walk, with its rules for faults, but with another way to read a file."""

    def __init__(
        self, source: Source, alone: bool, options: ReadOptions, part_bytes: int, note: Note
    ) -> None:
        super().__init__([source], options, note, documents=True, alone=alone)
        self._part_bytes, self._step = part_bytes, UNPACKED * part_bytes
        self._file, self._name, self._meter = NO_FILE, "", Metered(io.BytesIO())

    @property
    def bytes_read(self) -> int:
        return self._meter.position

    def items(self) -> Iterator[Run | Parsed | tuple[str, bytes] | InputError | None]:
        """Parts and small files, and last a fault or None."""
        try:
            for item in self.pieces(Anchor()):
                if isinstance(item, Piece):  # The row for a fault.
                    extent = Extent(self._file if item.file == self._name else NO_FILE)
                    yield Parsed(extent, texts_of(item, self._options, None))
                else:
                    yield item
        except InputError as error:
            yield error
        yield None

    def read_file(
        self, file: File, start: Anchor, meter: Metered, expansion: Expansion
    ) -> Iterator[Any]:
        self._file, self._name, self._meter = start.file, file.name, meter
        if isinstance(file.stream, InputError):
            raise file.stream
        sample, options, layout = Sample(file.stream), self._options, None
        if not (file.alone or file.web_page) and (data := sample.whole(self._part_bytes)):
            yield file.name, data
            return
        if not (file.format or file.web_page):
            layout = find_layout(file.name, file.alone, sample, options, self._note)
        stream = sample.last_reading()
        if layout and (last_end := _finder(layout, options)):
            yield from self._runs(layout, text_stream(stream, options.encoding), last_end)
        else:
            pieces = super().read_file(file._replace(stream=stream), start, meter, expansion)
            yield from self._parsed(pieces, Extent(self._file))

    def _runs(self, layout: Layout, stream: Stream, last_end: LastEnd) -> Iterator[Run | Parsed]:
        blocks = iter(lambda: stream.read(min(BLOCK_BYTES, self._step)), b"")
        held, is_first = b"", True
        while len(held) <= limits.MAX_DOCUMENT_BYTES:
            new, fault = _take(blocks, max(self._step, len(held)))
            held = b"".join([held, *new])
            if not (new or fault):
                yield Run(self._file, layout, held, is_first, is_last=True)
                return
            if end := last_end(held, is_first):
                yield Run(self._file, layout, held[:end], is_first, is_last=False)
                held, is_first = held[end:], False
            if fault:
                raise fault
        # No end is in sight. The reader knows what to make of that, so it gets all the rest.
        rest, extent = chain([held], blocks), Extent(self._file)
        pieces = read_run(layout, rest, is_first, lambda: True, self._options, extent)
        yield from self._parsed(pieces, extent)

    def _parsed(self, pieces: Iterator[Piece], extent: Extent) -> Iterator[Parsed]:
        runs = unnumbered(pieces, self._options)
        for documents in in_batches(runs, self._step, UNPACKED * BATCH_DOCUMENTS):
            yield Parsed(extent, documents)


def _take(blocks: Iterator[bytes], size: int) -> tuple[list[bytes], InputError | None]:
    taken: list[bytes] = []
    try:
        while size > 0 and (block := next(blocks, None)):
            taken.append(block)
            size -= len(block)
    except InputError as fault:
        return taken, fault
    return taken, None


def _finder(layout: Layout, options: ReadOptions) -> LastEnd | None:
    if layout.kind == "table":
        return _row_finder(layout, options)
    mark, offset, in_xml = DELIMITERS[layout.kind]

    def last_end(data: bytes, _: bool) -> int:
        if (at := data.rfind(mark)) < 0:
            return 0
        asides = Asides()
        if in_xml:
            asides.feed(data[: at + offset])
        return 0 if asides.is_open else at + offset

    return last_end


def _row_finder(layout: Layout, options: ReadOptions) -> LastEnd | None:
    from topicwalk.documents.row_ends import last_row_end

    dialect = find_dialect(layout.head, options)
    if dialect is None or len(delimiter := dialect.delimiter.encode(errors="ignore")) > 1:
        return None
    header = sum(map(len, islice(layout.head.splitlines(keepends=True), dialect.lines)))
    first = header or len(layout.head) - len(layout.head.removeprefix(b"\xef\xbb\xbf"))

    def last_end(data: bytes, is_first: bool) -> int:
        array, separator = np.frombuffer(data, np.uint8), delimiter[0] if delimiter else -1
        return last_row_end(array, first if is_first else 0, separator, dialect.padded)

    return last_end
