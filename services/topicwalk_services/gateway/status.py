"""A job as clients see it."""

from collections import Counter
from datetime import UTC, datetime
from typing import Any

from topicwalk.report.totals import summarize
from topicwalk_services.gateway.models import (
    Choice,
    Counts,
    JobState,
    JobStatus,
    SampledDocument,
    Summary,
    TopicSummary,
)
from topicwalk_services.jobs import kinds, learning
from topicwalk_services.jobs.coordinator import Coordinator
from topicwalk_services.jobs.job import Job
from topicwalk_services.jobs.records import Ending, Learning, Progress, Record

_READING_NAMES = {"text_fields": "text_field", "format": "input_format"}


def _state(progress: Progress, ending: Ending | None) -> JobState:
    has_begun = progress.split.chunks or progress.phase
    return ending.state if ending else "running" if has_begun else "queued"


def _counts(progress: Progress) -> Counts:
    statuses = {"ok": 0, "no_evidence": 0, "error": 0} | progress.tally.statuses
    return Counts(done=progress.tally.done, **statuses)


def _expected(record: Record, progress: Progress) -> float | None:
    """The number of documents, estimated from the bytes read until all of them are."""
    split = progress.split
    if split.finished:
        return split.documents
    if not split.bytes_read:
        return None
    return split.documents * max(1, record.input_bytes / split.bytes_read)


def _learning_options(asked: Learning | None) -> dict[str, Any]:
    if asked is None:
        return {}
    own = {"name": asked.name, "label_field": asked.label_field} if asked.name else {"adapt": True}
    return {**({"count": asked.count} if asked.discovers else own), "seed": asked.seed}


def _kind(record: Record) -> str:
    if record.learning and record.learning.discovers:
        return kinds.DISCOVER
    return kinds.LEARN if record.learning and record.learning.name else record.plan.kind


def _moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(int(seconds), UTC)


def job_status(coordinator: Coordinator, job: Job) -> JobStatus:
    record, progress, ending = coordinator.look(job)
    done, split, expected = progress.tally.done, progress.split, _expected(record, progress)
    state = _state(progress, ending)
    share = min(done / expected, 1.0) if expected else None
    rate, left = progress.rate, None
    if ending:
        rate = round(done / max(ending.time - record.created, 1e-3), 1)
    elif rate and expected and not progress.waiting:
        left = round(max(expected - done, 0) / rate, 1)
    reading = {_READING_NAMES.get(name, name): on for name, on in record.reading.items() if on}
    choice = job.choice() if state == "failed" else None
    return JobStatus(
        id=job.id,
        kind=_kind(record),
        name=record.name,
        state=state,
        learning=progress.phase == "learning" and not ending,
        counts=_counts(progress),
        total=split.documents if split.finished and not split.error else None,
        progress=1.0 if state == "succeeded" else share and round(share, 4),
        rate=rate,
        seconds_left=left,
        waiting=None if ending else coordinator.problem or progress.waiting,
        error=ending.error if ending else None,
        choice=Choice(option=choice.option, choices=choice.choices) if choice else None,
        notes=split.notes,
        unknown=progress.tally.unknown,
        created=_moment(record.created),
        finished=_moment(ending.time) if ending else None,
        options=record.plan.options | reading | _learning_options(record.learning),
        pack=record.plan.assets.get("pack"),
    )


def job_summary(coordinator: Coordinator, job: Job) -> Summary:
    record, progress, ending = coordinator.look(job)
    topics = [TopicSummary.model_validate(topic) for topic in summarize(progress.tally.topics)]
    summary = Summary(
        id=job.id,
        state=_state(progress, ending),
        counts=_counts(progress),
        topics=topics,
        languages=dict(Counter(progress.tally.languages).most_common()),
        sample=[
            SampledDocument(id=row.id, score=row.score, text=row.text, topic=row.topic)
            for row in progress.tally.sample
        ],
    )
    if record.learning and (report := learning.report_of(job)):
        summary.report = report
    return summary
