"""The routes that answer at once, in the gateway's own process."""

import io
from dataclasses import replace
from typing import Any

import msgspec
from aiohttp import web

from topicwalk.documents import ReadOptions, Source
from topicwalk.errors import LimitError, OptionsError
from topicwalk_services.gateway import bodies
from topicwalk_services.gateway.engines import Engine
from topicwalk_services.gateway.models import Reading
from topicwalk_services.gateway.problems import json_response
from topicwalk_services.gateway.state import GATEWAY, OWNER
from topicwalk_services.jobs import kinds

MAX_DOCUMENTS = 10_000
MAX_ANSWER_BYTES = 64 << 20
DOCUMENTS_NAME = "documents.json"
_ENCODER = msgspec.json.Encoder()
_NULL = msgspec.Raw(b"null")
ARTICLE_FIELDS = ("id", "title", "wikitext", "categories")


def options_in(request: web.Request, fields: dict[str, msgspec.Raw]) -> dict[str, Any]:
    query = bodies.from_pairs(request.query.items()) if request.query_string else {}
    return bodies.merged(query, bodies.decoded(fields)) if query or fields else {}


async def engine_for(request: web.Request, kind: str, values: dict[str, Any]) -> Engine:
    gateway = request.app[GATEWAY]
    return await gateway.engines.get(kind, values, gateway.models(request[OWNER]))


def check_documents(documents: msgspec.Raw) -> None:
    if memoryview(documents)[:1] != b"[":
        raise OptionsError('documents must be a list, such as [{"id": "1", "text": "…"}]')


async def classify(request: web.Request) -> web.Response:
    gateway = request.app[GATEWAY]
    fields = await bodies.json_fields(request, gateway.settings.max_request_bytes)
    if ("text" in fields) == ("documents" in fields):
        raise OptionsError('give either "text" or "documents"')
    if "documents" in fields:
        return await _answer_list(request, kinds.CLASSIFY, fields)
    text = _scalar(fields.pop("text"), str, "text must be a string")
    given = _scalar(fields.pop("id", _NULL), str | int | None, "id must be a string or an integer")
    document_id = "1" if given is None else str(given)
    engine = await engine_for(request, kinds.CLASSIFY, options_in(request, fields))
    return json_response(await engine.classify(document_id, text))


def _scalar(value: msgspec.Raw, kind: Any, complaint: str) -> Any:
    try:
        return msgspec.json.decode(value, type=kind)
    except (msgspec.DecodeError, UnicodeError):
        raise OptionsError(f"{complaint}, in UTF-8") from None


async def articles(request: web.Request) -> web.Response:
    """The route is named after its kind."""
    kind, gateway = request.path.rpartition("/")[2], request.app[GATEWAY]
    fields = await bodies.json_fields(request, gateway.settings.max_request_bytes)
    if "documents" in fields:
        return await _answer_list(request, kind, fields)
    own = {name: fields.pop(name) for name in ARTICLE_FIELDS if name in fields}
    if not own.keys() - {"id"}:
        raise OptionsError('give "title", "wikitext" or "categories", or a list of "documents"')
    engine = await engine_for(request, kind, options_in(request, fields))
    rows = await engine.in_thread(_rows, engine, msgspec.json.encode([own]), ReadOptions())
    return json_response(rows[0])


async def _answer_list(
    request: web.Request, kind: str, fields: dict[str, msgspec.Raw]
) -> web.Response:
    documents = fields.pop("documents")
    check_documents(documents)
    values = options_in(request, fields)
    reading = bodies.take(Reading, values).options()
    engine = await engine_for(request, kind, values)
    rows = await engine.in_thread(_rows, engine, bytes(documents), reading)
    return json_response({"results": rows})


def _rows(engine: Engine, documents: bytes, reading: ReadOptions) -> list[msgspec.Raw]:
    """Through the reader of uploads, so that a bad document gives the same error row."""
    source = Source.of(io.BytesIO(documents), DOCUMENTS_NAME)
    batches, limit = [], min(MAX_DOCUMENTS, kinds.most_rows(engine.plan))
    for batch, after in kinds.read_chunks(engine.plan, as_json(reading), [source]):
        batches.append(batch)
        if after.documents > limit:
            raise LimitError(f"this request takes {limit:,} documents at most: submit a job")
    rows: list[msgspec.Raw] = []
    room = MAX_ANSWER_BYTES + len(documents)  # Kept columns come back as they were sent.
    for batch in batches:
        rows += map(msgspec.Raw, map(_ENCODER.encode, engine.runner.run(batch)))
        if (room := room - sum(map(len, rows[-len(batch) :]))) < 0:
            raise LimitError(
                f"the answer would be larger than the limit of {MAX_ANSWER_BYTES >> 20} MiB: "
                "ask for fewer documents or topics, or submit a job"
            )
    return rows


def as_json(reading: ReadOptions) -> ReadOptions:
    return replace(reading, format="json", encoding="utf-8")
