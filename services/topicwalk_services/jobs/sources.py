"""The files that a job reads: an upload, or a `source` under the input root."""

import fnmatch
import functools
import glob
from itertools import islice, takewhile
from typing import IO

from topicwalk.documents import Source
from topicwalk.documents.inputs import wanted
from topicwalk.errors import InputError, LimitError, OptionsError, ServiceError
from topicwalk_services.jobs.job import DamagedJobError, Job
from topicwalk_services.jobs.records import File, Inputs, Record
from topicwalk_services.jobs.store import Store, open_store

UPLOAD = "input/data"
MAX_FILES = 200_000


class ChangedInputError(DamagedJobError):
    """Not an InputError: among several files, that would only cost an error row."""


def find_inputs(root: str | None, source: str) -> Inputs:
    """The files of a name, folder or glob, in the order in which `classify` reads a folder."""
    if root is None:
        raise OptionsError("this gateway reads no `source`: set TOPICWALK_INPUT_ROOT, or upload")
    relative = source.removeprefix(root.rstrip("/") + "/")
    parts = [part for part in relative.split("/") if part not in ("", ".")]
    if not source.strip():
        raise OptionsError('`source` is empty: name a path, or "." for all of the input root')
    if relative.startswith("/") or ".." in parts or "://" in relative or "\0" in relative:
        raise OptionsError("`source` must be a path under the input root, such as dumps/*.xml.gz")
    store = open_store(root)
    file = store.stat("/".join(parts)) if parts else None
    files = [file] if file else _files_matching(store, parts)
    if not files:
        raise OptionsError(f"no file under the input root matches {source!r}")
    return Inputs(root, files)


def _files_matching(store: Store, pattern: list[str]) -> list[File]:
    folder = list(takewhile(lambda part: not glob.has_magic(part), pattern))
    if pattern.count("**") > 2:
        raise OptionsError("`source` can hold ** twice at most")
    matches = (f for f in store.walk("/".join(folder)) if _matches(f.key.split("/"), pattern))
    found = {"/".join(f.key.split("/")[len(folder) :]): f for f in islice(matches, MAX_FILES + 1)}
    if len(found) > MAX_FILES:
        raise LimitError(f"a job reads {MAX_FILES:,} files at most: narrow `source`, or zip them")
    return [found[name] for name in sorted(wanted(found), key=lambda name: name.split("/"))]


def _matches(path: list[str], pattern: list[str]) -> bool:
    """As in a shell. A pattern that matches a folder takes everything in it."""
    if not pattern or not path:
        return not pattern
    if pattern[0] == "**":
        return any(_matches(path[skip:], pattern[1:]) for skip in range(len(path)))
    return fnmatch.fnmatchcase(path[0], pattern[0]) and _matches(path[1:], pattern[1:])


def job_sources(job: Job, record: Record) -> tuple[Store, list[tuple[Source, int]]]:
    """Each source with its size, and the store whose faults reading them may raise."""
    inputs = job.inputs()
    if inputs is None:
        upload = Source(record.name, functools.partial(job.store.reader, job.key(UPLOAD)))
        return job.store, [(upload, record.input_bytes)]
    root = open_store(inputs.root)
    return root, [
        (Source(file.key, functools.partial(_open_unchanged, root, file)), file.size)
        for file in inputs.files
    ]


def _open_unchanged(root: Store, file: File) -> IO[bytes]:
    """Reading may resume in the middle of a file, which is only right in the same file."""
    now = root.stat(file.key)
    if now is None:
        raise ServiceError(f"a worker cannot find {file.key} under the input root")
    if now != file:
        raise ChangedInputError(f"{file.key} changed after the job was submitted: submit it again")
    try:
        return root.reader(file.key)
    except PermissionError as error:
        raise InputError("cannot be opened: permission denied") from error
