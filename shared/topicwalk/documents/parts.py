"""The parts of a large file, which any process can read in any order."""

import sys
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from io import BytesIO
from itertools import chain

import msgspec

from topicwalk.batch import Documents
from topicwalk.documents import formats
from topicwalk.documents.batches import Checkpoint, batched, texts_of
from topicwalk.documents.columns import Fields
from topicwalk.documents.inputs import Source
from topicwalk.documents.layouts import DELIMITERS, Layout, part_request, read_run
from topicwalk.documents.numbering import FAR, Extent
from topicwalk.documents.options import ReadOptions
from topicwalk.documents.reader import Anchor, Note, Piece, Walk, failure
from topicwalk.documents.records import Position
from topicwalk.errors import InputError
from topicwalk.files.compression import unpacked
from topicwalk.files.limits import Expansion
from topicwalk.files.ranges import Range
from topicwalk.files.streams import BLOCK_BYTES, Metered, buffered, stream_of

NO_FILE = -1


class Ranges(msgspec.Struct, frozen=True, tag=True):
    """All the parts of a plain or bzip2 file: one for each `step` of its `size` bytes."""

    layout: Layout
    size: int
    step: int
    is_bzip2: bool

    def __len__(self) -> int:
        return -(-self.size // self.step)


class RowGroups(msgspec.Struct, frozen=True, tag=True):
    """All the parts of a Parquet file: each has the row groups from one bound to the next."""

    alone: bool
    fields: Fields
    bounds: list[int]

    def __len__(self) -> int:
        return len(self.bounds) - 1


class Run(msgspec.Struct, frozen=True, tag=True):
    """Whole records, cut from a stream."""

    file: int
    layout: Layout
    data: bytes
    is_first: bool
    is_last: bool


class Members(msgspec.Struct, frozen=True, tag=True):
    """Small files from an archive, with their names."""

    files: list[tuple[str, bytes]]


class Parsed(msgspec.Struct, frozen=True, tag=True):
    """Documents from a file that only its reader can walk through."""

    extent: Extent
    documents: Documents


Part = Ranges | RowGroups | Run | Members | Parsed


def read_part(
    part: Part, number: int, source: Source, options: ReadOptions, extent: Extent, note: Note
) -> Iterator[Documents]:
    """The documents, not yet numbered. A fault is what it would be in a walk over all files."""
    if isinstance(part, Parsed):
        extent.file, extent.line_ids = part.extent.file, part.extent.line_ids
        yield part.documents
        return
    if isinstance(part, Members):
        extent.file = NO_FILE
        sources = [Source(name, partial(BytesIO, data)) for name, data in part.files]
        walk = Walk(sources, options, note, documents=True, alone=False)
        yield from unnumbered(walk.pieces(Anchor()), options)
        return
    if isinstance(part, RowGroups):
        name, alone = source.name, part.alone
        pieces = _row_groups(part, number, source, options, extent)
    elif isinstance(part, Ranges):
        name, alone = part.layout.name, part.layout.alone
        pieces = _range(part, number, source, options, extent)
    else:
        name, alone, extent.file = part.layout.name, part.layout.alone, part.file
        ends = part.is_first, lambda: part.is_last
        pieces = read_run(part.layout, [part.data], *ends, options, extent)
    try:
        yield from unnumbered(pieces, options)
    except InputError as error:
        if alone:
            raise InputError(f"{source.name}: {error}") from error
        extent.ends_file = True
        yield texts_of(failure(name, error, options), options, None)


def unnumbered(pieces: Iterator[Piece], options: ReadOptions) -> Iterator[Documents]:
    return (texts_of(piece, options, None) for piece in pieces if piece.records.rows)


def in_batches(runs: Iterator[Documents], max_bytes: int, most: int) -> Iterator[Documents]:
    nowhere = Checkpoint()
    return (batch for batch, _ in batched(((run, nowhere) for run in runs), max_bytes, most))


def _range(
    part: Ranges, number: int, source: Source, options: ReadOptions, extent: Extent
) -> Iterator[Piece]:
    layout, start = part.layout, number * part.step
    stop = start + part.step if number + 1 < len(part) else sys.maxsize  # A log may have grown.
    with closing(source.open()) as file:
        own = Range(file, start, stop, part.is_bzip2, DELIMITERS[layout.kind])
        blocks = iter(own)
        if part.is_bzip2:
            expansion = Expansion(source.name, lambda: file.tell() - start)
            blocks = _within(blocks, expansion)
        yield from read_run(layout, blocks, not number, lambda: own.is_last, options, extent)
        extent.ends_file = own.is_last


def _within(blocks: Iterator[bytes], expansion: Expansion) -> Iterator[bytes]:
    if (first := next(blocks, None)) is not None:
        stream = unpacked(stream_of(chain([first], blocks)), "bz2", expansion=expansion)  # type: ignore[arg-type]
        yield b""
        yield from iter(lambda: stream.read(BLOCK_BYTES), b"")


def _row_groups(
    part: RowGroups, number: int, source: Source, options: ReadOptions, extent: Extent
) -> Iterator[Piece]:
    with closing(source.open()) as file:
        meter, start = Metered(file), Position(part.bounds[number], FAR)
        request = part_request(source.name, buffered(meter), options, start, part.fields)
        expansion = Expansion(source.name, lambda: meter.total)
        request = replace(request, stop=part.bounds[number + 1], expansion=expansion)
        try:
            for records in formats.read(request, "parquet", False):
                extent.passed += len(records.rows)
                yield Piece(records, source.name, part.alone, part.fields, None, 0)
        except InputError as error:
            raise meter.failure or error from None
