"""Reads a job's whole input into the learner's sample, and stores what is learned from it."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from typing import TypeVar

from topicwalk.documents import ReadOptions, Source, read_documents
from topicwalk.evaluation.labels import naming_label_field
from topicwalk.learning.learner import Learner
from topicwalk.options import Options
from topicwalk.pack import open_pack
from topicwalk_services.annotator.watch import LOOK_SECONDS, Watch
from topicwalk_services.jobs import assets, kinds, learning
from topicwalk_services.jobs.job import Job
from topicwalk_services.jobs.messages import Event, Report, Task
from topicwalk_services.jobs.model_catalog import ModelCatalog
from topicwalk_services.jobs.records import Record, Split
from topicwalk_services.jobs.sources import JobInput

T = TypeVar("T")

_LEAST_WORK_SECONDS = 0.005


def learn(job: Job, task: Task, report: Report) -> Event:
    record = job.record()
    if not (learning.ready_record(job, record) or job.ending()):
        job.save_splitter(task.origin.address, task.ticket)
        _learn(job, record, task, report)
    return Event(task.ticket, "done", split=Split(finished=True))


def _learn(job: Job, record: Record, task: Task, report: Report) -> None:
    asked, watch = record.learning, Watch(job, task, report)
    assert asked is not None
    pack = open_pack(assets.fetch(job.store, record.plan.assets["pack"]))
    options = Options(**record.plan.options)
    pack.name = options.pack  # The model names its pack, whose folder here is called by its id.
    learner = _watched(lambda: Learner(options, pack, asked.seed), watch)
    for number, (text, label) in enumerate(learning.examples_of(job), 1):
        learner.add(str(number), text, label)
    files = JobInput(job, record)
    sized = (each for section in files.sections for each in files.sources(section, watch.look_out))
    sources = [watch.traced(source, size) for source, size in sized]
    _read(learner, sources, ReadOptions(**record.reading), asked.label_field, watch)
    report(Event(task.ticket, "opened"))  # No file is to blame for a crash from here on.
    if learner.is_empty() and asked.name is None:
        learning.save_plan(job, record.plan)  # There is no text to adapt to.
        return
    lesson = _watched(learner.learn, watch)
    plan = _watched(lambda: kinds.learned_plan(record.plan, pack, lesson.model), watch)
    watch.check_wanted()
    learning.save_model(job, lesson.model.to_bytes(), lesson.report)
    if asked.name is not None:
        catalog = ModelCatalog(job.store, job.owner, asked.most_models)
        catalog.save(asked.name, learning.model_of(job))  # An earlier try's, if that was first.
    learning.save_plan(job, plan)


def _read(
    learner: Learner, sources: list[Source], reading: ReadOptions, label: str | None, watch: Watch
) -> None:
    with naming_label_field():
        for documents in read_documents(sources, replace(reading, keep=(label,) if label else ())):
            learner.add_documents([documents], label)
            watch.look_out()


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
