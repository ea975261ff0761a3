"""The files that a job reads: an upload, or a `source` under the input root."""

import fnmatch
import functools
import glob
import io
from collections.abc import Callable
from itertools import islice, takewhile
from typing import IO, Any

from topicwalk.documents import Source
from topicwalk.documents.inputs import wanted
from topicwalk.documents.splitting import Section, sections_of
from topicwalk.errors import InputError, LimitError, OptionsError, ServiceError
from topicwalk_services.jobs.job import DamagedJobError, Job
from topicwalk_services.jobs.records import File, Inputs, Record
from topicwalk_services.jobs.store import Store, open_store

UPLOAD = "input/data"
MAX_FILES = 200_000


class ChangedInputError(DamagedJobError):
    """Not an InputError: among several files, that would only cost an error row."""


class UnseenInputError(ServiceError):
    """This worker does not see a file of the `source`. Another may."""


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


def refuse_overwriting(inputs: Inputs, described: str) -> None:
    """A client may see the input root under another name, so a file is known by size and time.

    A bucket's objects have other stamps than the files of its mount, so there the name counts.
    """
    size, stamp, name = described.split(":", 2)
    in_bucket = inputs.root.startswith("s3://")
    for file in inputs.files:
        is_alike = file.key.rpartition("/")[2] == name if in_bucket else file.stamp == stamp
        if is_alike and file.size == int(size):
            raise OptionsError(f"{file.key} is the input: write the results to another file")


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


class JobInput:
    """A job's files and their sections, which every process works out alike."""

    def __init__(self, job: Job, record: Record) -> None:
        inputs = job.inputs()
        self._store, self._name = job.store, record.name
        self._root = inputs and inputs.root
        self.files = inputs.files if inputs else [File(job.key(UPLOAD), record.input_bytes, "")]
        if record.plan.part_bytes:
            self.sections = sections_of([file.size for file in self.files], record.plan.part_bytes)
        else:
            self.sections = [Section(0, len(self.files), record.input_bytes, has_parts=False)]

    def sources(self, section: Section, check: Callable[[], None]) -> list[tuple[Source, int]]:
        """Each with its size. `check` is called at every read, and may end it by raising."""
        store = open_store(self._root) if self._root else self._store

        def source(file: File) -> Source:
            opener: Any = functools.partial(_Input, store, file, check)
            return Source(file.key if self._root else self._name, opener)

        return [(source(file), file.size) for file in self.files[section.first : section.stop]]


class _Input(io.RawIOBase):
    """A file that must stay as it was at submission: it is read in parts, and read again.

    An upload has no stamp, since nobody else writes it.
    """

    def __init__(self, store: Store, file: File, check: Callable[[], None]) -> None:
        self._store, self._file, self._check = store, file, check
        self._stream: IO[bytes] = io.BytesIO()
        self._verify(UnseenInputError(f"a worker cannot find {file.key} under the input root"))
        with store.guard():
            try:
                self._stream = store.reader(file.key)
            except PermissionError as error:
                if not file.stamp:
                    raise
                raise InputError("cannot be opened: permission denied") from error

    def _verify(self, if_absent: Exception | None = None) -> None:
        if self._file.stamp and (now := self._store.stat(self._file.key)) != self._file:
            raise if_absent if if_absent and now is None else self._changed()

    def _changed(self) -> Exception:
        name = self._file.key if self._file.stamp else "the upload"
        return ChangedInputError(f"{name} changed after the job was submitted: submit it again")

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        return self._stream.seek(offset, whence)

    def tell(self) -> int:
        return self._stream.tell()

    def read(self, size: int = -1) -> bytes:
        """A bucket refuses to give out a changed object. A file is looked at after each read."""
        self._check()
        try:
            with self._store.guard():
                data = self._stream.read(size)
        except ServiceError:
            self._verify()
            raise
        if self._store.local_folder(""):
            self._verify()
        if size and not data and self.tell() < self._file.size:
            raise self._changed()
        return data

    def readinto(self, buffer: Any) -> int:
        data = self.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def close(self) -> None:
        self._stream.close()
        super().close()
