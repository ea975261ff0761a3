"""Faults for the tests of jobs. Python loads this in every process that has it on its path.

A text with KILLWORKER kills its annotator, and one with RAISEERROR makes the vectorizer raise.
Opening a file called killreader.* kills the split. A step waits while TRAPS/hold-STEP-CHUNK exists.
"""

import os
import signal
import time
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from topicwalk_services.jobs.folder_store import FolderStore
from topicwalk_services.jobs.job import Job
from topicwalk_services.workers import steps

TRAPS = Path(os.environ["TRAPS"])


def die():
    os.kill(os.getpid(), signal.SIGKILL)


def hold(step, chunk):
    trap = TRAPS / f"hold-{step}-{chunk}"
    if trap.exists():
        (TRAPS / f"held-{step}-{chunk}").write_text(str(os.getpid()))
    while trap.exists():
        time.sleep(0.02)


def trapped(step, stage):
    def run(work, *batch):
        if step == "annotate" and any("KILLWORKER" in text for text in work.documents.texts):
            die()
        if step == "vectorize":
            for text in work.documents.texts:
                if "RAISEERROR" in text:
                    raise ValueError(text)
        if step == "extract" and (TRAPS / "always-raise").exists():
            raise ValueError
        hold(step, work.task.piece.chunk)
        return stage(work, *batch)

    return run


def save_chunk(job, number, *rest, original=Job.save_chunk):
    hold("split", number)
    original(job, number, *rest)


def reader(store, key, original=FolderStore.reader):
    if Path(key).stem == "killreader":
        die()
    return original(store, key)


steps._STAGES.update({step: trapped(step, stage) for step, stage in steps._STAGES.items()})
Job.save_chunk, FolderStore.reader = save_chunk, reader
