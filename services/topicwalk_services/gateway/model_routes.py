"""The routes of a key's learned models."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

from aiohttp import web

from topicwalk.options import Options
from topicwalk_services.gateway import bodies
from topicwalk_services.gateway.models import ModelInfo, ModelList
from topicwalk_services.gateway.problems import RefusalError, json_response
from topicwalk_services.gateway.state import GATEWAY, OWNER
from topicwalk_services.jobs import kinds
from topicwalk_services.jobs.model_catalog import ModelCatalog, NoSuchModelError

T = TypeVar("T")

_TOO_LARGE = "send a file that `topicwalk learn` made, or raise TOPICWALK_MAX_MODEL_BYTES"


def _catalog(request: web.Request) -> ModelCatalog:
    return request.app[GATEWAY].models(request[OWNER])


async def _with_name(request: web.Request, action: Callable[[str], T]) -> T:
    try:
        return await asyncio.to_thread(action, request.match_info["name"])
    except NoSuchModelError as error:
        raise RefusalError(404, str(error)) from None


async def listing(request: web.Request) -> web.Response:
    found = await asyncio.to_thread(list, _catalog(request).descriptions())
    return json_response(ModelList.model_validate({"models": found}).model_dump())


async def download(request: web.Request) -> web.Response:
    return web.Response(
        body=await _with_name(request, _catalog(request).read),
        content_type="application/octet-stream",
        headers={"Content-Disposition": "attachment"},
    )


async def upload(request: web.Request) -> web.Response:
    """A file is stored only if this gateway can classify with it."""
    gateway, catalog, name = request.app[GATEWAY], _catalog(request), request.match_info["name"]
    limit = gateway.settings.max_model_bytes
    bodies.refuse_encoded(request)
    bodies.check_size(request.content_length, limit, _TOO_LARGE)
    async with bodies.unless_stalled(request, gateway.settings.hung_after):
        blocks = bodies.limited(request.content.iter_any(), limit, _TOO_LARGE)
        content = b"".join([block async for block in blocks])
    await asyncio.get_running_loop().run_in_executor(
        gateway.engines.threads, kinds.prepare, kinds.CLASSIFY, Options(model=name), content
    )
    await asyncio.to_thread(catalog.save, name, content)
    return json_response(ModelInfo(**await _with_name(request, catalog.describe)).model_dump())


async def delete(request: web.Request) -> web.Response:
    await _with_name(request, _catalog(request).remove)
    return web.Response(status=204)
