"""The routes of jobs that exist."""

import asyncio
import codecs
import time
from collections.abc import Iterator
from contextlib import suppress

import msgspec
from aiohttp import web

from topicwalk.discovery.findings import Discovery
from topicwalk.output import MEDIA_TYPES, convert
from topicwalk_services.gateway.bodies import query_as
from topicwalk_services.gateway.models import (
    MAX_WAIT_SECONDS,
    JobList,
    JobStatus,
    ListQuery,
    ResultsQuery,
    StatusQuery,
)
from topicwalk_services.gateway.problems import RefusalError, json_response
from topicwalk_services.gateway.state import GATEWAY, OWNER, STREAMING
from topicwalk_services.gateway.status import job_status, job_summary
from topicwalk_services.jobs import catalog, kinds, learning
from topicwalk_services.jobs.coordinator import Coordinator
from topicwalk_services.jobs.job import Job, JobGoneError

_POLL_SECONDS = 0.5  # For a job that another gateway drives.


def _job(request: web.Request) -> tuple[Coordinator, Job]:
    gateway = request.app[GATEWAY]
    job = catalog.find_job(gateway.store, request[OWNER], request.match_info["id"])
    return gateway.coordinator, job


async def status(request: web.Request) -> web.Response:
    gateway, (coordinator, job) = request.app[GATEWAY], _job(request)
    deadline = time.monotonic() + min(query_as(StatusQuery, request).wait, MAX_WAIT_SECONDS)
    with gateway.watching(job) as ended:
        while True:
            ended.clear()
            now = await asyncio.to_thread(job_status, coordinator, job)
            left = deadline - time.monotonic()
            if now.finished or left <= 0 or gateway.closing:
                return json_response(now.model_dump())
            with suppress(TimeoutError):
                await asyncio.wait_for(ended.wait(), min(left, _POLL_SECONDS))


async def summary(request: web.Request) -> web.Response:
    totals = await asyncio.to_thread(job_summary, *_job(request))
    return json_response(totals.model_dump(exclude_unset=True))


async def topics(request: web.Request) -> web.Response:
    _, job = _job(request)

    def as_file() -> bytes:
        asked = job.record().learning
        if not (asked and asked.discovers):
            raise RefusalError(409, "only a job of the kind `discover` has a topics file")
        if (report := learning.report_of(job)) is None:
            ending = job.ending()
            cause = ending and (ending.error or "it was cancelled")
            raise RefusalError(409, f"the job has found no topics: {cause or 'wait for it'}")
        return msgspec.convert(report, Discovery).to_yaml()

    return web.Response(
        body=await asyncio.to_thread(as_file),
        content_type="application/yaml",
        headers={"Content-Disposition": "attachment"},
    )


async def cancel(request: web.Request) -> web.Response:
    coordinator, job = _job(request)
    await asyncio.to_thread(coordinator.cancel, job)
    return json_response((await asyncio.to_thread(job_status, coordinator, job)).model_dump())


async def delete(request: web.Request) -> web.Response:
    coordinator, job = _job(request)
    await asyncio.to_thread(coordinator.delete, job)
    return web.Response(status=204)


async def listing(request: web.Request) -> web.Response:
    gateway, query = request.app[GATEWAY], query_as(ListQuery, request)

    def page() -> JobList:
        jobs: list[JobStatus] = []
        for job in catalog.list_jobs(gateway.store, request[OWNER], query.before):
            if len(jobs) == query.limit:
                return JobList(jobs=jobs, next=jobs[-1].id)
            with suppress(JobGoneError):
                jobs.append(job_status(gateway.coordinator, job))
        return JobList(jobs=jobs, next=None)

    return json_response((await asyncio.to_thread(page)).model_dump())


def _blocks(coordinator: Coordinator, job: Job, query: ResultsQuery) -> Iterator[bytes]:
    record, progress, ending = coordinator.look(job)
    done = progress.tally.done
    stop = None if query.limit is None else query.offset + query.limit
    whole = ending is not None and ending.state == "succeeded"
    if not (whole or query.partial or (stop is not None and stop <= done)):
        cause = "the job has not finished"
        if ending:
            cause = f"the job failed ({ending.error})" if ending.error else "the job was cancelled"
        raise RefusalError(409, f"{cause}: partial=true gives the {done:,} rows that it has")
    lines = job.lines(progress.chunks, query.offset, done if stop is None else min(stop, done))
    if query.format == "jsonl":
        yield from lines
    else:
        if query.bom and query.format in ("csv", "tsv"):
            yield codecs.BOM_UTF8
        layout = kinds.layout_of(learning.ready_record(job, record) or record)
        yield from convert(lines, query.format, layout)


async def results(request: web.Request) -> web.StreamResponse:
    (coordinator, job), query = _job(request), query_as(ResultsQuery, request)
    blocks = _blocks(coordinator, job, query)
    block = await asyncio.to_thread(next, blocks, None)  # Refusals come before the first byte.
    response = web.StreamResponse()
    response.content_type = MEDIA_TYPES[query.format]
    if response.content_type.startswith("text/"):
        response.charset = "utf-8"
    response.headers["Content-Disposition"] = "attachment"
    await response.prepare(request)
    request[STREAMING] = True
    while block is not None:
        await response.write(block)
        block = await asyncio.to_thread(next, blocks, None)
    return response
