"""Probes, metrics and the web page."""

import functools
import mimetypes
from pathlib import Path

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST

from topicwalk.errors import ServiceError
from topicwalk_services.gateway.problems import json_response
from topicwalk_services.gateway.state import GATEWAY
from topicwalk_services.jobs.messages import QUEUES

_PAGE = Path(__file__).with_name("page")
_PAGE_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


async def health(request: web.Request) -> web.Response:
    return json_response({"status": "ok"})


async def readiness(request: web.Request) -> web.Response:
    """It needs no key, so it leaves addresses and reasons to the log and the jobs' status."""
    coordinator = request.app[GATEWAY].coordinator
    for part, trouble in ("store", coordinator.problem), ("broker", coordinator.broker.problem):
        if trouble:
            raise ServiceError(f"the {part} cannot be used: the gateway's log says why")
    workers = {kind: coordinator.broker.workers.get(kind, 0) for kind in QUEUES}
    return json_response({"status": "ready", "workers": workers})


async def metrics(request: web.Request) -> web.Response:
    gateway = request.app[GATEWAY]
    body = gateway.metrics.render(gateway.coordinator)
    return web.Response(body=body, headers={"Content-Type": CONTENT_TYPE_LATEST})


@functools.cache
def _page_files() -> dict[str, Path]:
    return {path.name: path for path in _PAGE.glob("*.*")}


async def page(request: web.Request) -> web.Response:
    path = _page_files().get(request.match_info.get("name", "index.html"))
    if path is None:
        raise web.HTTPNotFound
    media_type = mimetypes.guess_type(path.name)[0] or "application/octet-stream"
    return web.Response(
        body=path.read_bytes(), content_type=media_type, charset="utf-8", headers=_PAGE_HEADERS
    )
