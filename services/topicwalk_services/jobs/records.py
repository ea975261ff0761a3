"""The JSON objects that describe a job in the store."""

from typing import Any, Literal

import msgspec

from topicwalk_services.jobs.tally import Tally

FORMAT_VERSION = 1


class Plan(msgspec.Struct, frozen=True):
    """What to do with the documents. `assets` gives the content id of the pack and any model."""

    kind: str
    options: dict[str, Any]
    assets: dict[str, str]
    chunk_bytes: int
    chunk_documents: int
    topic_count: int = 0


class Record(msgspec.Struct, frozen=True):
    """Written once, when all the input is safe. A job exists as long as its record does."""

    plan: Plan
    reading: dict[str, Any]
    name: str
    input_bytes: int
    created: float
    version: int = FORMAT_VERSION


class File(msgspec.Struct, array_like=True, gc=False):
    """`stamp` changes when the contents do."""

    key: str
    size: int
    stamp: str


class Inputs(msgspec.Struct, frozen=True):
    """The files of a `source` under the input root, as they were at submission."""

    root: str
    files: list[File]


class Split(msgspec.Struct, frozen=True):
    """How far the input has been cut into chunks. `error` says why it ended early."""

    chunks: int = 0
    documents: int = 0
    bytes_read: int = 0
    checkpoint: Any = None
    notes: list[str] = []
    finished: bool = False
    error: str | None = None


class Progress(msgspec.Struct, frozen=True):
    """The first `chunks` chunks have their rows, and `tally` sums them.

    It only saves work: an older one leads to the same end.
    """

    chunks: int = 0
    tally: Tally = Tally()
    split: Split = Split()
    rate: float | None = None
    waiting: str | None = None


State = Literal["succeeded", "failed", "cancelled"]


class Ending(msgspec.Struct, frozen=True):
    """Written once, so the first of success, failure and cancellation stands."""

    state: State
    progress: Progress
    time: float
    error: str | None = None
