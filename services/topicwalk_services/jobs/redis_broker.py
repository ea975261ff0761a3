"""The gateway's side of Redis: it sends Celery tasks, and notices those that have gone silent."""

import logging
import threading
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import msgspec
from kombu.exceptions import KombuError
from redis import RedisError

from topicwalk_services.jobs import celery_app as shared
from topicwalk_services.jobs.broker import Broker
from topicwalk_services.jobs.messages import QUEUES, Event, Report, Task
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
        with suppress(KombuError, RedisError):  # It will be found lost, and be sent again.
            shared.send_step(self._app, self._redis, task, task.steps[0], {}, self.name)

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
                if popped := self._redis.blpop([shared.events_key(self.name)], min(pause, 1)):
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
        tickets, queues = list(self._flights), list(QUEUES.values())
        snapshot = self._redis.pipeline()
        for queue in queues:
            snapshot.llen(queue)
        keys = *map(shared.count_key, queues), *map(shared.heartbeat_key, names)
        *lengths, values = snapshot.mget([*keys, *map(shared.place_key, tickets)]).execute()
        counts, beats, places = values[: len(queues)], values[len(queues) :], values[len(keys) :]
        beats = beats[: len(names)]
        if dead := [name for name, beat in zip(names, beats, strict=True) if beat is None]:
            self._redis.srem(shared.WORKERS, *dead)
        alive = [msgspec.json.decode(beat, type=shared.Heartbeat) for beat in beats if beat]
        self.workers = Counter(kind for beat in alive for kind in beat.kinds)
        self.slots, self.problem = len(alive), None
        self._depths = dict(zip(queues, lengths, strict=True))
        given = {queue: int(count or 0) for queue, count in zip(queues, counts, strict=True)}

        def is_queued(place: bytes) -> bool:
            queue, number = place.decode().split()
            return given[queue] - int(number) < self._depths[queue]

        seen = {t for t, place in zip(tickets, places, strict=True) if place and is_queued(place)}
        self._find_silent(seen | {ticket for beat in alive for ticket in beat.tickets})

    def _find_silent(self, seen: set[str]) -> None:
        """A heartbeat lasts for half of `lost_after`, and a ticket may be unseen for the rest."""
        now = time.monotonic()
        for ticket, flight in list(self._flights.items()):
            if ticket not in self._replies:
                del self._flights[ticket]
            elif ticket in seen:
                flight.last_seen = now
            elif now - flight.last_seen > self._settings.lost_after / 2:
                batches = (shared.batch_key(ticket, step) for step in flight.steps)
                self._redis.delete(shared.place_key(ticket), *batches)
                crashed = self._redis.delete(shared.working_key(ticket))
                self._deliver(Event(ticket, "crashed" if crashed else "lost"))
