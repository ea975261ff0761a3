"""A task as a worker sees it: the job's documents, what classifies them, and where rows go."""

import functools
from collections import Counter
from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec.structs import replace

from topicwalk.batch import Documents
from topicwalk.errors import TopicwalkError
from topicwalk.results import to_lines
from topicwalk.strings import Strings
from topicwalk_services.jobs import assets, kinds, learning
from topicwalk_services.jobs.job import Job, JobGoneError
from topicwalk_services.jobs.messages import Task
from topicwalk_services.jobs.records import Plan, Record
from topicwalk_services.jobs.sources import JobInput
from topicwalk_services.jobs.store import Store
from topicwalk_services.jobs.tally import Tally
from topicwalk_services.jobs.window import TRIES

CRASHED = f"crashed a worker {TRIES} times, and was left out"


class NothingToDoError(TopicwalkError):
    """The piece has its rows already, or the job is over."""


@functools.lru_cache(maxsize=8)
def _engine(store: Store, plan_json: bytes, learner: str | None) -> Any:
    """`learner` is the path of a job that has a model of its own."""
    plan = msgspec.json.decode(plan_json, type=Plan)
    folders = {role: assets.fetch(store, content_id) for role, content_id in plan.assets.items()}
    learned = learning.model_of(Job(store, learner)) if learner else None
    return kinds.open_engine(plan, folders, learned)


@functools.lru_cache(maxsize=64)
def _record(store: Store, path: str) -> Record:
    job = Job(store, path)
    if (record := learning.ready_record(job, job.record())) is None:
        raise JobGoneError  # A shared folder may show what it has learned only later.
    return record


@functools.lru_cache(maxsize=4)
def _input(store: Store, path: str) -> JobInput:
    return JobInput(Job(store, path), _record(store, path))


class Work:
    def __init__(self, store: Store, task: Task) -> None:
        self.task = task
        self.job = Job(store, task.job)
        self.record = _record(store, task.job)
        self.saved = 0

    @property
    def engine(self) -> Any:
        """A Pipeline, or for the other kinds an article task."""
        plan = self.record.plan
        learner = self.job.path if self.record.learning and plan.options["model"] else None
        return _engine(self.job.store, msgspec.json.encode(plan), learner)

    @property
    def input(self) -> JobInput:
        return _input(self.job.store, self.job.path)

    @functools.cached_property
    def _piece(self) -> tuple[int, Documents]:
        piece, origin = self.task.piece, self.task.origin
        if self.job.ending():
            raise NothingToDoError
        chunk = self.job.chunk(origin, piece.chunk)
        if chunk is None:
            raise NothingToDoError if self.job.has_rows(piece.chunk) else JobGoneError
        first, documents = chunk
        if self.record.plan.part_bytes:
            documents = origin.cursor.numbered(documents, first, origin.extent)
        if piece.stop:
            documents = documents.slice(piece.start, piece.stop)
        if piece.give_up:
            errors = {0: f"this document {CRASHED}"}
            documents = Documents(documents.ids, Strings.from_list([""]), errors, documents.kept)
        return origin.cursor.documents + first + piece.start, documents

    @property
    def documents(self) -> Documents:
        return self._piece[1]

    def save(self, rows: Sequence[Any], tally: Tally) -> None:
        """The rows' statuses and languages are counted here."""
        languages = Counter(filter(None, [getattr(row, "language", None) for row in rows]))
        statuses = Counter([row.status for row in rows])
        tally = replace(tally, statuses=dict(statuses), languages=dict(languages))
        self.job.save_rows(self.task.origin, self.task.piece, self._piece[0], tally, to_lines(rows))
        self.saved = len(rows)
