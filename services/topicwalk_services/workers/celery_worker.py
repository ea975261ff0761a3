"""A Celery worker for the queues of one stage, or of all."""

import functools
import logging
import secrets
import warnings
from typing import Any

import billiard
import msgspec
from celery import current_app, shared_task, signals
from celery.exceptions import CPendingDeprecationWarning
from celery.worker.consumer import Consumer
from celery.worker.state import maybe_shutdown

from topicwalk.extras import require
from topicwalk_services.jobs import celery_app as shared
from topicwalk_services.jobs.messages import QUEUES, Task
from topicwalk_services.logs import log, start_logging
from topicwalk_services.settings import Settings
from topicwalk_services.workers.pool_process import PoolProcess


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


@functools.cache
def _process() -> PoolProcess:
    """A process may be spawned and not forked, as on macOS. It then has only the app's settings."""
    app = current_app._get_current_object()
    url, settings, kinds = app.conf.topicwalk
    start_logging(settings.log_level)
    return PoolProcess(app, url, settings, kinds)


@shared_task(name=shared.TASK)
def run_step(step: str, task: str, seconds: dict[str, float], gateway: str) -> None:
    _process().run(step, msgspec.json.decode(task, type=Task), seconds, gateway)


@signals.worker_process_init.connect
def _start_process(**_: object) -> None:
    _process()


@signals.worker_process_shutdown.connect
def _close_process(**_: object) -> None:
    _process().close()


@signals.setup_logging.connect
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
    app.conf.update(
        worker_consumer=f"{__name__}:PromptConsumer",
        imports=[__name__],
        topicwalk=(url, settings, kinds),
    )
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
