"""Drives one job to its end, in a thread of the gateway that holds its lease."""

from __future__ import annotations

import logging
import queue
import secrets
import threading
import time
from collections import deque
from contextlib import suppress
from typing import Protocol

from msgspec.structs import replace

from topicwalk.errors import ServiceError
from topicwalk_services.jobs.broker import Broker
from topicwalk_services.jobs.job import DamagedJobError, Job, JobGoneError
from topicwalk_services.jobs.kinds import steps_of
from topicwalk_services.jobs.learning import STEP, LearningPhase, ready_record
from topicwalk_services.jobs.messages import Event, Piece, Task
from topicwalk_services.jobs.reading import Reading
from topicwalk_services.jobs.records import Progress, Record, State
from topicwalk_services.jobs.sources import JobInput
from topicwalk_services.jobs.window import Window
from topicwalk_services.logs import log, log_exception

_TICK_SECONDS = 0.25
_SAVE_SECONDS = 1.0
_RATE_SAMPLES = 30
_SHORT_BYTES = 4 << 20
_MOST_DOUBLINGS = 5


class Scheduler(Protocol):
    """What a run needs of the gateway, which shares the workers among its runs."""

    broker: Broker

    def window_size(self, run: Run) -> int: ...

    def may_split_long(self, size: int) -> bool: ...

    def start_learning(self, phase: LearningPhase, ticket: str, job: Job) -> Task | None: ...

    def ended(self, job: Job) -> None: ...

    def release(self, job: Job) -> None: ...

    def left(self, run: Run) -> None: ...


class Run:
    """Only its own thread changes it. Others may read `record` and `progress`."""

    def __init__(self, job: Job, scheduler: Scheduler, patience: float) -> None:
        self.job = job
        self.record: Record | None = None
        self.progress = Progress()
        self.window = Window(0)
        self.reading = Reading([], self.progress)
        self.learning: LearningPhase | None = None
        self._scheduler = scheduler
        self._broker = scheduler.broker
        self._steps: tuple[str, ...] = ()
        self._events: queue.SimpleQueue[Event | None] = queue.SimpleQueue()
        self._complete: dict[int, list[Piece]] = {}  # Chunks that wait for those before them.
        self._verdict: tuple[State, str | None] | None = None
        self._saved, self._checked = self.progress, 0.0
        self._samples: deque[tuple[float, int]] = deque(maxlen=_RATE_SAMPLES)
        self._stopping = False
        self._patience, self._stalls = patience, 0
        self._doublings: dict[str, int] = {}  # Of the patience that each ticket was sent with.
        self.thread = threading.Thread(target=self._drive, name=f"job {job.id}", daemon=True)

    def nudge(self) -> None:
        """Look at the store now: the job was cancelled or deleted."""
        self._checked = 0.0
        self._events.put(None)

    def stop(self) -> None:
        self._stopping = True
        self._events.put(None)

    def _drive(self) -> None:
        try:
            while not self._stopping and not self._try_turn():
                pass
        except Exception:
            log_exception("coordinator error", job=self.job.id)  # The lease starts it again.
        finally:
            learning = [self.learning.ticket or ""] if self.learning else []
            for ticket in [*self.window.flying, *self.reading.flying, *learning]:
                self._broker.forget(ticket)
            self._scheduler.left(self)

    def _try_turn(self) -> bool:
        try:
            if over := self._turn():
                self._scheduler.ended(self.job)
                self._clean_up()
            return over
        except ServiceError as error:
            self._wait_for(str(error))
            time.sleep(_TICK_SECONDS * 2)
            return False

    def _turn(self) -> bool:
        """Whether the job is over."""
        try:
            if self.record is None:
                self._resume()
            elif self._verdict is None:
                self._receive()
                self._advance()
            if self._verdict:
                self._end(*self._verdict)
                return True
            if time.monotonic() - self._checked >= _SAVE_SECONDS and self._checkpoint():
                return True
            if self.learning:
                self._dispatch_learning(self.learning)
            else:
                self._dispatch()
        except DamagedJobError as error:
            self._verdict = "failed", str(error)
        except JobGoneError:
            return True
        return False

    def _resume(self) -> None:
        record = self.job.record()
        self.progress = self._saved = self.job.progress()
        is_long = not record.plan.part_bytes and record.input_bytes > _SHORT_BYTES
        self.reading = Reading(JobInput(self.job, record).sections, self.progress, is_long)
        while further := self.job.advanced(self.progress):
            self.progress = further
        self.window = Window(self.progress.chunks)
        self._steps = steps_of(record.plan.kind)
        if ready_record(self.job, record) is None:
            self.learning = LearningPhase(record.input_bytes)
        elif record.learning:
            self.progress = replace(self.progress, phase="learned")
        self.record = record

    def _receive(self) -> None:
        with suppress(queue.Empty):
            event = self._events.get(timeout=_TICK_SECONDS)
            while True:
                if event is not None:
                    self._apply(event)
                event = self._events.get_nowait()

    def _apply(self, event: Event) -> None:
        if event.what in ("crashed", "lost", "stalled"):
            log(f"task {event.what}", logging.WARNING, job=self.job.id, ticket=event.ticket)
        doublings = self._doublings.pop(event.ticket, 0) if event.is_outcome else 0
        if event.what == "stalled":
            # The work may only be slow, so it gets twice the time before a document is blamed.
            self._stalls = max(self._stalls, min(doublings + 1, _MOST_DOUBLINGS))
            event = replace(event, what="crashed" if doublings == _MOST_DOUBLINGS else "lost")
        if self.learning:
            self._apply_to_learning(self.learning, event)
            return
        if event.ticket in self.reading.flying:
            self.reading.apply(event, time.monotonic())
            return
        piece = self.window.flying.pop(event.ticket)
        if event.what == "done":
            if pieces := self.window.done(piece):
                self._complete[piece.chunk] = pieces
        elif event.what == "delayed":
            self.window.delayed(piece, event.message, time.monotonic())
        elif event.what == "failed":
            self._verdict = "failed", event.message
        elif event.what == "crashed":
            self._crashed(piece)
        else:
            self.window.lost(piece)

    def _apply_to_learning(self, phase: LearningPhase, event: Event) -> None:
        phase.apply(event, time.monotonic())
        if phase.state.error:
            self._verdict = "failed", phase.state.error
        elif phase.state.finished:
            self.learning, self.progress = None, replace(self.progress, phase="learned")

    def _crashed(self, piece: Piece) -> None:
        size = None
        with suppress(ServiceError):
            size = self.job.chunk_size(self.reading.origin(piece.chunk), piece.chunk)
        if size is None:
            self.window.lost(piece)
        elif not self.window.crashed(piece, size):
            self._verdict = "failed", "workers crash even on an empty document: see their logs"

    def _advance(self) -> None:
        while pieces := self._complete.get(self.progress.chunks):
            if pieces[0].stop:
                self.job.join(self.reading.origin(self.progress.chunks), pieces)
            further = self.job.advanced(self.progress)
            if further is None:
                if self._checkpoint():
                    return
                raise DamagedJobError(f"the store has lost chunk {self.progress.chunks}")
            del self._complete[self.progress.chunks]
            self.progress = further
        split = self.reading.state
        if split.finished or split.chunks >= self.progress.split.chunks:  # Or it is catching up.
            self.progress = replace(self.progress, split=split)
        if split.finished and self.progress.chunks >= split.chunks and not self._verdict:
            self._verdict = "failed" if split.error else "succeeded", split.error

    def _checkpoint(self) -> bool:
        """Save the progress for other gateways. True if one of them has ended the job."""
        if not self.job.exists():
            raise JobGoneError(f"job {self.job.id} was deleted")
        if self.job.ending():
            self._verdict = "cancelled", None  # Too late to be written, whatever it says.
            return True
        now, done = time.monotonic(), self.progress.tally.done
        if not done:
            self._samples.clear()
        self._samples.append((now, done))
        cursor = self.reading.checkpoint(self.progress.chunks)
        since, earlier = self._samples[0]
        rate = round((done - earlier) / (now - since), 1) if done > earlier else None
        self.progress = replace(self.progress, rate=rate, cursor=cursor)
        if self.progress != self._saved:
            self.job.save_progress(self.progress)
        self._saved, self._checked = self.progress, now
        return False

    def _dispatch(self) -> None:
        now, reading, window = time.monotonic(), self.reading, self.window
        obstacle, size = self._broker.obstacle(self._steps), self._scheduler.window_size(self)
        finished, available = self.progress.chunks, reading.state.chunks
        while not obstacle and (piece := window.next_piece(finished, available, size, now)):
            task = Task(_ticket(), self.job.path, self._steps, piece, reading.origin(piece.chunk))
            window.flying[task.ticket] = piece
            self._send(task)
        # Reading keeps only a little ahead, so that the store holds few chunks.
        how = size // 2 + 1, window.unsent(available) < size, self._scheduler.may_split_long, now
        while not self._broker.obstacle(("split",)) and (split := reading.next_split(*how)):
            self._send(reading.start(split, _ticket(), self.job.path))
        if not reading.state.finished:
            obstacle = self._broker.obstacle(("split", *self._steps)) or reading.problem
        self._wait_for(obstacle or next(iter(window.problems.values()), None))

    def _dispatch_learning(self, phase: LearningPhase) -> None:
        obstacle = self._broker.obstacle((STEP,))
        if not obstacle and phase.is_due(time.monotonic()):
            if task := self._scheduler.start_learning(phase, _ticket(), self.job):
                self.progress = replace(self.progress, phase="learning")
                self._send(task)
            else:
                obstacle = "other jobs are learning, and few do so at once"
        self._wait_for(self._broker.obstacle((STEP, *self._steps)) or obstacle or phase.problem)

    def _send(self, task: Task) -> None:
        self._doublings[task.ticket] = self._stalls
        task = replace(task, patience=self._patience * 2**self._stalls)
        self._broker.send(task, self._events.put)

    def _wait_for(self, reason: str | None) -> None:
        if reason != self.progress.waiting:
            log("job waits" if reason else "job goes on", job=self.job.id, reason=reason)
            self.progress = replace(self.progress, waiting=reason)

    def _end(self, state: State, error: str | None) -> None:
        if self.job.end(state, self.progress, error):
            log(f"job {state}", job=self.job.id, documents=self.progress.tally.done)

    def _clean_up(self) -> None:
        if self.job.exists():
            self.job.tidy()
        else:
            self.job.wipe()
        self._scheduler.release(self.job)


def _ticket() -> str:
    return secrets.token_hex(10)
