"""One run of `classify`: read batches, classify them in order, hand them to a destination."""

from __future__ import annotations

import gc
import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import msgspec

from topicwalk.batch import Documents
from topicwalk.errors import InputError, OptionsError
from topicwalk.extras import require
from topicwalk.output import FORMATS, Layout, check_target, format_of, open_writer
from topicwalk.pipeline import Pipeline
from topicwalk.results import Status, to_lines
from topicwalk_services.cli.classify_state import ClassifiedBatch, Invocation, RunState
from topicwalk_services.cli.common import say

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

_BATCH_BYTES = 2 << 20

Batches = Iterator[tuple[Documents, Any]]


def run(asked: Invocation) -> RunState:
    _check_output(asked)
    pipeline = Pipeline(asked.options)
    keep = asked.reading.keep if asked.reading else ()
    layout = Layout.of(asked.options, len(pipeline.topics), keep, bool(pipeline.tree))
    state = RunState()
    with (
        _adapting(asked, pipeline) as (pipeline, held),
        _destination(asked, pipeline, layout, state) as write,
        _progress(asked) as show,
        _threads(asked.workers) as pool,
    ):
        batches = held or _batches(asked, pipeline, state, pool)
        for done in _in_order(pipeline, batches, pool, asked.workers):
            state.add(done)
            write(done)
            show(state)
    _report(asked, state)
    return state


def _check_output(asked: Invocation) -> None:
    """Before any work is done."""
    if asked.output:
        check_target(asked.output)
    if asked.format not in (None, *FORMATS):
        raise OptionsError(f"--format must be one of {', '.join(FORMATS)}, not {asked.format!r}")
    if asked.output and not asked.format:
        asked.format = format_of(str(asked.output))
    if asked.format in ("parquet", "xlsx") and not asked.output and sys.stdout.isatty():
        raise OptionsError(f"{asked.format} is not for a terminal: name a file with -o")
    if asked.format == "xlsx":
        require("xlsxwriter", "documents")
    if asked.resume and not asked.resumable:
        raise OptionsError("--resume needs files: a pipe or URL may differ when read again")


@contextmanager
def _adapting(asked: Invocation, pipeline: Pipeline) -> Iterator[tuple[Pipeline, Batches | None]]:
    """The pipeline to run, and the batches of an input that cannot be read a second time."""
    if not asked.adapt:
        yield pipeline, None
        return
    from topicwalk.documents.spool import Spool
    from topicwalk.learning.adapting import adapted

    batches = (documents for documents, _ in _batches(asked, pipeline, RunState(), None))
    if asked.resumable:
        yield adapted(pipeline, batches, asked.seed), None
        return
    with Spool() as spool:
        learned = adapted(pipeline, map(spool.add, batches), asked.seed)
        yield learned, ((documents, None) for documents in spool)


@contextmanager
def _threads(workers: int) -> Iterator[Executor | None]:
    """Threads are enough, and share one copy of everything: the kernels run without the GIL."""
    if workers == 1:
        yield None
        return
    from concurrent.futures import ThreadPoolExecutor

    pool = ThreadPoolExecutor(workers)
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


def _batches(
    asked: Invocation, pipeline: Pipeline, state: RunState, pool: Executor | None
) -> Batches:
    if asked.texts:
        return iter([] if state.counts else [(Documents.from_texts(asked.texts), None)])
    max_bytes = min(pipeline.batch_bytes, _BATCH_BYTES)
    if pool and asked.reading:
        from topicwalk.documents.parallel import ParallelReader, PartCheckpoint

        sizes = max_bytes, pipeline.batch_documents
        reader = ParallelReader(asked.sources, asked.reading, say, *sizes)
        start = msgspec.convert(state.checkpoint, PartCheckpoint | None)
        return reader.batches(pool, asked.workers, start)
    from topicwalk.documents import Checkpoint, read_batches

    return read_batches(
        asked.sources,
        asked.reading,
        max_bytes=max_bytes,
        max_documents=pipeline.batch_documents,
        start=msgspec.convert(state.checkpoint, Checkpoint | None),
        note=say,
    )


def _destination(
    asked: Invocation, pipeline: Pipeline, layout: Layout, state: RunState
) -> AbstractContextManager[Callable[[ClassifiedBatch], None]]:
    if asked.output and (asked.output.is_file() or not asked.output.exists()):
        from topicwalk_services.cli.classify_file import to_file

        return to_file(asked, pipeline, layout, state)
    if asked.format or not sys.stdout.isatty():
        return _to_stream(asked.output, asked.format or "jsonl", layout)
    from topicwalk_services.cli.classify_view import to_terminal

    return to_terminal(asked.options)


def _progress(asked: Invocation) -> AbstractContextManager[Callable[[RunState], None]]:
    rows_on_screen = asked.format and not asked.output and sys.stdout.isatty()
    if asked.texts or rows_on_screen or not sys.stderr.isatty():
        return nullcontext(lambda state: None)
    from topicwalk_services.cli.classify_view import progress_bar

    return progress_bar(asked.sources)


def _report(asked: Invocation, state: RunState) -> None:
    counts = state.counts
    if asked.output or counts["error"] or (counts.total() != 1 and sys.stderr.isatty()):
        parts = [f"{counts[status]:,} {status}" for status in get_args(Status) if counts[status]]
        where = f", written to {asked.output}" if asked.output else ""
        noun = "document" if counts.total() == 1 else "documents"
        say(f"{counts.total():,} {noun}{where}" + (f": {', '.join(parts)}" if parts else ""))
    elif not counts:
        say("the input holds no documents")
    if state.first_error:
        say(f"first error: {state.first_error}")
    if unknown := [f"{count:,} {kind}" for kind, count in sorted(state.unknown.items()) if count]:
        say(
            f"{' and '.join(unknown)} from one stage were unknown to the next, and count for "
            "nothing; back ends agree best when they come from the same dump"
        )


@contextmanager
def _to_stream(
    device: Path | None, format: str, layout: Layout
) -> Iterator[Callable[[ClassifiedBatch], None]]:
    with device.open("wb") if device else nullcontext(sys.stdout.buffer) as file:
        writer = open_writer(format, file, layout)

        def write(done: ClassifiedBatch) -> None:
            writer.write(done.lines)
            file.flush()

        yield write
        writer.close()
        file.flush()


def _classify(pipeline: Pipeline, documents: Documents, checkpoint: Any) -> ClassifiedBatch:
    results, unknown = pipeline.classify(documents)
    return ClassifiedBatch(documents, results, to_lines(results), unknown, checkpoint)


def _in_order(
    pipeline: Pipeline, batches: Batches, pool: Executor | None, workers: int
) -> Iterator[ClassifiedBatch]:
    for batch in batches:
        yield _classify(pipeline, *batch)
        gc.freeze()  # What the first batch loaded stays, and need not be searched for garbage.
        break
    if pool is None:
        yield from (_classify(pipeline, *batch) for batch in batches)
        return
    waiting: deque[Future[ClassifiedBatch]] = deque()
    try:
        for batch in batches:
            waiting.append(pool.submit(_classify, pipeline, *batch))
            if len(waiting) > 2 * workers:
                yield waiting.popleft().result()
    except InputError:  # The rows before a fault in the input are still good.
        yield from (future.result() for future in waiting)
        raise
    yield from (future.result() for future in waiting)
