"""Where a job of format 1 goes on, if it was stored before all its input was split.

Its checkpoint cannot be taken as it is: the offset is one in text that may now be decoded
otherwise, and the rows were counted by other rules. The numbers of lines and items still hold. So
its file is read again from the start, and the rows are matched with the ones that the job has.
"""

from collections.abc import Iterable, Iterator
from contextlib import closing

import msgspec
from msgspec.structs import replace

from topicwalk.articles.reading import pages_of
from topicwalk.documents import Checkpoint, ReadOptions, Records, Source
from topicwalk.documents.batches import texts_of
from topicwalk.documents.columns import FILE_COLUMN, Fields
from topicwalk.documents.reader import Anchor, Piece, Walk
from topicwalk.documents.records import Position
from topicwalk.errors import InputError
from topicwalk_services.jobs.job import Job
from topicwalk_services.jobs.kinds import CLASSIFY
from topicwalk_services.jobs.records import Split

_NO_NUMBER = 10**17  # Rows are numbered from here, to tell their numbers from real ids.


def migrated(job: Job, state: Split, sources: list[Source], options: ReadOptions) -> Split:
    """Raises `InputError` where a document might be lost or doubled."""
    old = msgspec.convert(state.checkpoint, Checkpoint)
    are_texts = job.record().plan.kind == CLASSIFY
    if not are_texts:  # These were counted from the start of the input.
        old = replace(old, skip=old.documents)
    stored: list[str] = []
    for chunk in reversed(range(state.chunks)):
        if len(stored) < old.skip:
            stored += reversed(job.ids(chunk))

    start = replace(old.anchor, position=Position())
    if start.fields:
        start = replace(start, fields=_respelled(start, sources, options))
    walk = Walk(sources, options, None, documents=are_texts)
    number = old.documents - old.skip
    with closing(walk.pieces(start)) as pieces:
        for id_, anchor, skip in _counted_rows(pieces, old, start, options, are_texts):
            number += 1
            if _ascii(id_ or str(number)) != _ascii(stored[old.documents - number]):
                break
            if number == old.documents:
                new = replace(old, anchor=anchor, skip=skip)
                return replace(state, checkpoint=msgspec.to_builtins(new), is_migrated=True)
    raise _unmatched()


def _unmatched() -> InputError:
    return InputError(
        "topicwalk 0.1.0 began this job, and read its input otherwise than this version does, so "
        "going on could lose or double documents: submit the job again"
    )


def _ascii(text: str) -> bytes:
    """What stays the same when another encoding is detected."""
    return text.encode("ascii", "ignore")


def _respelled(start: Anchor, sources: list[Source], options: ReadOptions) -> Fields | None:
    """The job's columns as they are called now. If one is gone, another row is now the header."""
    with closing(Walk(sources, options, None, documents=False).pieces(start)) as pieces:
        records = next((piece.records for piece in pieces if piece.records.columns), Records())

    def respell(name: str) -> str:
        alike = [column for column in records.columns if _ascii(column) == _ascii(name)]
        if name in alike or name == FILE_COLUMN or ("." in name and not records.header):
            return name
        if len(alike) == 1:
            return alike[0]
        if records.text_fields:  # Its format has no header.
            return name
        raise _unmatched()

    return start.fields and Fields(
        tuple(map(respell, start.fields.text)),
        start.fields.id and respell(start.fields.id),
        tuple(map(respell, start.fields.keep)),
    )


def _counted_rows(
    pieces: Iterable[Piece], old: Checkpoint, anchor: Anchor, options: ReadOptions, are_texts: bool
) -> Iterator[tuple[str, Anchor, int]]:
    """The rows that format 1 counted after its anchor: any id, and the place after the row."""
    skip, passed = 0, old.anchor.position.passed
    for piece in pieces:
        records = piece.records
        if piece.anchor:
            anchor, skip = piece.anchor, 0
        if are_texts and (anchor.source, anchor.file) != (old.anchor.source, old.anchor.file):
            return  # Format 1 would have had its anchor in this file.
        if records.unit == "item" and (passed, old.skip) == (0, 1) and len(records.rows) > 1:
            return  # That one row may have been the object around the items.
        before = sum(number <= passed for number in records.numbers) if records.unit else 0
        skip += before
        if before == len(records.rows):
            continue
        for index, id_ in enumerate(_ids(piece, options, are_texts)[before:], before):
            skip += 1
            if not _was_skipped(records, index):
                yield id_, anchor, skip


def _ids(piece: Piece, options: ReadOptions, are_texts: bool) -> list[str]:
    """An id that would be the row's number is empty."""
    if are_texts:
        return texts_of(piece, options, None).ids.to_list()
    pages = enumerate(pages_of(piece, _NO_NUMBER), _NO_NUMBER)
    return ["" if page.id == str(number) else page.id for number, page in pages]


def _was_skipped(records: Records, index: int) -> bool:
    """In a table of one column, an empty text had no row. One of bare separators may have had."""
    if len(records.header) != 1 or index in records.errors:
        return False
    text = "".join(records.rows[index].values()).strip()
    if text and not text.strip(',;|\t "'):
        raise _unmatched()
    return not text
