"""Dividing inputs so that many can read them at once, with the rows of one walk over them all.

inputs ─▶ sections ─▶ parts ─▶ documents

A section is some small files, which are read in one go, or a large one. That is entered in the
middle where its format allows, and otherwise `cutting` goes through it.
"""

from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from typing import NamedTuple

from topicwalk.batch import Documents
from topicwalk.documents.archives import packing_of
from topicwalk.documents.batches import Checkpoint, batched, runs_after, texts_of
from topicwalk.documents.inputs import Source
from topicwalk.documents.layouts import DELIMITERS, Sample, find_layout, first_piece
from topicwalk.documents.options import ReadOptions
from topicwalk.documents.parts import Ranges, RowGroups
from topicwalk.documents.reader import Note, Walk
from topicwalk.errors import InputError
from topicwalk.files.compression import inner_name
from topicwalk.files.ranges import LINE, Range
from topicwalk.files.streams import HEAD_BYTES, buffered, damaged, head_of, stream_of

PART_BYTES = 4 << 20
"""Of bzip2. A part has `UNPACKED` times as much of plain text, which is about the same."""
UNPACKED = 4

_FILES_IN_A_SECTION = 256
_ENOUGH_FILES = 64
_LARGEST_WHOLE_FILE = 16  # In parts.


class Section(NamedTuple):
    """The sources from `first` to `stop`. A large one is alone in its section, and has parts."""

    first: int
    stop: int
    size: int
    has_parts: bool


def sections_of(sizes: Sequence[int | None], part_bytes: int) -> list[Section]:
    """A stream's size is None. Among very many files, one of middling size is best left whole."""
    share = sum(filter(None, sizes)) // _ENOUGH_FILES
    large = min(max(part_bytes, share), _LARGEST_WHOLE_FILE * part_bytes)
    sections: list[Section] = []
    for index, size in enumerate(sizes):
        last = sections[-1] if sections else None
        if size is None or size > large:
            sections.append(Section(index, index + 1, size or 0, True))
        elif (
            last
            and not last.has_parts
            and last.size + size <= part_bytes
            and index - last.first < _FILES_IN_A_SECTION
        ):
            sections[-1] = Section(last.first, index + 1, last.size + size, False)
        else:
            sections.append(Section(index, index + 1, size, False))
    return sections


def read_whole(
    sources: list[Source],
    alone: bool,
    options: ReadOptions,
    start: Checkpoint,
    note: Note,
    max_bytes: int,
    max_documents: int,
) -> Iterator[tuple[Documents, Checkpoint]]:
    """The batches of a section without parts, not yet numbered."""
    walk = Walk(sources, options, note, documents=True, alone=alone)
    runs = runs_after(walk, options, start, lambda piece, _: texts_of(piece, options, None))
    return batched(runs, max_bytes, max_documents)


def find_ranges(
    source: Source, size: int, alone: bool, options: ReadOptions, part_bytes: int, note: Note
) -> Ranges | RowGroups | None:
    """All the parts of a file that can be entered in the middle, from a look at its start."""
    with suppress(InputError), closing(source.open()) as file:
        head = file.read(HEAD_BYTES)
        if head.startswith(b"PAR1"):
            return _row_groups(source, alone, options, UNPACKED * part_bytes, note)
        is_bzip2 = packing_of(head) == "bz2"
        stream = buffered(stream_of(Range(file, 0, size, is_bzip2, LINE)))
        if packing_of(head_of(stream)):
            return None
        notes: list[str] = []
        name = inner_name(source.name) if is_bzip2 else source.name
        layout = find_layout(name, alone, Sample(stream), options, notes.append)
        if layout and layout.kind in DELIMITERS and not layout.is_recoded:
            for message in notes:
                note(message)
            return Ranges(layout, size, part_bytes * (1 if is_bzip2 else UNPACKED), is_bzip2)
    return None


def _row_groups(
    source: Source, alone: bool, options: ReadOptions, step: int, note: Note
) -> RowGroups | None:
    import pyarrow.parquet as pq

    with closing(source.open()) as file, damaged("Parquet file"):
        footer = pq.read_metadata(file)
    bounds, size = [0], 0
    for group in range(footer.num_row_groups):
        size += footer.row_group(group).total_byte_size
        if size >= step or group + 1 == footer.num_row_groups:
            bounds.append(group + 1)
            size = 0
    piece = first_piece(source, options, note)
    return RowGroups(alone, piece.fields, bounds) if piece and piece.fields else None
