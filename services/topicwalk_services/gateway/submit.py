"""POST /v1/jobs. The input streams to the store, and nothing here looks into a document."""

import asyncio
import hashlib
import time
from collections.abc import AsyncIterator
from contextlib import ExitStack
from dataclasses import asdict
from typing import Any

import msgspec
from aiohttp import BodyPartReader, web
from aiohttp.http import HttpProcessingError
from msgspec.structs import replace

from topicwalk.errors import OptionsError
from topicwalk_services.gateway import bodies
from topicwalk_services.gateway.answers import DOCUMENTS_NAME, as_json, check_documents
from topicwalk_services.gateway.engines import Engine, options_of
from topicwalk_services.gateway.models import LearningOptions, Reading, Submission
from topicwalk_services.gateway.problems import RefusalError, json_response
from topicwalk_services.gateway.state import GATEWAY, OWNER, Gateway
from topicwalk_services.gateway.status import job_status
from topicwalk_services.jobs import assets, kinds, learning
from topicwalk_services.jobs.catalog import IdempotencyKey
from topicwalk_services.jobs.job import Job
from topicwalk_services.jobs.records import Inputs, Learning, Record
from topicwalk_services.jobs.sources import UPLOAD, find_inputs, refuse_overwriting
from topicwalk_services.logs import log
from topicwalk_services.settings import Settings

_WRITE_BYTES = 4 << 20
_MAX_PARTS = 10_000
_LATER_OPTIONS = ("model", "depth", "no_header")
_TOO_LARGE = "compress the file, split it, or raise TOPICWALK_MAX_UPLOAD_BYTES"
_NAMES = {
    "application/x-ndjson": "upload.jsonl",
    "application/jsonl": "upload.jsonl",
    "text/csv": "upload.csv",
    "application/octet-stream": "upload",
}


class _Draft:
    """A job on its way in."""

    def __init__(self, gateway: Gateway, job: Job, values: dict[str, Any], hashed: bool) -> None:
        self._gateway = gateway
        self._job = job
        self._values = values
        self._hash = hashlib.sha256() if hashed else None
        self._name: str | None = None
        self._size = 0
        self._inline = False
        self._learning: Learning | None = None
        self._examples = b""

    async def receive(self, request: web.Request) -> None:
        settings = self._gateway.settings
        bodies.refuse_encoded(request)
        stated = request.content_type if "Content-Type" in request.headers else ""
        name = self._values.get("filename") or _NAMES.get(stated)
        if request.content_type == "multipart/form-data":
            bodies.check_size(request.content_length, settings.max_upload_bytes, _TOO_LARGE)
            await self._receive_form(request)
        elif name:
            bodies.check_size(request.content_length, settings.max_upload_bytes, _TOO_LARGE)
            await self._check()  # A misspelt topic should not cost an hour's upload.
            await self._store(name, request.content.iter_any())
        else:
            await self._receive_json(await bodies.json_fields(request, settings.max_request_bytes))

    async def _receive_json(self, fields: dict[str, msgspec.Raw]) -> None:
        documents = fields.pop("documents", None)
        self._values = bodies.merged(self._values, bodies.decoded(fields))
        if documents is not None:
            check_documents(documents)
            self._inline = True
            await self._store(DOCUMENTS_NAME, _single(bytes(documents)))

    async def _receive_form(self, request: web.Request) -> None:
        pairs: list[tuple[str, str]] = []
        room = bodies.MAX_OPTIONS_BYTES
        try:
            async for part in await request.multipart():
                if not isinstance(part, BodyPartReader) or len(pairs) == _MAX_PARTS:
                    raise OptionsError(f"a form takes {_MAX_PARTS:,} plain fields at most")
                if part.name == "file" or (part.filename and part.name != "options"):
                    await self._store(part.filename or "upload", _blocks(part))
                else:
                    blocks = bodies.limited(_blocks(part), room, "name the file's field `file`")
                    value = b"".join([block async for block in blocks])
                    pairs.append((part.name or "", value.decode()))
                    room -= len(value)
        except OptionsError:
            raise
        except (ValueError, AssertionError, RuntimeError, HttpProcessingError) as error:
            raise RefusalError(400, f"the form cannot be read: {error}") from None
        self._values = bodies.merged(self._values, bodies.from_pairs(pairs))

    async def _store(self, name: str, blocks: AsyncIterator[bytes]) -> None:
        if self._name is not None:
            raise OptionsError("a job takes one file: zip several")
        self._name = name
        limit, held, written = self._gateway.settings.max_upload_bytes, [], 0
        writer, stack = self._job.store.writer(self._job.key(UPLOAD)), ExitStack()
        file = await asyncio.to_thread(stack.enter_context, writer)

        def write(parts: list[bytes]) -> None:
            for part in parts:
                file.write(part)
                if self._hash:
                    self._hash.update(part)

        try:
            async for block in bodies.limited(blocks, limit, _TOO_LARGE):
                held.append(block)
                self._size += len(block)
                if self._size - written >= _WRITE_BYTES:
                    await asyncio.to_thread(write, held)
                    held, written = [], self._size
            await asyncio.to_thread(write, held)
        except BaseException as error:
            # A client that hangs up is an OSError too, but no fault of the store's.
            cause = EOFError() if isinstance(error, ConnectionError) else error
            await asyncio.to_thread(stack.__exit__, type(cause), cause, None)
            raise
        await asyncio.to_thread(stack.close)

    async def _check(self) -> tuple[Submission, Reading, Engine]:
        values = dict(self._values)
        submission, reading = bodies.take(Submission, values), bodies.take(Reading, values)
        asked, models = bodies.take(LearningOptions, values), self._gateway.models(self._job.owner)
        self._learning = _learning(submission.kind, asked, values, self._gateway.settings)
        self._examples = msgspec.json.encode([(e.text, e.label) for e in asked.examples or []])
        if asked.name is not None:
            await asyncio.to_thread(models.check_room, asked.name)
        kind = kinds.CLASSIFY if self._learning else submission.kind
        engine = await self._gateway.engines.get(kind, values, models)
        # Reading no input shows whether this kind's reader takes these options.
        await asyncio.to_thread(list, kinds.read_chunks(engine.plan, reading.options(), []))
        return submission, reading, engine

    async def commit(self, key: IdempotencyKey | None) -> Job:
        """Write the record. With a key that was used before, return that job instead."""
        if self._values.get("examples") and self._name is None and "source" not in self._values:
            await self._receive_json({"documents": msgspec.Raw(b"[]")})  # They are input enough.
        submission, reading, engine = await self._check()
        settings, inputs = self._gateway.settings, None
        if (submission.source is None) == (self._name is None):
            raise OptionsError('give one of: a file (with ?filename=), "documents", or "source"')
        if submission.source is not None:
            inputs = await asyncio.to_thread(find_inputs, settings.input_root, submission.source)
            if submission.overwrites:
                refuse_overwriting(inputs, submission.overwrites)
            self._size = sum(file.size for file in inputs.files)
        elif not self._size:
            raise OptionsError("the uploaded file is empty")
        name = submission.source or submission.filename or self._name or ""
        chunk_documents = min(engine.plan.chunk_documents, settings.chunk_documents)
        part_bytes = settings.part_bytes if engine.plan.kind == kinds.CLASSIFY else 0
        record = Record(
            replace(engine.plan, chunk_documents=chunk_documents, part_bytes=part_bytes),
            asdict(as_json(reading.options()) if self._inline else reading.options()),
            name.encode(errors="replace").decode()[-255:],
            self._size,
            time.time(),
            learning=self._learning,
        )
        return await asyncio.to_thread(self._write, record, inputs, engine.assets, key)

    def _write(
        self,
        record: Record,
        inputs: Inputs | None,
        needed: dict[str, assets.Asset],
        key: IdempotencyKey | None,
    ) -> Job:
        assets.publish(self._job, needed.values(), self._gateway.settings.lost_after)
        if record.learning:
            learning.save_examples(self._job, self._examples)
        self._job.create(record, inputs)
        if key is None or self._hash is None:
            return self._job
        asked = (
            record.plan.kind,
            *map(_as_first_hashed, (record.plan.options, record.reading)),
            record.name,
        )
        self._hash.update(msgspec.json.encode(asked))
        if record.learning:
            self._hash.update(msgspec.json.encode(replace(record.learning, most_models=0)))
            self._hash.update(self._examples)
        first = None
        try:
            first = key.settle(self._job, self._hash.hexdigest())
            return first
        finally:
            if first is not self._job:
                self._job.wipe()


def _learning(
    kind: str, asked: LearningOptions, values: dict[str, Any], settings: Settings
) -> Learning | None:
    """`values` are the options of the classification."""
    if kind == kinds.LEARN and asked.name is None:
        raise OptionsError("the kind `learn` needs a name for its model")
    for option in ("name", "label_field", "examples"):
        if kind != kinds.LEARN and getattr(asked, option) is not None:
            raise OptionsError(f"{option} belongs to the kind `learn`")
    if asked.adapt and kind not in (kinds.CLASSIFY, kinds.LEARN):
        raise OptionsError("adapt belongs to the kind `classify`")
    if kind == kinds.DISCOVER:
        options_of(kinds.CLASSIFY, values).check_for_discovery(asked.count)
        return Learning(asked.seed, discovers=True, count=asked.count)
    if asked.count is not None:
        raise OptionsError("count belongs to the kind `discover`")
    if kind != kinds.LEARN and not asked.adapt:
        if asked.seed:
            raise OptionsError("seed belongs to adapt, and to the kinds `learn` and `discover`")
        return None
    if "model" in values or values.get("method") == "paths":
        raise OptionsError("learning starts from topics, not a model, with the method 'weighted'")
    return Learning(asked.seed, asked.name, asked.label_field, settings.max_models)


def _as_first_hashed(values: dict[str, Any]) -> dict[str, Any]:
    """An option that came later counts only when it is set, so stored keys outlast an upgrade."""
    return {name: value for name, value in values.items() if value or name not in _LATER_OPTIONS}


async def _single(block: bytes) -> AsyncIterator[bytes]:
    yield block


async def _blocks(part: BodyPartReader) -> AsyncIterator[bytes]:
    while not part.at_eof():
        yield await part.read_chunk(1 << 18)


async def submit(request: web.Request) -> web.Response:
    gateway, owner = request.app[GATEWAY], request[OWNER]
    values = bodies.from_pairs(request.query.items())
    header = request.headers.get("Idempotency-Key")
    key = IdempotencyKey(gateway.store, owner, header) if header else None
    repeated = key is not None and await asyncio.to_thread(key.is_used)
    job = await asyncio.to_thread(gateway.coordinator.admit, owner, not repeated)
    try:
        draft = _Draft(gateway, job, values, hashed=key is not None)
        async with bodies.unless_stalled(request, gateway.settings.hung_after):
            await draft.receive(request)
        accepted = await draft.commit(key)
    finally:
        gateway.coordinator.launch(job)
    log("job submitted" if accepted is job else "job submitted again", job=accepted.id)
    status = await asyncio.to_thread(job_status, gateway.coordinator, accepted)
    response = json_response(status.model_dump(), 202)
    response.headers["Location"] = f"/v1/jobs/{accepted.id}"
    return response
