"""Cuts a job's input into numbered chunks, from wherever the last try stopped.

The reader's boundaries depend only on the input, so two tries can only write the same chunks.
"""

import time
from collections.abc import Iterator
from typing import IO

import msgspec
from msgspec.structs import replace

from topicwalk.batch import Documents
from topicwalk.documents import Checkpoint, ReadOptions, Source
from topicwalk.errors import InputError
from topicwalk_services.jobs import kinds
from topicwalk_services.jobs.messages import Event, Report, Task
from topicwalk_services.jobs.records import Split
from topicwalk_services.jobs.sources import job_sources
from topicwalk_services.jobs.work import CRASHED, NothingToDoError, Work

_MAX_NOTES = 20
_LOOK_SECONDS = 0.5
# A larger file is never given up on: it may only have been unlucky while it was read again.
_MAX_SKIPPED_BYTES = 256 << 20


def split(work: Work, report: Report) -> Event:
    job, ticket, state = work.job, work.task.ticket, work.job.split()
    if state.finished or job.ending():
        return Event(ticket, "done", split=state)
    job.save_splitter(ticket)
    report(Event(ticket, "advanced", split=state))
    notes = list(state.notes)
    for documents, checkpoint in _batches(work, state, notes, report):
        job.save_chunk(state.chunks, state.documents, documents)
        state = Split(
            state.chunks + 1,
            state.documents + len(documents),
            checkpoint.bytes_read,
            msgspec.to_builtins(checkpoint),
            list(notes),
        )
        if job.ending():
            job.tidy()
            return Event(ticket, "done")
        if job.splitter() != ticket:
            return Event(ticket, "lost")
        job.save_split(state)
        report(Event(ticket, "advanced", split=state))
    state = replace(state, notes=notes, finished=True)
    job.save_split(state)
    return Event(ticket, "done", split=state)


def _batches(
    work: Work, state: Split, notes: list[str], report: Report
) -> Iterator[tuple[Documents, Checkpoint]]:
    def note(message: str) -> None:
        if len(notes) < _MAX_NOTES and message not in notes:
            notes.append(message)

    sized = job_sources(work.job, work.record, _Lookout(work, report))
    sources = [_traced(source, size, work.task, report) for source, size in sized]
    start = msgspec.convert(state.checkpoint, Checkpoint | None)
    reading = ReadOptions(**work.record.reading)
    return kinds.read_chunks(work.record.plan, reading, sources, start, note)


class _Lookout:
    """Ends the reading of a job that is over. A dump can go on for hours without a document."""

    def __init__(self, work: Work, report: Report) -> None:
        self._work, self._report = work, report
        self._looked = time.monotonic()

    def __call__(self) -> None:
        if time.monotonic() - self._looked >= _LOOK_SECONDS:
            self._looked = time.monotonic()
            if not self._work.job.exists() or self._work.job.ending():
                raise NothingToDoError
            self._report(Event(self._work.task.ticket, "reading"))


def _traced(source: Source, size: int, task: Task, report: Report) -> Source:
    def open_source() -> IO[bytes]:
        if source.name in task.skip:
            raise InputError(f"reading it {CRASHED}")
        if task.trace:
            suspect = source.name if size <= _MAX_SKIPPED_BYTES else ""
            report(Event(task.ticket, "opened", suspect))
        return source.open()

    return Source(source.name, open_source)
