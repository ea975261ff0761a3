"""One run of `classify`: read batches, classify them in order, hand them to a destination."""

from __future__ import annotations

import gc
import sys
from collections import Counter, deque
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, get_args

import msgspec

from topicwalk.batch import Documents
from topicwalk.errors import InputError, OptionsError
from topicwalk.extras import require
from topicwalk.options import Options
from topicwalk.output import FORMATS, Layout, check_target, format_of, open_writer
from topicwalk.pipeline import Pipeline
from topicwalk.results import Result, Status, to_lines
from topicwalk_services.cli.common import say

if TYPE_CHECKING:
    from topicwalk.documents import ReadOptions, Source

_BATCH_BYTES = 2 << 20

Batches = Iterator[tuple[Documents, Any]]


class Done(NamedTuple):
    documents: Documents
    results: list[Result]
    lines: bytes
    unknown: dict[str, int]
    checkpoint: Any


class Tally(msgspec.Struct):
    """How far a run has come. With `checkpoint`, it is all that resuming needs."""

    counts: Counter[str] = msgspec.field(default_factory=Counter)
    unknown: Counter[str] = msgspec.field(default_factory=Counter)
    first_error: str | None = None
    checkpoint: Any = None

    def add(self, done: Done) -> None:
        self.counts.update([result.status for result in done.results])
        self.unknown.update(done.unknown)
        self.checkpoint = done.checkpoint
        if self.counts["error"] and not self.first_error:
            self.first_error = next(result.error for result in done.results if result.error)


@dataclass
class Task:
    options: Options
    output: Path | None
    format: str | None
    resume: bool
    workers: int
    texts: list[str] = field(default_factory=list)
    sources: list[Source] = field(default_factory=list)
    reading: ReadOptions | None = None

    @property
    def resumable(self) -> bool:
        return all(source.path and source.path.is_file() for source in self.sources)

    def run(self) -> Tally:
        self._check_output()
        pipeline = Pipeline(self.options)
        keep = self.reading.keep if self.reading else ()
        layout = Layout.of(self.options, len(pipeline.topics), keep)
        tally = Tally()
        with self._destination(pipeline, layout, tally) as write, self._progress() as show:
            for done in _in_order(pipeline, self._batches(pipeline, tally), self.workers):
                tally.add(done)
                write(done)
                show(tally)
        self._report(tally)
        return tally

    def _check_output(self) -> None:
        """Before any work is done."""
        if self.output:
            check_target(self.output)
        if self.format not in (None, *FORMATS):
            raise OptionsError(f"--format must be one of {', '.join(FORMATS)}, not {self.format!r}")
        if self.output and not self.format:
            self.format = format_of(str(self.output))
        if self.format in ("parquet", "xlsx") and not self.output and sys.stdout.isatty():
            raise OptionsError(f"{self.format} is not for a terminal: name a file with -o")
        if self.format == "xlsx":
            require("xlsxwriter", "documents")
        if self.resume and not self.resumable:
            raise OptionsError("--resume needs files: a pipe or URL may differ when read again")

    def _batches(self, pipeline: Pipeline, tally: Tally) -> Batches:
        if self.texts:
            return iter([] if tally.counts else [(Documents.from_texts(self.texts), None)])
        from topicwalk.documents import Checkpoint, read_batches

        return read_batches(
            self.sources,
            self.reading,
            max_bytes=min(pipeline.batch_bytes, _BATCH_BYTES),
            max_documents=pipeline.batch_documents,
            start=msgspec.convert(tally.checkpoint, Checkpoint | None),
            note=say,
        )

    def _destination(
        self, pipeline: Pipeline, layout: Layout, tally: Tally
    ) -> AbstractContextManager[Callable[[Done], None]]:
        if self.output and (self.output.is_file() or not self.output.exists()):
            from topicwalk_services.cli.classify_file import to_file

            return to_file(self, pipeline, layout, tally)
        if self.format or not sys.stdout.isatty():
            return _to_stream(self.output, self.format or "jsonl", layout)
        from topicwalk_services.cli.classify_view import to_terminal

        return to_terminal(self.options)

    def _progress(self) -> AbstractContextManager[Callable[[Tally], None]]:
        rows_on_screen = self.format and not self.output and sys.stdout.isatty()
        if self.texts or rows_on_screen or not sys.stderr.isatty():
            return nullcontext(lambda tally: None)
        from topicwalk_services.cli.classify_view import progress_bar

        return progress_bar(self.sources)

    def _report(self, tally: Tally) -> None:
        counts = tally.counts
        if self.output or counts["error"] or (counts.total() != 1 and sys.stderr.isatty()):
            parts = [
                f"{counts[status]:,} {status}" for status in get_args(Status) if counts[status]
            ]
            where = f", written to {self.output}" if self.output else ""
            noun = "document" if counts.total() == 1 else "documents"
            say(f"{counts.total():,} {noun}{where}" + (f": {', '.join(parts)}" if parts else ""))
        elif not counts:
            say("the input holds no documents")
        if tally.first_error:
            say(f"first error: {tally.first_error}")
        if unknown := [
            f"{count:,} {kind}" for kind, count in sorted(tally.unknown.items()) if count
        ]:
            say(
                f"{' and '.join(unknown)} from one stage were unknown to the next, and count for "
                "nothing; back ends agree best when they come from the same dump"
            )


@contextmanager
def _to_stream(
    device: Path | None, format: str, layout: Layout
) -> Iterator[Callable[[Done], None]]:
    with device.open("wb") if device else nullcontext(sys.stdout.buffer) as file:
        writer = open_writer(format, file, layout)

        def write(done: Done) -> None:
            writer.write(done.lines)
            file.flush()

        yield write
        writer.close()
        file.flush()


def _classify(pipeline: Pipeline, documents: Documents, checkpoint: Any) -> Done:
    categorized = pipeline.extract(pipeline.annotate(documents))
    results = pipeline.vectorize(categorized, documents)
    return Done(documents, results, to_lines(results), categorized.unknown, checkpoint)


def _in_order(pipeline: Pipeline, batches: Batches, workers: int) -> Iterator[Done]:
    """Threads are enough, and share one copy of everything: the kernels run without the GIL."""
    for batch in batches:
        yield _classify(pipeline, *batch)
        gc.freeze()  # What the first batch loaded stays, and need not be searched for garbage.
        break
    if workers == 1:
        yield from (_classify(pipeline, *batch) for batch in batches)
        return
    from concurrent.futures import Future, ThreadPoolExecutor

    waiting: deque[Future[Done]] = deque()
    pool = ThreadPoolExecutor(workers)
    try:
        try:
            for batch in batches:
                waiting.append(pool.submit(_classify, pipeline, *batch))
                if len(waiting) > 2 * workers:
                    yield waiting.popleft().result()
        except InputError:  # The rows before a fault in the input are still good.
            yield from (future.result() for future in waiting)
            raise
        yield from (future.result() for future in waiting)
    finally:
        pool.shutdown(cancel_futures=True)
