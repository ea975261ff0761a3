"""Options from query strings, form fields and JSON bodies."""

import asyncio
import codecs
import re
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, suppress
from typing import Any, TypeVar

import msgspec
from aiohttp import web

from topicwalk.errors import LimitError, OptionsError
from topicwalk_services.gateway.models import LIST_FIELDS, SWITCHES, Request
from topicwalk_services.gateway.problems import RefusalError

MAX_OPTIONS_BYTES = 4 << 20
R = TypeVar("R", bound=Request)

_FIELDS = msgspec.json.Decoder(dict[str, msgspec.Raw])
_LONE_SURROGATE = re.compile(
    rb"\\ud(?:[89ab]..(?!\\ud[c-f])|(?<!\\ud[89ab]..\\ud)[c-f]..)", re.IGNORECASE
)


def check_size(size: int | None, limit: int, remedy: str) -> None:
    if size is not None and size > limit:
        raise LimitError(f"the request is larger than the limit of {limit:,} bytes: {remedy}")


async def limited(blocks: AsyncIterator[bytes], limit: int, remedy: str) -> AsyncIterator[bytes]:
    size = 0
    async for block in blocks:
        size += len(block)
        check_size(size, limit, remedy)
        yield block


def refuse_encoded(request: web.Request) -> None:
    if request.headers.get("Content-Encoding", "identity") != "identity":
        raise RefusalError(
            415, "Content-Encoding is not taken: upload the compressed file as it is, as a job"
        )


@asynccontextmanager
async def unless_stalled(request: web.Request, seconds: float) -> AsyncIterator[None]:
    """Give up on a body of which no byte has come for that long."""
    loop, body = asyncio.get_running_loop(), request.content

    async def watch() -> None:
        seen = -1
        while not body.is_eof():
            if body.total_bytes > seen:
                seen = body.total_bytes
                deadline.reschedule(loop.time() + seconds)
            await asyncio.sleep(min(seconds / 10, 1))
            if deadline.expired():
                return
        deadline.reschedule(None)

    try:
        async with asyncio.timeout(None) as deadline:
            watcher = asyncio.create_task(watch())
            try:
                yield
            finally:
                watcher.cancel()
    except TimeoutError:
        raise RefusalError(408, f"no byte of the upload came for {seconds:g} seconds") from None


async def whole(request: web.Request, limit: int, remedy: str) -> bytes:
    refuse_encoded(request)
    check_size(request.content_length, limit, remedy)
    if request.content_length is not None:
        return await request.content.read()
    return b"".join([part async for part in limited(request.content.iter_any(), limit, remedy)])


async def json_fields(request: web.Request, limit: int) -> dict[str, msgspec.Raw]:
    """The body's fields, still as JSON: a long list of documents costs no object for each."""
    remedy = "upload the documents as a file, to POST /v1/jobs?filename=NAME"
    body = await whole(request, limit, remedy)
    with suppress(msgspec.DecodeError, UnicodeError):
        return _FIELDS.decode(body)
    try:
        return _FIELDS.decode(await asyncio.to_thread(_mended, body))
    except (msgspec.DecodeError, UnicodeError) as error:
        raise RefusalError(
            400,
            f"the body is not a JSON object ({error}); a file goes to POST /v1/jobs?filename=NAME",
        ) from None


def _mended(body: bytes) -> bytes:
    """Without a byte-order mark, and with U+FFFD for each half of an emoji, as uploads get."""
    body = body.removeprefix(codecs.BOM_UTF8).replace(b"\\\\", b"\\u005c")
    return _LONE_SURROGATE.sub(rb"\\ufffd", body)


def decoded(fields: dict[str, msgspec.Raw]) -> dict[str, Any]:
    check_size(sum(map(len, fields.values())), MAX_OPTIONS_BYTES, "give fewer or shorter options")
    return _given({name: parse(name, value) for name, value in fields.items()})


def _given(values: dict[str, Any]) -> dict[str, Any]:
    """A name may be spelt as on the command line, and null leaves an option at its default."""
    return {name.replace("-", "_"): value for name, value in values.items() if value is not None}


def parse(name: str, value: msgspec.Raw | str) -> Any:
    try:
        return msgspec.json.decode(value)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise OptionsError(f"{name}: {error}") from None


def from_pairs(pairs: Iterable[tuple[str, str]]) -> dict[str, Any]:
    """A list is given by repeating its name. `options` and `examples` are JSON; `topics` may be."""
    lists: dict[str, list[str]] = {}
    for name, value in pairs:
        lists.setdefault(name.replace("-", "_"), []).append(value)
    values = {name: _value(name, texts) for name, texts in lists.items()}
    options = values.pop("options", {})
    if not isinstance(options, dict):
        raise OptionsError("options must be a JSON object")
    return merged(values, _given(options))


def _value(name: str, texts: list[str]) -> Any:
    if name in LIST_FIELDS or (name == "topics" and len(texts) > 1):
        return texts
    if len(texts) > 1:
        raise OptionsError(f"{name} is given twice")
    if name in ("options", "examples") or (
        name == "topics" and texts[0].lstrip().startswith(("[", "{"))
    ):
        return parse(name, texts[0])
    return (texts[0] or True) if name in SWITCHES else texts[0]


def merged(first: dict[str, Any], second: dict[str, Any]) -> dict[str, Any]:
    values = first | second
    for name in first.keys() & second.keys():
        if first[name] != second[name]:
            raise OptionsError(f"{name} is given twice, with different values")
    for name in LIST_FIELDS:
        if isinstance(values.get(name), str):
            values[name] = [values[name]]
    return values


def take(model: type[R], values: dict[str, Any]) -> R:
    """Remove the model's fields from `values`, and check them."""
    return model.model_validate({n: values.pop(n) for n in model.model_fields if n in values})


def query_as(model: type[R], request: web.Request) -> R:
    return model.model_validate(from_pairs(request.query.items()))
