"""The gateway's side of Redis: it sends Celery chains, and notices those that have gone silent."""

import logging
import secrets
import threading
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import msgspec
from celery import chain
from kombu.exceptions import KombuError
from redis import RedisError

from topicwalk_services.jobs import celery_app as shared
from topicwalk_services.jobs.broker import Broker
from topicwalk_services.jobs.messages import QUEUES, WORKER_OF_STEP, Event, Report, Task
from topicwalk_services.logs import log
from topicwalk_services.settings import Settings


@dataclass
class _Flight:
    steps: tuple[str, ...]
    last_seen: float


class RedisBroker(Broker):
    def __init__(self, url: str, settings: Settings, observe: Report) -> None:
        super().__init__(observe)
        self._settings = settings
        self._name = secrets.token_hex(8)
        self._app = shared.make_app(url)
        self._redis: Any = shared.connect(url)
        self._flights: dict[str, _Flight] = {}
        self._depths: dict[str, int] = {}
        self._closing = threading.Event()
        self.problem = "the broker has not answered yet"
        threading.Thread(target=self._listen, name="broker", daemon=True).start()

    def send(self, task: Task, reply: Report) -> None:
        self._replies[task.ticket] = reply
        self._flights[task.ticket] = _Flight(task.steps, time.monotonic())
        arguments = msgspec.json.encode(task).decode(), self._name
        links = (
            self._app.signature(
                shared.task_name(step),
                arguments,
                queue=QUEUES[WORKER_OF_STEP[step]],
                task_id=f"{task.ticket}-{step}",
            )
            for step in task.steps
        )
        with suppress(KombuError, RedisError):  # It will be found lost, and be sent again.
            chain(*links, app=self._app).apply_async(({},))

    def depths(self) -> dict[str, int]:
        return self._depths

    def close(self) -> None:
        self._closing.set()

    def _listen(self) -> None:
        beat, watched = self._settings.beat, 0.0
        while not self._closing.is_set():
            try:
                # Without workers, look often: a job may be waiting for the first of them.
                pause = beat if len(self.workers) == len(QUEUES) else min(beat, 0.2)
                if time.monotonic() - watched >= pause:
                    self._watch()
                    watched = time.monotonic()
                if popped := self._redis.blpop([shared.events_key(self._name)], min(pause, 1)):
                    self._deliver(msgspec.json.decode(popped[1], type=Event))
            except RedisError as error:
                self._note_outage(error)
                self._closing.wait(min(beat, 1))

    def _note_outage(self, error: RedisError) -> None:
        problem = f"the broker cannot be used: {error}"
        if problem != self.problem:
            log("broker down", logging.WARNING, reason=str(error))
        self.problem, self.workers, self.slots = problem, {}, 0
        for flight in list(self._flights.values()):  # Workers get time to show up again.
            flight.last_seen = time.monotonic()

    def _watch(self) -> None:
        names = [name.decode() for name in self._redis.smembers(shared.WORKERS)]
        snapshot = self._redis.pipeline()
        for queue in QUEUES.values():
            snapshot.lrange(queue, 0, -1)
        for name in names:
            snapshot.get(shared.heartbeat_key(name))
        answers = snapshot.execute()
        queues, beats = answers[: len(QUEUES)], answers[len(QUEUES) :]
        if dead := [name for name, beat in zip(names, beats, strict=True) if beat is None]:
            self._redis.srem(shared.WORKERS, *dead)
        alive = [msgspec.json.decode(beat, type=shared.Heartbeat) for beat in beats if beat]
        self.workers = Counter(kind for beat in alive for kind in beat.kinds)
        self.slots, self.problem = len(alive), None
        self._depths = dict(zip(QUEUES.values(), map(len, queues), strict=True))
        queued = b"".join(message for queue in queues for message in queue)
        self._find_silent({ticket for beat in alive for ticket in beat.tickets}, queued)

    def _find_silent(self, held: set[str], queued: bytes) -> None:
        """A heartbeat lasts for half of `lost_after`, and a ticket may be unseen for the rest."""
        now = time.monotonic()
        for ticket, flight in list(self._flights.items()):
            if ticket not in self._replies:
                del self._flights[ticket]
            elif ticket in held or ticket.encode() in queued:
                flight.last_seen = now
            elif now - flight.last_seen > self._settings.lost_after / 2:
                self._redis.delete(*(shared.batch_key(ticket, step) for step in flight.steps))
                crashed = self._redis.delete(shared.working_key(ticket))
                self._deliver(Event(ticket, "crashed" if crashed else "lost"))
