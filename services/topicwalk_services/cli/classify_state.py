"""What one run of `classify` was asked for, and how far it has come."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec

from topicwalk.options import Options
from topicwalk_services.cli.status_counts import StatusCounts

if TYPE_CHECKING:
    from topicwalk.batch import Documents
    from topicwalk.documents import ReadOptions, Source
    from topicwalk.results import Result


@dataclass
class Invocation:
    options: Options
    output: Path | None
    format: str | None
    resume: bool
    workers: int
    adapt: bool = False
    seed: int = 0
    texts: list[str] = field(default_factory=list)
    sources: list[Source] = field(default_factory=list)
    reading: ReadOptions | None = None

    @property
    def resumable(self) -> bool:
        return all(source.path and source.path.is_file() for source in self.sources)


class ClassifiedBatch(NamedTuple):
    documents: Documents
    results: list[Result]
    lines: bytes
    unknown: dict[str, int]
    checkpoint: Any


class RunState(StatusCounts):
    """All that resuming needs."""

    unknown: Counter[str] = msgspec.field(default_factory=Counter)
    checkpoint: Any = None

    def add(self, done: ClassifiedBatch) -> None:
        self.add_rows(done.results)
        self.unknown.update(done.unknown)
        self.checkpoint = done.checkpoint
