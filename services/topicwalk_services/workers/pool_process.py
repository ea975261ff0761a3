"""One process of a Celery worker's pool: its heartbeat, and what it does with a message."""

import functools
import logging
import os
import secrets
import socket
import threading
import time
from contextlib import suppress
from typing import Any, NamedTuple

import msgspec
from celery import Celery
from kombu.exceptions import KombuError
from redis import RedisError

from topicwalk.errors import ServiceError
from topicwalk_services.jobs import celery_app as shared
from topicwalk_services.jobs.leases import knows_gateway
from topicwalk_services.jobs.messages import Event, Report, Task
from topicwalk_services.jobs.store import open_store
from topicwalk_services.logs import log
from topicwalk_services.settings import Settings
from topicwalk_services.workers import packing
from topicwalk_services.workers.child import LongSplits
from topicwalk_services.workers.steps import INPUT_TYPES, perform


class _Held(NamedTuple):
    ticket: str
    gateway: str
    deadline: float


class PoolProcess:
    """It is made after the fork, with connections of its own."""

    def __init__(self, app: Celery, url: str, settings: Settings, kinds: list[str]) -> None:
        self._app = app
        self._settings = settings
        self._kinds = kinds
        self._name = secrets.token_hex(8)
        self._redis: Any = shared.connect(url)
        self._store = open_store(settings.store)
        self._splits = LongSplits(settings)
        self._held: _Held | None = None
        self._astray = False
        threading.Thread(target=self._beat, name="heartbeat", daemon=True).start()

    def _beat(self) -> None:
        lifetime = int(self._settings.lost_after * 1000 / 2)
        while True:
            held = self._held
            if held and time.monotonic() > held.deadline:
                self._give_up(held)
            tickets = [*([held.ticket] if held else []), *self._splits.children]
            beat = shared.Heartbeat(self._kinds, tickets, socket.gethostname())
            with suppress(RedisError), self._redis.pipeline() as commands:
                commands.set(
                    shared.heartbeat_key(self._name), msgspec.json.encode(beat), px=lifetime
                )
                commands.sadd(shared.WORKERS, self._name)
                commands.execute()
            time.sleep(self._settings.beat)

    def _give_up(self, held: _Held) -> None:
        """Only its end frees a process that hangs. Celery starts another."""
        log("task stalled", logging.WARNING, ticket=held.ticket)
        self._report(held.gateway, Event(held.ticket, "stalled"))
        self.close()
        os._exit(1)

    def close(self) -> None:
        self._splits.close()
        with suppress(RedisError):
            self._redis.delete(shared.heartbeat_key(self._name))

    def _report(self, gateway: str, event: Event) -> None:
        """If it does not arrive, the gateway finds the task lost."""
        key = shared.events_key(gateway)
        with suppress(RedisError), self._redis.pipeline(transaction=False) as commands:
            commands.rpush(key, msgspec.json.encode(event))
            commands.expire(key, 600)
            if event.is_outcome:
                commands.delete(shared.working_key(event.ticket), shared.place_key(event.ticket))
            commands.execute()
        if event.what == "delayed" and (event.astray or not self._shares_store(gateway)):
            log("worker rests", logging.WARNING, reason=event.message)
            self._astray = True

    def _shares_store(self, gateway: str) -> bool:
        with suppress(ServiceError):
            return knows_gateway(self._store, gateway)
        return False

    def run(self, step: str, task: Task, seconds: dict[str, float], gateway: str) -> None:
        def report(event: Event) -> None:
            self._held = _Held(task.ticket, gateway, time.monotonic() + task.patience)
            self._report(gateway, event)

        if task.long:
            self._splits.start(task, functools.partial(self._report, gateway))
        else:
            self._held = _Held(task.ticket, gateway, time.monotonic() + task.patience)
            try:
                self._run(step, task, seconds, gateway, report)
            except (KombuError, RedisError) as error:
                report(Event(task.ticket, "delayed", f"the broker cannot be used: {error}"))
            finally:
                self._held = None
        if self._astray:
            # Failing is quicker than working, so without a rest it would take most of the tasks.
            self._astray = False
            time.sleep(self._settings.lost_after)

    def _run(
        self, step: str, task: Task, seconds: dict[str, float], gateway: str, report: Report
    ) -> None:
        self._redis.set(shared.working_key(task.ticket), b"", ex=shared.KEY_SECONDS)
        given: object = None
        if step in INPUT_TYPES:
            data = self._redis.getdel(shared.batch_key(task.ticket, step))
            if data is None:
                report(Event(task.ticket, "lost"))
                return
            given = packing.unpack(data, INPUT_TYPES[step])
        output = perform(self._store, task, [step], given, seconds, report)
        if isinstance(output, Event):
            report(output)
            return
        following = task.steps[task.steps.index(step) + 1]
        key = shared.batch_key(task.ticket, following)
        self._redis.set(key, packing.pack(output), ex=shared.KEY_SECONDS)
        self._redis.delete(shared.working_key(task.ticket))
        shared.send_step(self._app, self._redis, task, following, seconds, gateway)
