"""A file of results that appears only when complete, and that a later run can finish.

Until then the rows are JSON Lines in NAME.partial, and NAME.resume says how many of its bytes are
safely on disk and where the input goes on.
"""

import os
import shutil
import time
from pathlib import Path
from typing import IO, Any, Self

import msgspec
from filelock import FileLock, Timeout

from topicwalk.errors import OptionsError
from topicwalk.files.compression import inner_name
from topicwalk.files.drafts import publish
from topicwalk.output.layout import Layout
from topicwalk.output.writers import open_writer

VERSION = 1
_SAVE_SECONDS = 1.0
_CONVERT_BYTES = 1 << 20


class _Saved(msgspec.Struct):
    version: int
    run: str | None
    size: int
    state: Any


def working_files(path: Path) -> list[Path]:
    """The finished rows, the record of them, the file being converted, and the lock."""
    path = path.resolve()
    names = ("{}.partial", "{}.resume", ".new.{}", ".{}.lock")
    return [path.with_name(name.format(path.name)) for name in names]


class ResumableFile:
    """`run` identifies the input and options. Without one, a failure leaves nothing to resume.

    `state` is what the run being resumed last gave.
    """

    def __init__(
        self, path: Path, format: str, layout: Layout, run: str | None, resume: bool
    ) -> None:
        self._path = path.resolve()
        self.partial, self._record, self._converted, self._lock_file = working_files(path)
        self._format, self._layout, self._run, self._resume = format, layout, run, resume
        self._latest = _Saved(VERSION, run, 0, None)
        self._next_save = 0.0
        self._lock = FileLock(self._lock_file, timeout=0)

    @property
    def state(self) -> Any:
        return self._latest.state

    def __enter__(self) -> Self:
        try:
            self._lock.acquire()
        except Timeout:
            raise OptionsError(f"another run is writing {self._path}; wait for it") from None
        try:
            if self._resume and self._record.exists() and self.partial.exists():
                self._latest = self._load()
            else:
                self._record.unlink(missing_ok=True)
            self._rows = self._open(self.partial, "ab")
            self._rows.truncate(self._latest.size)
        except BaseException:
            self._unlock()
            raise
        return self

    def write(self, lines: bytes, state: Any) -> None:
        self._rows.write(lines)
        self._latest = _Saved(VERSION, self._run, self._latest.size + len(lines), state)
        if time.monotonic() >= self._next_save:
            self._save()

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        try:
            with self._rows:
                if self._latest.size:
                    self._save()
            if failure is None:
                self._finish()
            if failure is None or not self._latest.size or self._run is None:
                self._record.unlink(missing_ok=True)
                self.partial.unlink(missing_ok=True)
        finally:
            self._converted.unlink(missing_ok=True)
            self._unlock()

    def _unlock(self) -> None:
        self._lock.release()
        self._lock_file.unlink(missing_ok=True)

    def _open(self, path: Path, mode: str) -> IO[bytes]:
        """What will replace a private file is private from the start."""
        file = path.open(mode)
        if self._path.exists():
            shutil.copymode(self._path, path)
        return file

    def _load(self) -> _Saved:
        again = "run without --resume to start again"
        try:
            saved = msgspec.json.decode(self._record.read_bytes(), type=_Saved)
        except msgspec.DecodeError:
            raise OptionsError(f"{self._record} is damaged; {again}") from None
        if (saved.version, saved.run) != (VERSION, self._run):
            changed = "topicwalk's version, the input, options or pack have changed"
            raise OptionsError(f"{changed} since that run; {again}")
        if self.partial.stat().st_size < saved.size:
            raise OptionsError(f"{self.partial} has lost rows; {again}")
        return saved

    def _save(self) -> None:
        self._rows.flush()
        os.fsync(self._rows.fileno())
        with self._open(self._converted, "wb") as file:
            file.write(msgspec.json.encode(self._latest))
        publish(self._converted, self._record)
        self._next_save = time.monotonic() + _SAVE_SECONDS

    def _finish(self) -> None:
        compressed = inner_name(self._path.name) != self._path.name
        if self._format == "jsonl" and not compressed:
            publish(self.partial, self._path)
            return
        with self._open(self._converted, "wb") as file:
            if compressed:
                from xopen import xopen

                with xopen(self._converted, "wb", threads=0) as packed:
                    self._convert(packed)
            else:
                self._convert(file)
        publish(self._converted, self._path)

    def _convert(self, file: IO[bytes]) -> None:
        writer = open_writer(self._format, file, self._layout)
        with self.partial.open("rb") as rows:
            while lines := rows.read(_CONVERT_BYTES):
                writer.write(lines + rows.readline())
        writer.close()
