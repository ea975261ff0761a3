"""The phase in which a job learns its model or its topics, before any of its input is split.

One long task does it all. It stores the model and the report, and last the plan by which the job
then classifies. So a job has learned when it has that plan, and until then any try starts anew.
"""

from typing import Any

import msgspec
from msgspec.structs import replace

from topicwalk_services.jobs.job import Job
from topicwalk_services.jobs.messages import Task
from topicwalk_services.jobs.records import Address, Plan, Record
from topicwalk_services.jobs.splitting import Splitting

STEP = "learn"
WHOLE_INPUT = Address(-1)
_EXAMPLES, _MODEL = "learning/examples.json", "learning/model"
_REPORT, _PLAN = "report.json", "learned.json"


class LearningPhase(Splitting):
    """The coordinator's view. The task reads the input too, so it is tried again as a split is."""

    activity = "learning from the input"

    def __init__(self, input_bytes: int) -> None:
        super().__init__(WHOLE_INPUT, long=True)
        self.input_bytes = input_bytes

    def start(self, ticket: str, job: str) -> Task:
        return replace(super().start(ticket, job), steps=(STEP,))


def save_examples(job: Job, examples: bytes) -> None:
    """Before the job has a record. They are JSON pairs of a text and its label or labels."""
    job.store.put(job.key(_EXAMPLES), examples)


def examples_of(job: Job) -> list[tuple[str, Any]]:
    return msgspec.json.decode(job.need(job.key(_EXAMPLES)), type=list[tuple[str, Any]])


def save_model(job: Job, model: bytes) -> None:
    job.write(_MODEL, model)


def save_report(job: Job, report: object) -> None:
    job.write(_REPORT, msgspec.json.encode(report))


def model_of(job: Job) -> bytes:
    return job.need(job.key(_MODEL))


def report_of(job: Job) -> dict[str, Any] | None:
    return job.load(_REPORT, dict[str, Any])


def save_plan(job: Job, plan: Plan) -> None:
    job.write(_PLAN, msgspec.json.encode(plan))


def ready_record(job: Job, record: Record) -> Record | None:
    """The record by which chunks are made and classified. None while the job has to learn."""
    if record.learning is None:
        return record
    plan = job.load(_PLAN, Plan)
    return None if plan is None else replace(record, plan=plan)
