"""Runs the steps of a task, and turns whatever happens into an outcome."""

import time
from collections.abc import Callable, Sequence
from typing import Any

from topicwalk.batch import Categorized, Mentions
from topicwalk.errors import ServiceError, TopicwalkError
from topicwalk_services.annotator.split import split
from topicwalk_services.annotator.tasks import annotate
from topicwalk_services.extractor.tasks import extract
from topicwalk_services.jobs import learning
from topicwalk_services.jobs.job import Job, JobGoneError
from topicwalk_services.jobs.messages import Event, Report, Task
from topicwalk_services.jobs.sources import UnseenInputError
from topicwalk_services.jobs.store import Store
from topicwalk_services.jobs.work import NothingToDoError, Work
from topicwalk_services.logs import log_exception
from topicwalk_services.vectorizer.tasks import predict, vectorize

INPUT_TYPES: dict[str, type] = {"extract": Mentions, "vectorize": Categorized}
_STAGES: dict[str, Callable[..., Any]] = {
    "annotate": annotate,
    "extract": extract,
    "vectorize": vectorize,
    "predict": predict,
}


def perform(
    store: Store,
    task: Task,
    steps: Sequence[str],
    batch: object,
    seconds: dict[str, float],
    report: Report,
) -> object:
    """The task's outcome as an Event, or the next step's input. It adds its times to `seconds`."""
    try:
        if steps[0] == learning.STEP:
            from topicwalk_services.annotator.learn import learn  # It brings heavy libraries.

            return learn(Job(store, task.job), task, report)
        work = Work(store, task)
        for step in steps:
            if step == "split":
                return split(work, report)
            started = time.monotonic()
            batch = _STAGES[step](work, batch) if step in INPUT_TYPES else _STAGES[step](work)
            seconds[step] = time.monotonic() - started
        if steps[-1] != task.steps[-1]:
            return batch
        return Event(task.ticket, "done", documents=work.saved, seconds=seconds)
    except NothingToDoError:
        return Event(task.ticket, "done")
    except JobGoneError:  # If it was deleted, nobody is listening.
        return Event(task.ticket, "delayed", "a worker cannot find the job: check its --store")
    except ServiceError as error:
        return Event(task.ticket, "delayed", str(error), astray=isinstance(error, UnseenInputError))
    except TopicwalkError as error:
        return Event(task.ticket, "failed", str(error))
    except OSError as error:
        reason = error.strerror or type(error).__name__
        return Event(task.ticket, "delayed", f"a worker cannot use its files: {reason}")
    except Exception:
        log_exception("task raised", job=task.job.rpartition("/")[2], ticket=task.ticket)
        return Event(task.ticket, "crashed")
