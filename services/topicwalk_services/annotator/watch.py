"""What a task that reads the input does beside: it gives signs of life, and stops when unwanted."""

import time
from typing import IO

from topicwalk.documents import Source
from topicwalk.errors import InputError
from topicwalk_services.jobs.job import Job
from topicwalk_services.jobs.messages import Event, Report, Task
from topicwalk_services.jobs.work import CRASHED, NothingToDoError

LOOK_SECONDS = 0.5
# A larger file is never given up on: it may only have been unlucky while it was read again.
_MAX_SKIPPED_BYTES = 256 << 20


class Watch:
    def __init__(self, job: Job, task: Task, report: Report) -> None:
        self._job, self._task, self._report = job, task, report
        self._looked = time.monotonic()

    def check_wanted(self) -> None:
        if self._job.ending():
            self._job.tidy()
            raise NothingToDoError
        if self._task.long and self._job.splitter(self._task.origin.address) != self._task.ticket:
            raise NothingToDoError

    def look_out(self) -> None:
        """Ends the reading of a job that is over. A dump can go on for hours without a document."""
        if time.monotonic() - self._looked >= LOOK_SECONDS:
            if not self._job.exists():
                raise NothingToDoError
            self.check_wanted()
            self._report(Event(self._task.ticket, "reading"))
            self._looked = time.monotonic()

    def traced(self, source: Source, size: int) -> Source:
        def open_source() -> IO[bytes]:
            if source.name in self._task.skip:
                raise InputError(f"reading it {CRASHED}")
            if self._task.trace:
                suspect = source.name if size <= _MAX_SKIPPED_BYTES else ""
                self._report(Event(self._task.ticket, "opened", suspect))
            return source.open()

        return Source(source.name, open_source)
