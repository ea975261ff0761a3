"""Keeps the unfinished jobs of a store moving, together with any other gateways on it."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from topicwalk.errors import ServiceError, TopicwalkError
from topicwalk_services.jobs import assets, catalog
from topicwalk_services.jobs.broker import Broker
from topicwalk_services.jobs.job import Job
from topicwalk_services.jobs.learning import LearningPhase
from topicwalk_services.jobs.leases import Leases
from topicwalk_services.jobs.messages import Task
from topicwalk_services.jobs.records import Ending, Progress, Record
from topicwalk_services.jobs.run import Run
from topicwalk_services.jobs.store import Store
from topicwalk_services.logs import log, log_exception
from topicwalk_services.settings import Settings

_LONG_SPLITS = 4
_LEARNERS = 2


class TooManyJobsError(TopicwalkError):
    """An owner has as many unfinished jobs as the settings allow."""


class Coordinator:
    def __init__(
        self, settings: Settings, store: Store, broker: Broker, ended: Callable[[Job], None]
    ) -> None:
        """`ended` is called, from any thread, when a job that runs here is over."""
        self.store = store
        self.broker = broker
        self._ended = ended
        self.leases = Leases(store, settings.lost_after, broker.name)
        self.problem: str | None = None
        self.runs: dict[str, Run] = {}
        self._settings = settings
        self._uploads: set[str] = set()
        self._lock = threading.Lock()
        self._admission = threading.Lock()
        self._closing = threading.Event()
        self._threads = [
            threading.Thread(target=self._repeat, args=job, daemon=True)
            for job in [
                (self._beat, 2 * settings.beat),
                (self._review, 2 * settings.beat),
                (self._sweep, 6 * settings.lost_after),
            ]
        ]

    def start(self) -> None:
        self._beat()
        for thread in self._threads:
            thread.start()

    def close(self) -> None:
        self._closing.set()
        deadline = time.monotonic() + 5
        for thread in self._threads:
            thread.join(max(0, deadline - time.monotonic()))
        runs = list(self.runs.values())
        for run in runs:
            run.stop()
        for run in runs:
            run.thread.join(max(0, deadline - time.monotonic()))
        self.broker.close()
        with suppress(ServiceError):
            self.leases.leave()

    def admit(self, owner: str, limited: bool) -> Job:
        """A job for an upload to fill. Its lease comes first, so that no crash leaves litter."""
        job = catalog.new_job(self.store, owner)
        limit = self._settings.max_waiting_jobs
        with self._admission:
            paths = [path for path in self.leases.latest() if path.startswith(f"{owner}/")]
            if limited and len(paths) >= limit and sum(map(self._is_open, paths)) >= limit:
                raise TooManyJobsError(
                    f"{limit} of your jobs are unfinished, which is the limit: "
                    "wait for one, or cancel one"
                )
            self._uploads.add(job.path)
            try:
                self.leases.take(job.path)
            except ServiceError:
                self._uploads.discard(job.path)
                raise
        return job

    def _is_open(self, path: str) -> bool:
        """A lease outlives its job for a moment."""
        job = Job(self.store, path)
        return path in self._uploads or (job.exists() and not job.ending())

    def launch(self, job: Job) -> None:
        """The upload is over. If it left no record, the run only cleans up."""
        with self._lock:
            self._uploads.discard(job.path)
            if job.path not in self.runs and not self._closing.is_set():
                run = self.runs[job.path] = Run(job, self, self._settings.hung_after)
                run.thread.start()

    def ended(self, job: Job) -> None:
        self._ended(job)

    def release(self, job: Job) -> None:
        self.leases.release(job.path)

    def left(self, run: Run) -> None:
        with self._lock:
            del self.runs[run.job.path]

    def look(self, job: Job) -> tuple[Record, Progress, Ending | None]:
        """The latest that is known of a job, even while the store is out of reach."""
        run = self.runs.get(job.path)
        try:
            record, ending = job.record(), job.ending()
        except ServiceError:
            if run is None or run.record is None:
                raise
            return run.record, run.progress, None
        if ending:
            return record, ending.progress, ending
        return record, run.progress if run and run.record else job.progress(), None

    def cancel(self, job: Job) -> None:
        _, progress, ending = self.look(job)
        if ending is None and job.end("cancelled", progress):
            log("job cancelled", job=job.id)
        self._nudge(job)

    def delete(self, job: Job) -> None:
        job.record()
        catalog.delete_job(job)
        self._nudge(job)

    def _nudge(self, job: Job) -> None:
        if run := self.runs.get(job.path):
            run.nudge()

    def window_size(self, run: Run) -> int:
        """Twice the workers' processes, shared out, so a new job waits for few chunks."""
        others = [other for other in list(self.runs.values()) if other is not run]
        busy = 1 + sum(bool(other.window.flying or other.reading.flying) for other in others)
        return max(1, (2 * self.broker.slots + 1) // busy)

    def may_split_long(self, size: int) -> bool:
        """A long split takes a process, so few run at once. None waits for a far larger one."""
        sizes = (other for run in list(self.runs.values()) for other in run.reading.long_sizes())
        return sum(other < 16 * size for other in sizes) < max(_LONG_SPLITS, self.broker.slots // 2)

    def start_learning(self, phase: LearningPhase, ticket: str, job: Job) -> Task | None:
        """As with long splits, but fewer, since each may take a gigabyte."""
        with self._lock:
            others = filter(None, [run.learning for run in self.runs.values()])
            sizes = [other.input_bytes for other in others if other.ticket]
            ahead = sum(size < 16 * phase.input_bytes for size in sizes)
            has_room = ahead < max(_LEARNERS, self.broker.slots // 4)
            return phase.start(ticket, job.path) if has_room else None

    def _repeat(self, action: Callable[[], None], seconds: float) -> None:
        while not self._closing.is_set():
            try:
                action()
            except ServiceError:
                pass  # `_beat` reports the store's state.
            except Exception:
                log_exception("coordinator error")
            self._closing.wait(seconds)

    def _beat(self) -> None:
        problem = None
        try:
            self.leases.beat()
        except ServiceError as error:
            problem = str(error)
        if problem and problem != self.problem:
            log("store down", logging.WARNING, reason=problem)
        self.problem = problem

    def _review(self) -> None:
        for path, ours in self.leases.review().items():
            if ours and path not in self._uploads:
                self.launch(Job(self.store, path))
            elif not ours and (run := self.runs.get(path)):
                run.stop()

    def _sweep(self) -> None:
        catalog.sweep(self.store, self._settings.retention_days)
        # The wait spares a run of short jobs from copying the same pack in again and again.
        assets.remove_unused(self.store, self.leases.latest, 30 * self._settings.lost_after)
