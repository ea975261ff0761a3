"""Faults for the tests of jobs. Python loads this in every process that has it on its path.

A text with KILLWORKER kills its annotator, and one with RAISEERROR makes the vectorizer raise.
Opening a file called killreader.* kills the split. A step waits while TRAPS/hold-STEP-CHUNK exists.
A file called slow.* is read slowly, and TRAPS/reading counts the reads. TRAPS/hang-STEP makes one
process hang. SIMULATE=macos spawns Celery's processes.
"""

import io
import os
import signal
import time
from contextlib import suppress
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from topicwalk_services.jobs import learning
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
        with suppress(FileNotFoundError):
            (TRAPS / f"hang-{step}").unlink()
            time.sleep(3600)
        hold(step, work.task.piece.chunk)
        return stage(work, *batch)

    return run


def save_chunk(job, address, number, first, documents, original=Job.save_chunk):
    if (TRAPS / f"kill-at-chunk-{number}").exists() and not documents.errors:
        die()
    hold("split", number if address.part < 0 else f"part-{address.part}")
    original(job, address, number, first, documents)


def save_part(job, address, *rest, original=Job.save_part):
    hold("cut", address.part)
    original(job, address, *rest)


def save_model(*given, original=learning.save_model):
    hold("learn", 0)
    original(*given)


class Slow(io.FileIO):
    def read(self, size=-1):
        with (TRAPS / "reading").open("a") as reads:
            reads.write(".")
        time.sleep(0.05)
        return super().read(min(size, 1 << 16))


def reader(store, key, original=FolderStore.reader):
    if Path(key).stem == "killreader":
        die()
    return Slow(store.local_folder(key)) if Path(key).stem == "slow" else original(store, key)


steps._STAGES.update({step: trapped(step, stage) for step, stage in steps._STAGES.items()})
Job.save_chunk, Job.save_part, FolderStore.reader = save_chunk, save_part, reader
learning.save_model = save_model

if os.environ.get("SIMULATE") == "macos":
    from billiard import context

    context._default_context._default_context = context._concrete_contexts["spawn"]
