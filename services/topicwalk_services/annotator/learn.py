"""Reads a job's whole input into a sample, and stores the model or the topics that it yields."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from typing import TypeVar

from topicwalk.batch import Documents
from topicwalk.discovery.discoverer import Discoverer
from topicwalk.documents import ReadOptions, read_documents
from topicwalk.errors import InputError
from topicwalk.evaluation.labels import naming_label_field
from topicwalk.learning.learner import Learner
from topicwalk.options import Options
from topicwalk.pack import open_pack
from topicwalk_services.annotator.watch import LOOK_SECONDS, Watch
from topicwalk_services.jobs import assets, kinds, learning
from topicwalk_services.jobs.job import Job
from topicwalk_services.jobs.messages import Event, Report, Task
from topicwalk_services.jobs.model_catalog import ModelCatalog
from topicwalk_services.jobs.records import Plan, Record, Split
from topicwalk_services.jobs.sources import JobInput

T = TypeVar("T")

_LEAST_WORK_SECONDS = 0.005


def learn(job: Job, task: Task, report: Report) -> Event:
    record = job.record()
    if not (learning.ready_record(job, record) or job.ending()):
        job.save_splitter(task.origin.address, task.ticket)
        try:
            _Student(job, record, task, report).run()
        except InputError as error:
            job.save_choice(error)
            raise
    return Event(task.ticket, "done", split=Split(finished=True))


class _Student:
    def __init__(self, job: Job, record: Record, task: Task, report: Report) -> None:
        assert record.learning is not None
        self._job, self._record, self._asked = job, record, record.learning
        self._task, self._report, self._watch = task, report, Watch(job, task, report)
        self._options = Options(**record.plan.options)
        self._pack = open_pack(assets.fetch(job.store, record.plan.assets["pack"]))
        # A model names its pack, whose folder here is called by its id.
        self._pack.name = self._options.pack

    def run(self) -> None:
        plan = self._discover() if self._asked.discovers else self._learn()
        learning.save_plan(self._job, plan)

    def _discover(self) -> Plan:
        """An earlier try finds the same topics, since the sample and the seed are the same."""
        discoverer = Discoverer(self._options, self._pack, self._asked.count, self._asked.seed)
        discoverer.add_documents(self._documents())
        found = _watched(discoverer.discover, self._watch)
        self._watch.check_wanted()
        learning.save_report(self._job, found)
        return kinds.discovered_plan(self._record.plan, found.content())

    def _learn(self) -> Plan:
        job, asked, watch = self._job, self._asked, self._watch
        learner = _watched(lambda: Learner(self._options, self._pack, asked.seed), watch)
        for number, (text, label) in enumerate(learning.examples_of(job), 1):
            learner.add(str(number), text, label)
        learner.add_documents(self._documents(), asked.label_field)
        if learner.is_empty() and asked.name is None:
            return self._record.plan  # There is no text to adapt to.
        model, report, _ = _watched(learner.learn, watch)
        plan = _watched(lambda: kinds.learned_plan(self._record.plan, self._pack, model), watch)
        watch.check_wanted()
        learning.save_model(job, model.to_bytes())
        learning.save_report(job, report)
        if asked.name is not None:
            catalog = ModelCatalog(job.store, job.owner, asked.most_models)
            catalog.save(asked.name, learning.model_of(job))  # An earlier try's, if that was first.
        return plan

    def _documents(self) -> Iterator[Documents]:
        files, watch, label = (
            JobInput(self._job, self._record),
            self._watch,
            self._asked.label_field,
        )
        sized = (each for part in files.sections for each in files.sources(part, watch.look_out))
        sources = [watch.traced(source, size) for source, size in sized]
        reading = replace(ReadOptions(**self._record.reading), keep=(label,) if label else ())
        with naming_label_field():
            for documents in read_documents(sources, reading):
                yield documents
                watch.look_out()
        self._report(Event(self._task.ticket, "opened"))  # No file is to blame for a crash now.


def _watched(work: Callable[[], T], watch: Watch) -> T:
    """For work that tells nothing on its way. It counts as alive while it uses the processor.

    If it is no longer wanted, its thread ends with the process, which serves this task alone.
    """
    threads = ThreadPoolExecutor(1, "learn")
    outcome = threads.submit(work)
    threads.shutdown(wait=False)
    while True:
        before = time.process_time()
        if wait([outcome], LOOK_SECONDS).done:
            return outcome.result()
        if time.process_time() - before >= _LEAST_WORK_SECONDS:
            watch.look_out()
        else:
            watch.check_wanted()
