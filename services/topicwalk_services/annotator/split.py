"""Splits a section or a part of a job's input, from wherever the last try stopped.

A part, or a section of small files, gives chunks. A large file gives parts. All boundaries depend
only on the input, so two tries can only write the same.
"""

from collections.abc import Iterator
from itertools import islice

import msgspec
from msgspec.structs import replace

from topicwalk.batch import Documents
from topicwalk.documents import Checkpoint, ReadOptions
from topicwalk.documents.cutting import cut_source
from topicwalk.documents.numbering import Extent
from topicwalk.documents.parts import in_batches, read_part
from topicwalk.documents.splitting import find_ranges, read_whole
from topicwalk.errors import InputError, LimitError
from topicwalk_services.annotator.migration import migrated
from topicwalk_services.annotator.watch import Watch
from topicwalk_services.jobs import kinds
from topicwalk_services.jobs.job import DamagedJobError
from topicwalk_services.jobs.messages import Event, Report
from topicwalk_services.jobs.reading import MAX_NOTES
from topicwalk_services.jobs.records import Address, Split
from topicwalk_services.jobs.work import NothingToDoError, Work


def split(work: Work, report: Report) -> Event:
    """An outcome with an unfinished state asks for another try."""
    job, address = work.job, work.task.origin.address
    state = job.split(address)
    if not (state.finished or job.ending()):
        state = _Splitter(work, report, state).run()
    return Event(work.task.ticket, "done", split=state)


class _Splitter:
    def __init__(self, work: Work, report: Report, state: Split) -> None:
        self._job, self._task, self._plan = work.job, work.task, work.record.plan
        self._report, self._state, self._notes = report, state, list(state.notes)
        self._address = work.task.origin.address
        self._section = work.input.sections[self._address.section]
        self._watch = Watch(work.job, work.task, report)
        sized = work.input.sources(self._section, self._watch.look_out)
        self._sources = [self._watch.traced(source, size) for source, size in sized]
        self._alone = len(work.input.files) == 1
        self._options = ReadOptions(**work.record.reading)
        self._sizes = self._plan.chunk_bytes, self._plan.chunk_documents
        self._version = work.record.version

    def run(self) -> Split:
        is_part = self._address.part >= 0
        if self._task.long:
            self._job.save_splitter(self._address, self._task.ticket)
        try:
            if is_part:
                self._read_part()
            elif not self._section.has_parts:
                self._read_files()
            elif self._task.long:
                self._cut()
            elif self._state.is_stream or not self._find_ranges():
                return replace(self._state, is_stream=True)
        except (InputError, LimitError, DamagedJobError) as error:
            # The rows before it are still classified.
            self._state = replace(self._state, error=str(error))
            self._job.save_choice(error)
        self._save(finished=True)
        if is_part:
            self._job.remove_part(self._address)
        return self._state

    def _find_ranges(self) -> bool:
        size, part_bytes = self._section.size, self._plan.part_bytes
        found = find_ranges(
            self._sources[0], size, self._alone, self._options, part_bytes, self._note
        )
        if found:
            self._job.save_part(self._address, found)
            self._state = Split(bytes_read=size, parts=len(found), has_ranges=True)
        return bool(found)

    def _cut(self) -> None:
        [source] = self._sources
        parts = cut_source(source, self._alone, self._options, self._plan.part_bytes, self._note)
        self._report(Event(self._task.ticket, "advanced", split=self._state))
        known = 0 if source.name in self._task.skip else self._state.parts
        for part, bytes_read in islice(parts, known, None):
            self._job.save_part(Address(self._address.section, self._state.parts), part)
            self._state = Split(bytes_read=bytes_read, parts=self._state.parts + 1, is_stream=True)
            self._save()

    def _read_part(self) -> None:
        """It is short, so a try starts from its beginning, and tells only of its end."""
        if (part := self._job.part(self._address)) is None:
            if self._job.split(self._address).finished:  # By another try, just now.
                raise NothingToDoError
            raise DamagedJobError("the store has lost a part of the input: submit the job again")
        extent = Extent()
        self._state = Split(extent=extent)
        runs = read_part(
            part, self._address.part, self._sources[0], self._options, extent, self._note
        )
        for documents in in_batches(runs, *self._sizes):
            self._add_chunk(documents)

    def _read_files(self) -> None:
        if self._version == 1 and self._state.chunks and not self._state.is_migrated:
            self._report(Event(self._task.ticket, "advanced", split=self._state))
            self._state = migrated(self._job, self._state, self._sources, self._options)
        self._state = replace(self._state, is_migrated=self._version == 1)
        start = msgspec.convert(self._state.checkpoint or {}, Checkpoint)
        if self._state.chunks:
            self._report(Event(self._task.ticket, "advanced", split=self._state))
            if self._sources[start.anchor.source].name in self._task.skip:
                start = replace(start, skip=0)  # Or its error row would pass for one that we have.
        for documents, after in self._batches(start):
            self._add_chunk(documents)
            checkpoint = msgspec.to_builtins(after)
            self._state = replace(self._state, bytes_read=after.bytes_read, checkpoint=checkpoint)
            self._save()

    def _batches(self, start: Checkpoint) -> Iterator[tuple[Documents, Checkpoint]]:
        sources, options = self._sources, self._options
        if self._plan.part_bytes:
            return read_whole(sources, self._alone, options, start, self._note, *self._sizes)
        return kinds.read_chunks(self._plan, options, sources, start, self._note)

    def _add_chunk(self, documents: Documents) -> None:
        state = self._state
        self._job.save_chunk(self._address, state.chunks, state.documents, documents)
        self._state = replace(
            state, chunks=state.chunks + 1, documents=state.documents + len(documents)
        )

    def _save(self, finished: bool = False) -> None:
        self._watch.check_wanted()
        self._state = replace(self._state, notes=list(self._notes), finished=finished)
        self._job.save_split(self._address, self._state)
        if not finished:
            self._report(Event(self._task.ticket, "advanced", split=self._state))

    def _note(self, message: str) -> None:
        if len(self._notes) < MAX_NOTES and message not in self._notes:
            self._notes.append(message)
