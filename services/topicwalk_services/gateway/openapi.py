"""The OpenAPI document, made from the models that the routes use."""

import functools
from typing import Any

import msgspec
from aiohttp import web
from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from topicwalk import __version__
from topicwalk.articles.answers import Suggested, Typed
from topicwalk.output import MEDIA_TYPES
from topicwalk.results import Result
from topicwalk.topics.interpretations import Interpretation
from topicwalk.topics.search import Match
from topicwalk_services.gateway import models, spotlight
from topicwalk_services.gateway.answers import MAX_DOCUMENTS
from topicwalk_services.gateway.problems import MEDIA_TYPE, json_response
from topicwalk_services.jobs.catalog import ID_PATTERN
from topicwalk_services.jobs.kinds import CLASSIFY

Json = dict[str, Any]

_PLACE = "#/components/schemas/"
_TEXT: Json = {"type": "string"}
_TEXTS: Json = {"type": "array", "items": _TEXT}
_FILE: Json = {"type": "string", "format": "binary"}
_ID: Json = {"type": ["string", "integer"]}
_DOCUMENT = {"id": _ID, "text": _TEXT}
_ARTICLE = {"id": _ID, "title": _TEXT, "wikitext": _TEXT, "categories": _TEXTS}
_JOB_ID = {
    "name": "id",
    "in": "path",
    "required": True,
    "schema": {**_TEXT, "pattern": f"^{ID_PATTERN}$"},
}


def _ref(kind: type) -> Json:
    return {"$ref": _PLACE + kind.__name__}


def _object(properties: Json, *required: str) -> Json:
    return {"type": "object", "properties": properties, "required": list(required)}


def _list(items: Json) -> Json:
    return {"type": "array", "items": items}


def _json(schema: Json) -> Json:
    return {"application/json": {"schema": schema}}


def _fields(*kinds: type[BaseModel]) -> Json:
    schemas = (kind.model_json_schema(ref_template=_PLACE + "{model}") for kind in kinds)
    return {name: field for schema in schemas for name, field in schema["properties"].items()}


def _query(*kinds: type[BaseModel]) -> list[Json]:
    """A query string has no null, and gives topics as a set's name or as JSON text."""
    return [
        {"name": name, "in": "query", "schema": schema.get("anyOf", [schema])[0]}
        | ({"description": schema["description"]} if "description" in schema else {})
        for name, schema in _fields(*kinds).items()
    ]


def _operation(
    summary: str,
    answer: Json | None,
    parameters: list[Json] | None = None,
    body: Json | None = None,
    status: int = 200,
) -> Json:
    problem = {
        "description": "A problem",
        "content": {MEDIA_TYPE: {"schema": _ref(models.Problem)}},
    }
    success = {"description": summary} | ({"content": answer} if answer else {})
    operation = {
        "summary": summary,
        "parameters": parameters or [],
        "responses": {str(status): success, "default": problem},
    }
    return operation | ({"requestBody": {"required": True, "content": body}} if body else {})


def _at_once(summary: str, kind: str, document: Json, row: type) -> Json:
    options = models.OPTIONS[kind]
    needed = [name for name, field in options.model_fields.items() if field.is_required()]
    documents = {"documents": _list(_object(document)) | {"maxItems": MAX_DOCUMENTS}}
    one = _object(document | _fields(options), *needed, *document.keys() & {"text"})
    many = _object(documents | _fields(options, models.Reading), "documents", *needed)
    body = {"anyOf": [shape | {"additionalProperties": False} for shape in (one, many)]}
    answer = {"anyOf": [_ref(row), _object({"results": _list(_ref(row))}, "results")]}
    return {"post": _operation(summary, _json(answer), _query(options), _json(body))}


def _submit() -> Json:
    kinds: list[Any] = [*reversed(models.OPTIONS.values()), models.Reading, models.Submission]
    kinds.append(models.LearningOptions)
    documents = {"documents": _list(_object(_DOCUMENT | _ARTICLE))}
    form = {"file": _FILE, "options": {**_TEXT, "description": "Options as a JSON object."}}
    body = _json(_object(documents | _fields(*kinds)) | {"additionalProperties": False}) | {
        "application/octet-stream": {"schema": _FILE},
        "multipart/form-data": {"schema": _object(form, "file")},
    }
    parameters = [*_query(*kinds), {"name": "Idempotency-Key", "in": "header", "schema": _TEXT}]
    return _operation("Submit a job", _json(_ref(models.JobStatus)), parameters, body, 202)


def _job_paths() -> Json:
    job = _json(_ref(models.JobStatus))
    files: Json = {media_type: {} for media_type in MEDIA_TYPES.values()}
    listing, summary = _json(_ref(models.JobList)), _json(_ref(models.Summary))
    rows = _operation("The rows, in input order", files, [_JOB_ID, *_query(models.ResultsQuery)])
    return {
        "/v1/jobs": {
            "post": _submit(),
            "get": _operation("Your jobs, newest first", listing, _query(models.ListQuery)),
        },
        "/v1/jobs/{id}": {
            "get": _operation("A job's status", job, [_JOB_ID, *_query(models.StatusQuery)]),
            "delete": _operation("Delete a job and all its data", None, [_JOB_ID], status=204),
        },
        "/v1/jobs/{id}/results": {"get": rows},
        "/v1/jobs/{id}/summary": {"get": _operation("Topic totals", summary, [_JOB_ID])},
        "/v1/jobs/{id}/topics": {
            "get": _operation("The topics that it discovered", {"application/yaml": {}}, [_JOB_ID])
        },
        "/v1/jobs/{id}/cancel": {"post": _operation("Stop, and keep the rows", job, [_JOB_ID])},
    }


def _spotlight_paths() -> Json:
    answer: Json = _json({"type": "object"}) | {"text/xml": {}}
    query = [each | {"required": each["name"] == "text"} for each in _query(models.SpotlightQuery)]
    form = {spotlight.FORM: {"schema": _object(_fields(models.SpotlightQuery), "text")}}
    return {
        f"/rest/{action}": {
            "get": _operation(f"DBpedia Spotlight's {action}", answer, query),
            "post": _operation(f"DBpedia Spotlight's {action}", answer, body=form),
        }
        for action in spotlight.ACTIONS
    }


def _model_paths() -> Json:
    name = [{"name": "name", "in": "path", "required": True, "schema": _TEXT}]
    file = {"application/octet-stream": {"schema": _FILE}}
    stored = _json(_ref(models.ModelInfo))
    return {
        "/v1/models": {"get": _operation("Your learned models", _json(_ref(models.ModelList)))},
        "/v1/models/{name}": {
            "get": _operation("A model's file", file, name),
            "put": _operation("Store a file that `topicwalk learn` made", stored, name, file),
            "delete": _operation("Delete a model", None, name, status=204),
        },
    }


def _topic_paths() -> Json:
    sets = {"type": "object", "additionalProperties": _TEXTS}
    listing = {"pack": _TEXT, "packs": _TEXTS, "sets": sets, "trees": _TEXTS, "languages": _TEXTS}
    listed = _json(_object(listing | {"matches": _list(_ref(Match))}, "pack"))
    options = _object(_fields(models.OPTIONS[CLASSIFY])) | {"additionalProperties": False}
    read = _json(_object({"topics": _list(_ref(Interpretation))}, "topics"))
    content = _json(_object({"topics": {"type": ["array", "object"]}}, "topics"))
    named = [q | {"required": q["name"] == "filename"} for q in _query(models.TopicsFileQuery)]
    file = {"application/octet-stream": {"schema": _FILE}}
    return {
        "/v1/topics": {
            "get": _operation(
                "The topic sets, or the categories that match q", listed, _query(models.TopicsQuery)
            ),
            "post": _operation(
                "How the topics of these options are read", read, None, _json(options)
            ),
        },
        "/v1/topics/file": {
            "post": _operation("A topics file or taxonomy, as the option", content, named, file)
        },
    }


def _paths() -> Json:
    probe = _json(_object({"status": _TEXT}, "status"))
    keyless: Json = {"security": []}
    return {
        "/v1/classify": _at_once("Say what texts are about", CLASSIFY, _DOCUMENT, Result),
        "/v1/categories": _at_once("Suggest categories", "categories", _ARTICLE, Suggested),
        "/v1/types": _at_once("Predict entity types", "types", _ARTICLE, Typed),
        **_job_paths(),
        **_model_paths(),
        **_spotlight_paths(),
        **_topic_paths(),
        "/healthz": {"get": _operation("The gateway is alive", probe) | keyless},
        "/readyz": {"get": _operation("The store and the broker answer", probe) | keyless},
        "/metrics": {"get": _operation("Prometheus metrics", {"text/plain": {}})},
    }


@functools.cache
def document() -> Json:
    answers = models.JobList, models.Summary, models.ModelList, models.Example, models.Problem
    _, ours = models_json_schema(
        [(model, "serialization") for model in answers], ref_template=_PLACE + "{model}"
    )
    _, rows = msgspec.json.schema_components(
        [Result, Suggested, Typed, Match, Interpretation],
        schema_hook=lambda _: {"description": "Any JSON value."},
        ref_template=_PLACE + "{name}",
    )
    return {
        "openapi": "3.1.0",
        "info": {"title": "topicwalk", "version": __version__},
        "security": [{"key": []}, {}],
        "paths": _paths(),
        "components": {
            "schemas": ours["$defs"] | rows,
            "securitySchemes": {"key": {"type": "http", "scheme": "bearer"}},
        },
    }


async def openapi(request: web.Request) -> web.Response:
    return json_response(document())
