"""Calling a service: with retries, and side by side."""

import random
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from http import HTTPStatus
from threading import Event
from typing import Any, TypeVar
from urllib.parse import urlencode

from urllib3 import make_headers

from topicwalk import web
from topicwalk.errors import ServiceError
from topicwalk.outside.settings import Service

T = TypeVar("T")
R = TypeVar("R")

_FIRST_PAUSE = 0.1
_LONGEST_PAUSE = 5.0
_MISCONFIGURED = {401, 404, 405, 406}  # Not 403: public services send it under load.


class Fault(Exception):
    """One try failed. The message goes on from the service's name, and holds no address or secret.

    `wait` is how long the service asked us to stay away. A `lasting` fault is not tried again.
    """

    def __init__(self, message: str, wait: float = 0, lasting: bool = False) -> None:
        super().__init__(message)
        self.wait, self.lasting = wait, lasting


def status_fault(service: Service, status: int, retry_after: str | None = None) -> Fault:
    phrase = next((known.phrase for known in HTTPStatus if known == status), "")
    message = f"answers HTTP {status} {phrase}".strip()
    if status in _MISCONFIGURED or status < 400:
        return wrong_address(service, message)
    return Fault(message, wait=int(retry_after) if retry_after and retry_after.isdecimal() else 0)


def wrong_address(service: Service, symptom: str, lasting: bool = True) -> Fault:
    remedy = f"check {service.variable()}, which should be like {service.example}"
    return Fault(f"{symptom}: {remedy}", lasting=lasting)


def connection_fault(service: Service, error: BaseException) -> Fault:
    if (reason := web.reason(error)) == "timed out":
        return Fault(f"did not answer in time (see {service.variable('timeout')})")
    return Fault(f"cannot be reached ({reason}): start it, or check {service.variable()}")


def post_form(
    service: Service, url: str, form: dict[str, Any], accept: str, **settings: Any
) -> web.Response:
    """One try. The settings are those of `web.request`."""
    login = ":".join(service.credentials) if service.credentials else None
    headers = make_headers(basic_auth=login) | {
        "Accept": accept,
        "Content-Type": "application/x-www-form-urlencoded; charset=UTF-8",
    }
    try:
        return web.request(
            "POST", url, body=urlencode(form), headers=headers, timeout=service.timeout, **settings
        )
    except web.HTTPError as error:
        raise connection_fault(service, error) from error


def retrying(service: Service, attempt: Callable[[], R]) -> R:
    """Try again, with growing pauses, until `retry_seconds` after the first fault.

    This is above HTTP: Neo4j does not speak it, and the others send bad answers with status 200.
    """
    deadline, pause = None, _FIRST_PAUSE
    while True:
        try:
            return attempt()
        except Fault as fault:
            deadline = deadline or time.monotonic() + service.retry_seconds
            left = deadline - time.monotonic()
            if fault.lasting or fault.wait >= left:
                raise ServiceError(f"{service.title} {fault}") from fault
            time.sleep(min(max(fault.wait, pause * random.uniform(0.5, 1)), left))
            pause = min(2 * pause, _LONGEST_PAUSE)


def concurrently(call: Callable[[T], R], items: Sequence[T], threads: int) -> list[R]:
    """The results in order. After one call has failed, no other is started."""
    if len(items) < 2 or threads == 1:
        return list(map(call, items))
    failed = Event()

    def guarded(item: T) -> list[R]:
        try:
            return [] if failed.is_set() else [call(item)]
        except BaseException:
            failed.set()
            raise

    with ThreadPoolExecutor(threads) as pool:
        return [result for results in pool.map(guarded, items) for result in results]
