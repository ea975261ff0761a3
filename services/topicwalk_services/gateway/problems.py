"""Errors as application/problem+json."""

from http import HTTPStatus

import msgspec
from aiohttp import web
from pydantic import ValidationError

from topicwalk.errors import LimitError, MissingExtraError, ServiceError, TopicwalkError
from topicwalk_services.jobs.coordinator import TooManyJobsError
from topicwalk_services.jobs.job import DamagedJobError, JobGoneError
from topicwalk_services.jobs.model_catalog import ModelConflictError
from topicwalk_services.logs import log_exception

MEDIA_TYPE = "application/problem+json"
_MAX_DETAIL = 2_000
_STATUSES: list[tuple[type[Exception], int]] = [
    (JobGoneError, 404),
    (ModelConflictError, 409),
    (LimitError, 413),
    (TooManyJobsError, 429),
    (DamagedJobError, 500),
    (ServiceError, 503),
    (TopicwalkError, 422),
]
_HEADERS = {
    401: {"WWW-Authenticate": "Bearer"},
    429: {"Retry-After": "10"},
    503: {"Retry-After": "2"},
}


class RefusalError(Exception):
    """An answer that only HTTP has a word for."""

    def __init__(self, status: int, detail: str) -> None:
        super().__init__(detail)
        self.status = status


def json_response(value: object, status: int = 200) -> web.Response:
    body = msgspec.json.encode(value) + b"\n"
    return web.Response(body=body, status=status, content_type="application/json")


def problem(status: int, detail: str) -> web.Response:
    detail = detail[:_MAX_DETAIL].encode(errors="replace").decode()
    body = {"title": HTTPStatus(status).phrase, "status": status, "detail": detail}
    response = json_response(body, status)
    response.content_type = MEDIA_TYPE
    response.headers.update(_HEADERS.get(status, {}))
    return response


def problem_of(error: Exception) -> web.Response:
    if isinstance(error, RefusalError):
        return problem(error.status, str(error))
    if isinstance(error, web.HTTPMethodNotAllowed):
        response = problem(405, f"this route takes {' or '.join(sorted(error.allowed_methods))}")
        response.headers["Allow"] = error.headers["Allow"]
        return response
    if isinstance(error, web.HTTPNotFound):
        return problem(404, "there is no such route: /openapi.json lists them")
    if isinstance(error, ValidationError):
        return problem(422, "; ".join(map(_describe, error.errors()[:5])))
    if isinstance(error, RecursionError):
        return problem(422, "the request is nested too deeply")
    if isinstance(error, ConnectionError | web.RequestPayloadError):
        return problem(400, "the request's body was cut short")
    if isinstance(error, MissingExtraError):
        return problem(501, f"on the gateway, {error}")
    for kind, status in _STATUSES:
        if isinstance(error, kind):
            return problem(status, str(error))
    log_exception("request raised")
    return problem(500, "an internal error: the gateway's log says where")


def _describe(error: object) -> str:
    assert isinstance(error, dict)
    name = error["loc"][0] if error["loc"] else "the request"
    if error["type"] == "extra_forbidden":
        return f"there is no option {name!r} here"
    return f"{name}: {error['msg']}"
