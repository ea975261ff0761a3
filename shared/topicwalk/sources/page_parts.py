"""The files of pages in parts, each of which is read into a store of its own, several at once."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from topicwalk.errors import InputError
from topicwalk.files.compression import compression_of, open_compressed
from topicwalk.files.ranges import Range
from topicwalk.files.streams import HEAD_BYTES, Stream, buffered, stream_of
from topicwalk.sources import cirrus, mediawiki
from topicwalk.sources.files import Advance, open_input
from topicwalk.sources.page_store import PageFile, store_pages
from topicwalk.sources.workspace import Workspace, filling

SMALLEST_PART, LARGEST_PART = 4 << 20, 64 << 20
_PARTS = 16
_LAST_FILE = "last"  # In the store of a part that ran to the end of its file.


@dataclass
class PagePart:
    """The bytes from `start` to `stop` of a file, which follow its part `previous`."""

    file: PageFile
    start: int
    stop: int
    store: Path
    previous: "PagePart | None" = field(repr=False)
    preamble: bytes
    is_bzip2: bool
    over: threading.Event = field(default_factory=threading.Event)

    def is_void(self) -> bool:
        """Whether an earlier part has read on to the file's end. It waits for them to tell."""
        part = self.previous
        while part and part.over.wait() and not (part.store / _LAST_FILE).exists():
            part = part.previous
        return part is not None

    def read(self, wanted: list[str], advance: Advance) -> None:
        try:
            with filling(self.store) as folder, self._open(folder, advance) as (stream, name):
                if not store_pages(self.file, stream, name, wanted, folder) and not self.start:
                    raise InputError(f"{name} has zero pages.")
        except InputError:
            if not self.is_void():
                raise
        finally:
            self.over.set()

    @contextmanager
    def _open(self, folder: Path, advance: Advance) -> Iterator[tuple[Stream, str]]:
        path, is_xml = self.file.path, self.file.is_xml
        if not self.start and self.stop == path.stat().st_size:
            with open_input(path, advance) as stream:
                yield stream, str(path)
            return
        name = f"{path} (from byte {self.start:,})" if self.start else str(path)
        with path.open("rb") as file:
            delimiter = mediawiki.DELIMITER if is_xml else cirrus.DELIMITER
            own, told = Range(file, self.start, self.stop, self.is_bzip2, delimiter), self.start

            def blocks() -> Iterator[bytes]:
                nonlocal told
                try:
                    for block in own:
                        advance(min(file.tell(), self.stop) - told)
                        told = min(file.tell(), self.stop)
                        yield block
                except InputError as error:
                    raise InputError(f"{path}: {error}") from error
                advance(self.stop - told)
                if own.is_last:
                    (folder / _LAST_FILE).touch()
                elif is_xml:
                    yield b"</mediawiki>"

            yield buffered(stream_of(chain([self.preamble] * bool(self.start), blocks()))), name


def parts_of(file: PageFile, workspace: Workspace, wanted: list[str]) -> list[PagePart]:
    """They depend only on the file, so that a build can go on with those that are left."""
    size = file.path.stat().st_size
    with file.path.open("rb") as raw, open_compressed(file.path) as stream:
        packing, head = compression_of(raw.read(HEAD_BYTES)), stream.read(HEAD_BYTES)
    preamble = mediawiki.preamble(head) if file.is_xml else b""
    step = min(max(size // _PARTS, SMALLEST_PART), LARGEST_PART)
    if packing not in (None, "bz2") or (file.is_xml and not preamble):
        step = size
    parts: list[PagePart] = []
    for start in range(0, size, step):
        stop, previous = min(start + step, size), parts[-1] if parts else None
        store = workspace.result("pages", [file.path], wanted, start, stop)
        parts.append(PagePart(file, start, stop, store, previous, preamble, packing == "bz2"))
        if store.exists():
            parts[-1].over.set()
    return parts
