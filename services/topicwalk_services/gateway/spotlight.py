"""The routes of DBpedia Spotlight's protocol."""

import functools
from urllib.parse import unquote_to_bytes

from aiohttp import web

from topicwalk.errors import OptionsError
from topicwalk.pack import Pack
from topicwalk_services.gateway import bodies
from topicwalk_services.gateway.answers import engine_for
from topicwalk_services.gateway.engines import SHORT_TEXT
from topicwalk_services.gateway.models import SpotlightQuery
from topicwalk_services.gateway.problems import RefusalError, json_response
from topicwalk_services.gateway.spotlight_replies import Replies, as_xml
from topicwalk_services.gateway.state import GATEWAY
from topicwalk_services.jobs.kinds import CLASSIFY

ACTIONS = ("annotate", "candidates", "spot")
FORM = "application/x-www-form-urlencoded"
MAX_FORM_BYTES = 2 << 20  # As in Spotlight.
_MOST_FIELDS = 50
_LOCAL = {"annotator": "pack", "extractor": "pack", "vectorizer": "pack"}
_FORMATS = {
    "application/json": "json", "application/*": "json", "*/*": "json",
    "text/xml": "xml", "application/xml": "xml", "text/*": "xml",
}  # fmt: skip


@functools.lru_cache(2)
def _replies(pack: Pack) -> Replies:
    return Replies(pack)


@functools.lru_cache(100)
def _format(accept: str) -> str:
    """Of the wanted types, the one of the highest quality, and then the first."""
    ranked = []
    for place, item in enumerate(accept.lower().replace(" ", "").split(",")):
        media_type, *parameters = item.split(";")
        quality = next((each[2:] for each in parameters if each.startswith("q=")), "1").strip("0.")
        if media_type in _FORMATS and quality:
            is_whole = not any(each.startswith("q=0") for each in parameters)
            ranked.append((is_whole, quality, "*" not in media_type, -place, _FORMATS[media_type]))
    if not ranked:
        raise RefusalError(
            406, f"Accept: this route gives application/json or text/xml, not {accept}"
        )
    return max(ranked)[-1]


async def _form(request: web.Request) -> list[tuple[str, str]]:
    limit = min(MAX_FORM_BYTES, request.app[GATEWAY].settings.max_request_bytes)
    body = await bodies.whole(request, limit, "send the text in parts, or submit a job")
    if body and request.content_type != FORM:
        raise RefusalError(415, f"this route takes a form of the type {FORM}")
    fields = body.replace(b"+", b" ").split(b"&", _MOST_FIELDS)
    try:
        return [
            (unquote_to_bytes(name).decode(), unquote_to_bytes(value).decode())
            for name, _, value in (field.partition(b"=") for field in fields if field)
        ]
    except UnicodeError:
        raise RefusalError(400, "the form is not in UTF-8") from None


async def answer(request: web.Request) -> web.Response:
    """The route is named after its action. It reads the gateway's default pack."""
    form = _format(request.headers.get("Accept") or "*/*")
    pairs = [*request.query.items(), *(await _form(request) if request.method == "POST" else ())]
    if len(values := dict(pairs)) < len(set(pairs)):
        twice = next(name for name, value in pairs if values[name] != value)
        raise OptionsError(f"{twice} is given twice, with different values")
    query = SpotlightQuery.model_validate({name: each for name, each in values.items() if each})
    engine = await engine_for(request, CLASSIFY, _LOCAL)

    def respond() -> web.Response:
        reply = getattr(_replies(engine.runner.pack), request.path.rpartition("/")[2])(query)
        if form == "json":
            return json_response(reply)
        return web.Response(body=as_xml(reply), content_type="text/xml", charset="utf-8")

    if engine.is_warm and len(query.text) <= SHORT_TEXT:
        return respond()
    response = await engine.in_thread(respond)
    engine.is_warm = True
    return response
