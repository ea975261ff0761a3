"""What the coordinator and the workers tell each other. None of it is needed after a crash."""

from collections.abc import Callable
from typing import Literal

import msgspec

from topicwalk.documents.numbering import Cursor, Extent
from topicwalk_services.jobs.records import Address, Split

# Each kind of worker has a queue, and each step of a task belongs to a kind of worker.
QUEUES = {"annotator": "annotate", "extractor": "extract", "vectorizer": "vectorize"}
WORKER_OF_STEP = {
    "learn": "annotator",
    "split": "annotator",
    "annotate": "annotator",
    "extract": "extractor",
    "vectorize": "vectorizer",
    "predict": "vectorizer",
}


class Piece(msgspec.Struct, frozen=True, order=True, array_like=True):
    """A chunk or, when `stop` is not 0, some of its documents.

    With `give_up`, the one document becomes an error row and its text is not looked at.
    """

    chunk: int
    start: int = 0
    stop: int = 0
    give_up: bool = False


class Origin(msgspec.Struct, frozen=True, array_like=True):
    """The section or part that a chunk was read from, and what precedes that in the job."""

    address: Address = Address()
    cursor: Cursor = Cursor()
    extent: Extent = msgspec.field(default_factory=Extent)


class Task(msgspec.Struct, frozen=True, omit_defaults=True):
    """One try at a piece, or at splitting its `origin`. Every try has a new `ticket`.

    A step is stopped when it has gone on for `patience` seconds without news. A split that is
    `long` runs beside the worker's other tasks. With `trace` it reports each file that it opens,
    and it leaves out the files in `skip`.
    """

    ticket: str
    job: str
    steps: tuple[str, ...]
    piece: Piece = Piece(0)
    origin: Origin = Origin()
    long: bool = False
    trace: bool = False
    skip: tuple[str, ...] = ()
    patience: float = 300.0


# delayed: a service is down; try later.  failed: no try can succeed.
# crashed: the worker died or raised while working.  lost: the message vanished, nobody's fault.
# stalled: it took longer than its patience, and was stopped.
Outcome = Literal["done", "delayed", "failed", "crashed", "lost", "stalled"]


class Event(msgspec.Struct, frozen=True, omit_defaults=True):
    """The outcome of a task, or news from a split that goes on.

    `astray` says that a delay is this worker's own, since it cannot see the job's input.
    """

    ticket: str
    what: Outcome | Literal["advanced", "opened", "reading"]
    message: str = ""
    split: Split | None = None
    documents: int = 0
    seconds: dict[str, float] = {}  # By step.
    astray: bool = False

    @property
    def is_outcome(self) -> bool:
        return self.what not in ("advanced", "opened", "reading")


Report = Callable[[Event], None]
