"""The routes, what surrounds every request, and the server's life."""

import asyncio
import logging
import signal
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from aiohttp import web
from aiohttp.typedefs import Handler

from topicwalk.errors import OptionsError, TopicwalkError
from topicwalk_services.gateway import (
    answers,
    job_routes,
    model_routes,
    operations,
    spotlight,
    topic_routes,
)
from topicwalk_services.gateway.openapi import openapi
from topicwalk_services.gateway.problems import problem_of
from topicwalk_services.gateway.state import GATEWAY, OWNER, STREAMING, Gateway
from topicwalk_services.gateway.submit import submit
from topicwalk_services.jobs.kinds import CLASSIFY
from topicwalk_services.logs import log
from topicwalk_services.settings import Settings

ROUTES = [
    web.post("/v1/classify", answers.classify),
    web.post("/v1/categories", answers.articles),
    web.post("/v1/types", answers.articles),
    web.get("/v1/topics", topic_routes.listing),
    web.post("/v1/topics", topic_routes.interpret),
    web.post("/v1/topics/file", topic_routes.convert),
    web.post("/v1/jobs", submit),
    web.get("/v1/jobs", job_routes.listing),
    web.get("/v1/jobs/{id}", job_routes.status),
    web.delete("/v1/jobs/{id}", job_routes.delete),
    web.get("/v1/jobs/{id}/results", job_routes.results, allow_head=False),
    web.get("/v1/jobs/{id}/summary", job_routes.summary),
    web.get("/v1/jobs/{id}/topics", job_routes.topics),
    web.post("/v1/jobs/{id}/cancel", job_routes.cancel),
    web.get("/v1/models", model_routes.listing),
    web.get("/v1/models/{name}", model_routes.download, allow_head=False),
    web.put("/v1/models/{name}", model_routes.upload),
    web.delete("/v1/models/{name}", model_routes.delete),
    *(
        web.route(method, f"/rest/{action}", spotlight.answer)
        for action in spotlight.ACTIONS
        for method in ("GET", "POST")
    ),
    web.get("/healthz", operations.health),
    web.get("/readyz", operations.readiness),
    web.get("/metrics", operations.metrics),
    web.get("/openapi.json", openapi),
    web.get("/", operations.page),
    web.get("/page/{name}", operations.page),
]
_KEYLESS = {"/healthz", "/readyz", "/openapi.json", "/", "/page/{name}"}
_UNKNOWN_ROUTE = "unknown"
_STORE_THREADS = 32
_MAX_REQUEST_LINE = 1 << 16
_SHUTDOWN_SECONDS = 5


@web.middleware
async def _around(request: web.Request, handler: Handler) -> web.StreamResponse:
    gateway, started = request.app[GATEWAY], time.perf_counter()
    resource = request.match_info.route.resource
    route = resource.canonical if resource else _UNKNOWN_ROUTE
    try:
        if resource and route not in _KEYLESS:
            request[OWNER] = gateway.access.owner(request)
        response = await handler(request)
    except Exception as error:
        response = problem_of(error)
        if STREAMING in request and request.transport:
            request.transport.abort()  # So that half a download cannot pass for a whole one.
    seconds = time.perf_counter() - started
    gateway.metrics.observe_request(route, response.status, seconds)
    # The route's pattern is logged, never the path or query, which hold users' words.
    level = logging.INFO if response.status >= 400 and route != "/readyz" else logging.DEBUG
    log("request", level, method=request.method, route=route, status=response.status)
    return response


async def _warm_up(gateway: Gateway) -> None:
    """Compile the starter and the kernels now, and not while the first client waits."""
    with suppress(TopicwalkError, OSError):
        engine = await gateway.engines.get(CLASSIFY, {}, gateway.models("nobody"))
        await engine.classify("1", "The court upheld the treaty.")


async def serve(settings: Settings, announce: Callable[[str], None]) -> None:
    """Serve until SIGTERM or SIGINT."""
    loop, stop = asyncio.get_running_loop(), asyncio.Event()
    loop.set_default_executor(ThreadPoolExecutor(_STORE_THREADS, "store"))
    sys.setswitchinterval(0.001)  # A thread that writes CSV must not delay every request by 5 ms.
    for number in (signal.SIGTERM, signal.SIGINT):
        try:
            loop.add_signal_handler(number, stop.set)
        except NotImplementedError:  # On Windows.
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    app = web.Application(middlewares=[_around])
    app.add_routes(ROUTES)
    gateway = app[GATEWAY] = Gateway(settings)
    runner = web.AppRunner(
        app,
        access_log=None,
        auto_decompress=False,
        max_line_size=_MAX_REQUEST_LINE,
        read_bufsize=1 << 20,
        shutdown_timeout=_SHUTDOWN_SECONDS,
    )
    await runner.setup()
    try:
        await asyncio.to_thread(gateway.coordinator.start)
        announce(await _listen(runner, settings))
        warming = asyncio.create_task(_warm_up(gateway))
        await stop.wait()
        warming.cancel()
    finally:
        gateway.end_long_polls()
        await runner.cleanup()
        await asyncio.to_thread(gateway.coordinator.close)
        gateway.engines.threads.shutdown(wait=False, cancel_futures=True)
    log("gateway stopped")


async def _listen(runner: web.AppRunner, settings: Settings) -> str:
    try:
        await web.TCPSite(runner, settings.host, settings.port).start()
    except OSError as error:
        reason = str(error.strerror).rpartition(": ")[2]
        raise OptionsError(
            f"cannot listen on {settings.host} port {settings.port} ({reason}): "
            "choose another with --host or --port"
        ) from error
    host = f"[{settings.host}]" if ":" in settings.host else settings.host
    return f"http://{host}:{runner.addresses[0][1]}"
