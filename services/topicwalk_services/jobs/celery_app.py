"""What gateways and workers agree on in Redis. All of it may vanish at any time.

Celery's own redelivery is switched off: it is slow, repeats long tasks, and never gives up on a
task that kills its worker. The coordinator sends again what has gone silent.
"""

from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

import msgspec
from celery import Celery
from redis import Redis
from redis.backoff import NoBackoff
from redis.connection import Encoder, PythonRespSerializer
from redis.retry import Retry

from topicwalk_services.jobs.messages import QUEUES, WORKER_OF_STEP, Task

TASK = "topicwalk.step"
WORKERS = "topicwalk:workers"
KEY_SECONDS = 24 * 3600  # Only matters when whoever should have removed the key has died.
_SOCKETS = {"socket_timeout": 10, "socket_connect_timeout": 3, "socket_keepalive": True}


class Heartbeat(msgspec.Struct):
    """A worker process: the kinds of worker that it is, and the tickets that it is busy with."""

    kinds: list[str]
    tickets: list[str]
    host: str


def heartbeat_key(worker: str) -> str:
    return f"topicwalk:worker:{worker}"


def working_key(ticket: str) -> str:
    """Exists while a step runs. If it outlives its worker, the step may have killed it."""
    return f"topicwalk:working:{ticket}"


def batch_key(ticket: str, step: str) -> str:
    """A step's input. It lies beside the message, since Celery would copy and base64-encode it."""
    return f"topicwalk:batch:{ticket}:{step}"


def place_key(ticket: str) -> str:
    """The queue of a ticket's latest message, and how many that queue had been given by then."""
    return f"topicwalk:place:{ticket}"


def count_key(queue: str) -> str:
    return f"topicwalk:count:{queue}"


def events_key(gateway: str) -> str:
    return f"topicwalk:events:{gateway}"


def send_step(
    app: Celery, redis: Any, task: Task, step: str, seconds: dict[str, float], gateway: str
) -> None:
    """Queues are first in, first out, so a message's number tells whether it still waits."""
    queue = QUEUES[WORKER_OF_STEP[step]]
    number = redis.incr(count_key(queue))
    redis.set(place_key(task.ticket), f"{queue} {number}", ex=KEY_SECONDS)
    arguments = step, msgspec.json.encode(task).decode(), seconds, gateway
    app.send_task(TASK, arguments, queue=queue, task_id=f"{task.ticket}-{step}", argsrepr=step)


def connect(url: str) -> Redis:
    """This packer sends a batch as it is. That of hiredis copies it, at eight times the cost."""
    packer = PythonRespSerializer(6000, Encoder("utf-8", "strict", False).encode)
    return Redis.from_url(url, retry=Retry(NoBackoff(), 0), command_packer=packer, **_SOCKETS)


def _verified(url: str) -> str:
    """Celery checks no certificate unless its address says so. redis-py checks by default."""
    address = urlsplit(url)
    if address.scheme != "rediss":
        return url
    query = {"ssl_cert_reqs": "required", **dict(parse_qsl(address.query))}
    query.setdefault("ssl_check_hostname", str(query["ssl_cert_reqs"] == "required"))
    return address._replace(query=urlencode(query)).geturl()


def make_app(url: str) -> Celery:
    app = Celery("topicwalk", broker=_verified(url), fixups=[])
    app.conf.update(
        accept_content=["json"],
        task_ignore_result=True,
        task_publish_retry=False,
        # Together: a process reserves no message but the one that it is working on.
        task_acks_late=True,
        worker_prefetch_multiplier=1,
        worker_enable_prefetch_count_reduction=False,
        worker_cancel_long_running_tasks_on_connection_loss=False,
        worker_enable_remote_control=False,
        worker_lost_wait=0.5,
        worker_proc_alive_timeout=60,
        worker_redirect_stdouts=False,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        # With acknowledgements kept in Redis, one that fails in an outage holds its place for
        # ever, and the worker takes no more tasks.
        broker_transport_options={**_SOCKETS, "max_retries": 0, "ack_emulation": False},
    )
    return app
