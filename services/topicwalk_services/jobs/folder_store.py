"""The store as a folder, local or shared."""

import errno
import functools
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from stat import S_ISREG
from typing import BinaryIO

from topicwalk.errors import ServiceError
from topicwalk.files.drafts import publish
from topicwalk_services.jobs.records import File

_NO_SUCH_FILE = {errno.ENOENT, errno.ENOTDIR, errno.ENAMETOOLONG, errno.ELOOP}


class FolderStore:
    def __init__(self, place: str) -> None:
        self.place = place
        self._root = Path(place).resolve()
        self._closed: set[str] = set()

    @contextmanager
    def guard(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            reason = error.strerror or type(error).__name__
            raise ServiceError(f"the store's folder cannot be used: {reason}") from error

    def get(self, key: str, span: tuple[int, int] | None = None) -> bytes | None:
        with self.guard(), suppress(FileNotFoundError), self.reader(key) as file:
            if span is None:
                return file.read()
            file.seek(span[0])
            return file.read(span[1] - span[0])
        return None

    def stat(self, key: str) -> File | None:
        """A link that leads out of the folder counts as no file."""
        path = Path(os.path.realpath(self._root / key))
        if not path.is_relative_to(self._root):
            return None
        with self.guard():
            try:
                found = path.stat()
            except OSError as error:
                if error.errno in _NO_SUCH_FILE:
                    return None
                raise
        return File(key, found.st_size, str(found.st_mtime_ns)) if S_ISREG(found.st_mode) else None

    def put(self, key: str, *parts: bytes, once: bool = False) -> bool:
        with self.guard(), suppress(FileExistsError):
            with self._draft(key, once) as file:
                file.writelines(parts)
            return True
        return False

    def reader(self, key: str) -> BinaryIO:
        return (self._root / key).open("rb")

    @contextmanager
    def writer(self, key: str) -> Iterator[BinaryIO]:
        with self.guard(), self._draft(key, once=False) as file:
            yield file

    @contextmanager
    def _draft(self, key: str, once: bool) -> Iterator[BinaryIO]:
        """Write beside the target, and give the file its name only when it is on the disk."""
        path = self._path_in_new_folder(key)
        draft = path.with_name(f".{secrets.token_hex(8)}")
        try:
            with open(draft, "wb", opener=functools.partial(os.open, mode=0o600)) as file:
                yield file
            publish(draft, path, once)
        finally:
            draft.unlink(missing_ok=True)

    def _path_in_new_folder(self, key: str) -> Path:
        path = self._root / key
        if not path.parent.is_dir():
            try:
                self._root.mkdir(mode=0o700, parents=True, exist_ok=True)
                for folder in reversed(Path(key).parents):
                    (self._root / folder).mkdir(mode=0o700, exist_ok=True)
            except FileExistsError:  # `put` would take that for an object that is already there.
                raise NotADirectoryError(errno.ENOTDIR, os.strerror(errno.ENOTDIR)) from None
        self._close_to_others(key.partition("/")[0])
        return path

    def _close_to_others(self, top: str) -> None:
        """The root may be the user's own, but what is ours in it holds their texts."""
        if top not in self._closed and (self._root / top).is_dir():
            with suppress(PermissionError):  # Some shares have no modes.
                (self._root / top).chmod(0o700)
            self._closed.add(top)

    def copy_in(self, key: str, path: Path) -> None:
        with self.guard():
            target = self._path_in_new_folder(key)
            try:
                os.link(path, target)  # Takes no time or space, and shares the pages in memory.
            except OSError:
                with path.open("rb") as source, self.writer(key) as file:
                    shutil.copyfileobj(source, file)

    def local_folder(self, prefix: str) -> Path | None:
        return self._root / prefix

    def names(self, prefix: str) -> list[str]:
        with self.guard(), suppress(FileNotFoundError):
            return sorted(name for name in os.listdir(self._root / prefix) if name[0] != ".")
        return []

    def walk(self, prefix: str) -> Iterator[File]:
        def refuse(error: OSError) -> None:
            if error.errno not in _NO_SUCH_FILE:
                raise error

        if not Path(os.path.realpath(self._root / prefix)).is_relative_to(self._root):
            return
        with self.guard():
            for folder, _, names in os.walk(self._root / prefix, onerror=refuse):
                keys = (Path(folder, name).relative_to(self._root).as_posix() for name in names)
                yield from filter(None, map(self.stat, keys))

    def remove(self, key: str) -> None:
        with self.guard():
            (self._root / key).unlink(missing_ok=True)

    def remove_all(self, prefix: str) -> None:
        path = self._root / prefix
        for _ in range(3):  # Another process may be writing or removing there too.
            shutil.rmtree(path, ignore_errors=True)
        with self.guard(), suppress(FileNotFoundError):
            shutil.rmtree(path)
