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
from topicwalk_services.cli.classify_run import Done, Tally, Task
from topicwalk_services.cli.common import say


@contextmanager
def to_file(
    task: Task, pipeline: Pipeline, layout: Layout, tally: Tally
) -> Iterator[Callable[[Done], None]]:
    """On resuming, `tally` is set to where the earlier run stopped."""
    assert task.output and task.format
    file = ResumableFile(task.output, task.format, layout, _identity(task, pipeline), task.resume)
    try:
        with file:
            if saved := msgspec.json.decode(file.state or b"null"):
                tally.counts, tally.unknown = Counter(saved["counts"]), Counter(saved["unknown"])
                tally.first_error, tally.checkpoint = saved["first_error"], saved["checkpoint"]
                say(f"going on after {tally.counts.total():,} documents")
            elif task.resume:
                say("there is no interrupted run to finish, so this one starts at the beginning")
            yield lambda done: file.write(done.lines, msgspec.json.encode(tally).decode())
    except BaseException:
        if tally.counts and file.partial.exists():
            hint = "; --resume goes on from there" if task.resumable else ""
            say(f"the finished rows are in {file.partial}{hint}")
        raise


def _identity(task: Task, pipeline: Pipeline) -> str:
    """All that the rows depend on."""
    files = [
        (source.name, status.st_size, status.st_mtime_ns)
        for source in task.sources
        if source.path and (status := source.path.stat())
    ]
    pack = pipeline.pack.manifest.content_id
    run = (__version__, pack, task.options, task.reading, task.texts, files)
    return hashlib.sha256(ascii(run).encode()).hexdigest()
