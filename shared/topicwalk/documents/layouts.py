"""What the start of a file tells about all its records, so that any run of them can be read alone.

The run is given to the format's usual reader behind the file's own head, with a position that
skips the head. So the reader decides everything as it would for the whole file.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from itertools import chain
from typing import Literal

import msgspec
import numpy as np

from topicwalk.documents import formats
from topicwalk.documents.columns import Fields
from topicwalk.documents.inputs import Source
from topicwalk.documents.numbering import FAR, Extent
from topicwalk.documents.options import ReadOptions
from topicwalk.documents.reader import Anchor, Note, Piece, Walk
from topicwalk.documents.records import Position, Request
from topicwalk.documents.xml_dumps import root_of
from topicwalk.errors import InputError
from topicwalk.files import limits
from topicwalk.files.encoding import text_stream
from topicwalk.files.ranges import LINE, Delimiter
from topicwalk.files.streams import BLOCK_BYTES, HEAD_BYTES, Stream, buffered, head_of, stream_of
from topicwalk.sources import cirrus, mediawiki

Kind = Literal["json", "lines", "cirrus", "table", "posts", "mediawiki"]

# By the reader, and what it counts. The rows of a table can be told only from its start.
_KINDS: dict[tuple[str, str], Kind] = {
    ("jsonl", "line"): "json",
    ("json", "line"): "json",
    ("lines", "line"): "lines",
    ("cirrus", "line"): "cirrus",
    ("csv", "line"): "table",
    ("tsv", "line"): "table",
    ("xml", "row"): "posts",
    ("xml", "article"): "mediawiki",
}
DELIMITERS: dict[Kind, Delimiter] = {
    "json": LINE,
    "lines": LINE,
    "cirrus": cirrus.DELIMITER,
    "posts": Delimiter(b"<row ", 0, in_xml=True),
    "mediawiki": mediawiki.DELIMITER,
}
_LONGEST_SAMPLE = limits.MAX_DOCUMENT_BYTES + (8 << 20)
_FULL_HEADS = HEAD_BYTES, limits.MAX_HEADER_BYTES  # In a shorter file, records would join the head.


class Layout(msgspec.Struct, frozen=True):
    """`head` is in UTF-8, as the records will be. `is_recoded` says that the file is not."""

    name: str
    alone: bool
    kind: Kind
    head: bytes
    fields: Fields
    is_recoded: bool


class Sample:
    """Keeps what is read of a stream, and any fault, so that it can be read again."""

    def __init__(self, stream: Stream) -> None:
        self._stream = stream
        self._blocks: list[bytes] = []
        self._fault: InputError | None = None

    def _read(self) -> bytes:
        if self._fault:
            raise self._fault
        try:
            return self._stream.read(BLOCK_BYTES)
        except InputError as fault:
            self._fault = fault
            raise

    def _from_start(self) -> Iterator[bytes]:
        yield from self._blocks[:]
        while block := self._read():
            self._blocks.append(block)
            if len(self._blocks) * BLOCK_BYTES > _LONGEST_SAMPLE:
                raise InputError("its start holds no record")
            yield block

    def stream(self) -> Stream:
        return buffered(stream_of(self._from_start()))

    def whole(self, limit: int) -> bytes | None:
        """All of it, if it is sound and no larger than that."""
        size = 0
        with suppress(InputError):
            if all((size := size + len(block)) <= limit for block in self._from_start()):
                return b"".join(self._blocks)
        return None

    def last_reading(self) -> Stream:
        blocks, self._blocks = self._blocks[::-1], []
        kept = (blocks.pop() for _ in range(len(blocks)))
        return buffered(stream_of(chain(kept, iter(self._read, b""))))


def first_piece(source: Source, options: ReadOptions, note: Note) -> Piece | None:
    """The one by which the columns are chosen."""
    with closing(Walk([source], options, note, documents=True).pieces(Anchor())) as pieces:
        return next((piece for piece in pieces if piece.fields and piece.records.rows), None)


def find_layout(
    name: str, alone: bool, sample: Sample, options: ReadOptions, note: Note
) -> Layout | None:
    """None for what has to be read in one go, which is also the way to hear of its faults."""
    notes: list[str] = []
    try:
        asked = _request(name, sample.stream(), options, Position(), [])
        reader, request = formats.recognise(asked, None, False)
        head = head_of(request.stream)
        if reader not in dict(_KINDS.keys()) or len(head) not in _FULL_HEADS:
            return None
        piece = first_piece(Source.of(sample.stream(), name), options, notes.append)
    except InputError:
        return None
    kind = piece and _KINDS.get((reader, piece.records.unit))
    if not (piece and piece.fields and kind) or (kind == "lines" and "id" in piece.fields.keep):
        return None
    if kind == "mediawiki" and not mediawiki.preamble(head):
        return None
    for message in notes:
        note(message)
    is_recoded = text_stream(stream := sample.stream(), options.encoding) is not stream
    return Layout(name, alone, kind, head, piece.fields, is_recoded)


def read_run(
    layout: Layout,
    blocks: Iterable[bytes],
    is_first: bool,
    is_last: Callable[[], bool],
    options: ReadOptions,
    extent: Extent,
) -> Iterator[Piece]:
    """The records in `blocks`, numbered from `FAR`. `is_last` is asked once they are used up."""
    blocks = iter(blocks)
    if (first := next(blocks, None)) is None:
        return
    head, kind = layout.head, layout.kind
    body: Iterator[bytes] = chain([first], blocks)
    if kind == "mediawiki":
        head = b"" if is_first else mediawiki.preamble(head)
    if kind != "posts":
        body = _counting_lines(body, extent)
    extent.line_ids = kind == "lines"

    def ending() -> Iterator[bytes]:
        if kind in ("posts", "mediawiki") and not is_last():
            yield f"</{root_of(layout.head)}>".encode()

    # A table's reader tells its header by the numbers of its lines.
    start = Position(len(head), 0 if kind == "table" and is_first else FAR)
    stream = buffered(stream_of(chain([head], body, ending())))
    options = replace(options, encoding="utf-8") if layout.is_recoded else options
    request = part_request(layout.name, stream, options, start, layout.fields)
    try:
        for records in formats.read(request, None, False):
            extent.passed += len(records.rows) if kind == "posts" else 0
            yield Piece(records, layout.name, layout.alone, layout.fields, None, 0)
    except InputError as error:
        if kind != "mediawiki":
            raise
        shift = FAR - head.count(b"\n")  # The XML parser counts for itself.
        message = re.sub(r"(?<=line )\d+", lambda line: str(int(line[0]) + shift), str(error))
        raise InputError(message) from error


def part_request(
    name: str, stream: Stream, options: ReadOptions, start: Position, fields: Fields
) -> Request:
    return _request(name, stream, options, start, fields.names())


def _request(
    name: str, stream: Stream, options: ReadOptions, start: Position, columns: list[str]
) -> Request:
    """The notes about a file are made once, with its layout."""
    expansion = limits.Expansion(name, stream.tell)
    return Request(name, stream, options, start, expansion, lambda _: None, lambda _: columns)


def _counting_lines(blocks: Iterable[bytes], extent: Extent) -> Iterator[bytes]:
    after_return = False
    for block in filter(None, blocks):
        extent.passed += int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))
        if b"\r" in block:
            extent.passed += block.count(b"\r") - block.count(b"\r\n")
        extent.passed -= after_return and block.startswith(b"\n")
        after_return = block.endswith(b"\r")
        yield block
