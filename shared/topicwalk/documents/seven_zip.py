"""Streams out of a 7z archive.

py7zr pushes what it unpacks, so a thread runs it and a queue turns that into reading.
"""

import queue
import threading
from collections.abc import Generator
from typing import IO, Any, Self

from topicwalk.errors import InputError
from topicwalk.extras import require
from topicwalk.files.streams import BLOCK_BYTES, Pulled, at_most, damaged


class SevenZip:
    def __init__(self, file: IO[bytes]) -> None:
        py7zr = require("py7zr", "documents")
        with damaged("7z archive"):
            try:
                self._archive = py7zr.SevenZipFile(file, blocksize=64 << 10)
                if self._archive.needs_password():
                    raise py7zr.PasswordRequired
            except py7zr.PasswordRequired:
                raise InputError("the 7z archive needs a password; unpack it first") from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._archive.close()

    def names(self) -> list[str]:
        return [entry.filename for entry in self._archive.list() if entry.is_file]

    def extract(self, names: list[str]) -> Generator[tuple[str, Pulled], None, None]:
        """The files in the archive's order. One that is left unread is skipped."""
        channel = _Channel()
        thread = threading.Thread(target=channel.fill, args=(self._archive, names), daemon=True)
        thread.start()
        try:
            while (name := channel.next_file()) is not None:
                yield name, Pulled(at_most(channel.read))
        finally:
            channel.abandon()
            thread.join()


class _Channel:
    """Carries a name, that file's bytes, the next name and so on, then None or an exception.

    To py7zr it is both the factory of writers and each writer.
    """

    def __init__(self) -> None:
        self._queue: queue.Queue[str | bytes | Exception | None] = queue.Queue(2)
        self._ahead: list[str | Exception | None] = []
        self._abandoned = False

    def fill(self, archive: Any, names: list[str]) -> None:
        try:
            archive.extract(targets=names, factory=self)
            self._queue.put(None)
        except Exception as error:
            self._queue.put(error)

    def create(self, name: str) -> Self:
        self._queue.put(name)
        return self

    def write(self, data: bytes) -> int:
        if self._abandoned:
            raise BrokenPipeError
        if data:
            self._queue.put(bytes(data))
        return len(data)

    def seek(self, offset: int, whence: int = 0) -> int:
        return 0

    def seekable(self) -> bool:
        return False

    def close(self) -> None:
        """The next name, or the end, tells the reader that a file is complete."""

    def _next_bytes(self) -> bytes:
        if not self._ahead:
            item = self._queue.get()
            if isinstance(item, bytes):
                return item
            self._ahead.append(item)
        return b""

    def read(self, _: int) -> bytes:
        data = self._next_bytes()
        if not data and isinstance(self._ahead[0], Exception):
            with damaged("7z archive"):
                raise self._ahead[0]
        return data

    def next_file(self) -> str | None:
        while self.read(BLOCK_BYTES):
            pass
        name = self._ahead[0]
        if not isinstance(name, str):
            return None
        self._ahead.clear()
        return name

    def abandon(self) -> None:
        self._abandoned = True
        while not self._ahead or isinstance(self._ahead[0], str):
            self._ahead.clear()
            self._next_bytes()
