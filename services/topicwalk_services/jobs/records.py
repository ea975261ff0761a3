"""The JSON objects that describe a job in the store."""

from typing import Any, Literal

import msgspec

from topicwalk.documents.numbering import Cursor, Extent
from topicwalk_services.jobs.tally import Tally

FORMAT_VERSION = 2
"""A job of format 1 is one whose plan has no `part_bytes`."""


class Plan(msgspec.Struct, frozen=True):
    """What to do with the documents. `assets` gives the content id of the pack and any model.

    With `part_bytes` 0, the input is one section, whose chunks are numbered as they are read.
    """

    kind: str
    options: dict[str, Any]
    assets: dict[str, str]
    chunk_bytes: int
    chunk_documents: int
    topic_count: int = 0
    part_bytes: int = 0
    tree: bool = False


class Learning(msgspec.Struct, frozen=True):
    """The job learns a model first. With a `name`, that also becomes one of its owner's.

    If it `discovers`, what it learns is a list of topics, or `count` of them.
    """

    seed: int = 0
    name: str | None = None
    label_field: str | None = None
    most_models: int = 0
    discovers: bool = False
    count: int | None = None


class Choice(msgspec.Struct, frozen=True):
    """The input can be read once `option` is given one of the `choices`."""

    option: str
    choices: list[str]


class Record(msgspec.Struct, frozen=True):
    """Written once, when all the input is safe. A job exists as long as its record does."""

    plan: Plan
    reading: dict[str, Any]
    name: str
    input_bytes: int
    created: float
    version: int = FORMAT_VERSION
    learning: Learning | None = None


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
    """How far the input, a section or a part has been read. `error` says why it ended early.

    A large file gives `parts` and no chunks. They are all known at once if it `has_ranges`, and
    come one by one if it `is_stream`. In a job of format 1, `checkpoint` is as 0.1.0 wrote it
    until it `is_migrated`.
    """

    chunks: int = 0
    documents: int = 0
    bytes_read: int = 0
    checkpoint: Any = None
    notes: list[str] = []
    finished: bool = False
    error: str | None = None
    parts: int = 0
    has_ranges: bool = False
    is_stream: bool = False
    extent: Extent = msgspec.field(default_factory=Extent)
    is_migrated: bool = False


class Address(msgspec.Struct, frozen=True, order=True, array_like=True):
    """A section of the input or, unless `part` is -1, one of its parts."""

    section: int = 0
    part: int = -1

    @property
    def name(self) -> str:
        return str(self.section) if self.part < 0 else f"{self.section}-{self.part}"


class Progress(msgspec.Struct, frozen=True):
    """The first `chunks` chunks have their rows, and `tally` sums them.

    `cursor` is at or before the first chunk without rows. All of it only saves work: an older one
    leads to the same end.
    """

    chunks: int = 0
    tally: Tally = Tally()
    split: Split = Split()
    rate: float | None = None
    waiting: str | None = None
    cursor: Cursor = Cursor()
    phase: Literal["learning", "learned"] | None = None


State = Literal["succeeded", "failed", "cancelled"]


class Ending(msgspec.Struct, frozen=True):
    """Written once, so the first of success, failure and cancellation stands."""

    state: State
    progress: Progress
    time: float
    error: str | None = None
