"""A Celery worker for the queues of one stage, or of all."""

import functools
import logging
import secrets
import socket
import threading
import time
import warnings
from contextlib import suppress
from typing import Any

import billiard
import msgspec
from celery import signals
from celery.exceptions import CPendingDeprecationWarning
from celery.worker.consumer import Consumer
from celery.worker.state import maybe_shutdown
from redis import RedisError

from topicwalk import batch
from topicwalk.extras import require
from topicwalk_services.jobs import celery_app as shared
from topicwalk_services.jobs.messages import QUEUES, WORKER_OF_STEP, Event, Task
from topicwalk_services.jobs.store import open_store
from topicwalk_services.logs import log
from topicwalk_services.settings import Settings
from topicwalk_services.workers.child import LongSplits
from topicwalk_services.workers.steps import INPUT_TYPES, perform


class PromptConsumer(Consumer):
    def ensure_connected(self, conn: Any) -> Any:
        """Try every second. Celery's pauses grow to 30, and no setting shortens them."""

        def warn(error: Exception, pause: float) -> None:
            if pause == 0:
                log("broker down", logging.WARNING, reason=str(error))

        pauses = {"interval_start": 0, "interval_step": 1, "interval_max": 1}
        conn.ensure_connection(warn, None, callback=maybe_shutdown, **pauses)
        self.first_connection_attempt = False
        return conn


class _Process:
    """One process of the pool. It is made after the fork, with connections of its own."""

    def __init__(self, url: str, settings: Settings, kinds: list[str]) -> None:
        self._settings = settings
        self._kinds = kinds
        self._name = secrets.token_hex(8)
        self._redis: Any = shared.connect(url)
        self._store = open_store(settings.store)
        self._splits = LongSplits(settings)
        self._held: list[str] = []
        threading.Thread(target=self._beat, name="heartbeat", daemon=True).start()

    def _beat(self) -> None:
        lifetime = int(self._settings.lost_after * 1000 / 2)
        while True:
            tickets = [*self._held, *self._splits.children]
            beat = shared.Heartbeat(self._kinds, tickets, socket.gethostname())
            with suppress(RedisError), self._redis.pipeline() as commands:
                commands.set(
                    shared.heartbeat_key(self._name), msgspec.json.encode(beat), px=lifetime
                )
                commands.sadd(shared.WORKERS, self._name)
                commands.execute()
            time.sleep(self._settings.beat)

    def close(self) -> None:
        self._splits.close()
        with suppress(RedisError):
            self._redis.delete(shared.heartbeat_key(self._name))

    def _report(self, gateway: str, event: Event) -> None:
        """If it does not arrive, the gateway finds the task lost."""
        key = shared.events_key(gateway)
        with suppress(RedisError), self._redis.pipeline() as commands:
            if event.is_outcome:
                commands.delete(shared.working_key(event.ticket))
            commands.rpush(key, msgspec.json.encode(event))
            commands.expire(key, 600)
            commands.execute()

    def run(self, step: str, task: Task, seconds: dict[str, float], gateway: str) -> bool:
        """Whether the chain goes on."""
        report = functools.partial(self._report, gateway)
        if task.long:
            self._splits.start(task, report)
            return False
        self._held = [task.ticket]
        try:
            self._redis.set(shared.working_key(task.ticket), b"", ex=shared.KEY_SECONDS)
            given: object = None
            if step in INPUT_TYPES:
                data = self._redis.getdel(shared.batch_key(task.ticket, step))
                if data is None:
                    report(Event(task.ticket, "lost"))
                    return False
                given = batch.loads(data, INPUT_TYPES[step])
            output = perform(self._store, task, [step], given, seconds, report)
            if isinstance(output, Event):
                report(output)
                return False
            self._hand_on(task, task.steps[task.steps.index(step) + 1], output)
            return True
        except RedisError as error:
            report(Event(task.ticket, "delayed", f"the broker cannot be used: {error}"))
            return False
        finally:
            self._held = []

    def _hand_on(self, task: Task, step: str, output: object) -> None:
        key = shared.batch_key(task.ticket, step)
        self._redis.set(key, batch.dumps(output), ex=shared.KEY_SECONDS)
        self._redis.delete(shared.working_key(task.ticket))


def _keep_our_logging(**_: object) -> None:
    """With a receiver, Celery leaves logging alone. The pool's log tells of killed processes."""
    billiard.get_logger().propagate = True


def run_worker(url: str, settings: Settings, kinds: list[str]) -> int:
    """Work until SIGTERM, and return the exit code."""
    import topicwalk.pipeline  # noqa: F401  Imported before the fork, so that it is shared.

    if settings.store.startswith("s3://"):
        require("s3fs", "s3")
    warnings.simplefilter("ignore", CPendingDeprecationWarning)
    app = shared.make_app(url)
    app.conf.worker_consumer = f"{__name__}:PromptConsumer"
    process = functools.cache(lambda: _Process(url, settings, kinds))

    def declare(step: str) -> None:
        @app.task(name=shared.task_name(step), bind=True)
        def run_step(self: Any, seconds: dict[str, float], task: str, gateway: str) -> object:
            if not process().run(step, msgspec.json.decode(task, type=Task), seconds, gateway):
                self.request.chain = None
            return seconds

    for step in WORKER_OF_STEP:
        declare(step)
    signals.setup_logging.connect(_keep_our_logging)
    signals.worker_process_init.connect(lambda **_: process(), weak=False)
    signals.worker_process_shutdown.connect(lambda **_: process().close(), weak=False)
    log("worker started", stages=kinds, concurrency=settings.concurrency)
    worker = app.Worker(
        hostname=f"topicwalk-{secrets.token_hex(4)}",
        queues=[QUEUES[kind] for kind in kinds],
        concurrency=settings.concurrency,
        without_mingle=True,
        without_gossip=True,
        without_heartbeat=True,
        quiet=True,
    )
    worker.start()
    return worker.exitcode or 0
