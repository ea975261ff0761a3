"""`classify -o FILE`."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import msgspec

from topicwalk import __version__
from topicwalk.output import Layout
from topicwalk.output.resumable import ResumableFile
from topicwalk.pipeline import Pipeline
from topicwalk_services.cli.classify_state import ClassifiedBatch, Invocation, RunState
from topicwalk_services.cli.common import say


@contextmanager
def to_file(
    asked: Invocation, pipeline: Pipeline, layout: Layout, state: RunState
) -> Iterator[Callable[[ClassifiedBatch], None]]:
    """On resuming, `state` is set to where the earlier run stopped."""
    assert asked.output and asked.format
    file = ResumableFile(
        asked.output, asked.format, layout, _identity(asked, pipeline), asked.resume
    )
    try:
        with file:
            if saved := msgspec.json.decode(file.state or b"null"):
                state.counts, state.unknown = Counter(saved["counts"]), Counter(saved["unknown"])
                state.first_error, state.checkpoint = saved["first_error"], saved["checkpoint"]
                say(f"going on after {state.counts.total():,} documents")
            elif asked.resume:
                say("there is no interrupted run to finish, so this one starts at the beginning")
            yield lambda done: file.write(done.lines, msgspec.json.encode(state).decode())
    except BaseException:
        if state.counts and file.partial.exists():
            hint = "; --resume goes on from there" if asked.resumable else ""
            say(f"the finished rows are in {file.partial}{hint}")
        raise


def _identity(asked: Invocation, pipeline: Pipeline) -> str:
    """All that the rows depend on."""
    files = [
        (source.name, status.st_size, status.st_mtime_ns)
        for source in asked.sources
        if source.path and (status := source.path.stat())
    ]
    pack = pipeline.pack.manifest.content_id
    model = pipeline.model and pipeline.model.content_id()
    run = (__version__, pack, model, asked.options, asked.reading, asked.texts, files)
    return hashlib.sha256(ascii(run).encode()).hexdigest()
