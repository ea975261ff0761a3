"""Writing files that appear only when they are whole."""

import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from topicwalk.errors import OptionsError


def publish(draft: Path, path: Path, once: bool = False) -> None:
    """Give a draft its name, when all of it is on the disk.

    With `once`, a file of that name raises `FileExistsError`, and the draft stays in any case.
    """
    _sync(draft)
    (os.link if once else os.replace)(draft, path)
    with suppress(PermissionError):  # Windows opens no folders.
        _sync(path.parent)


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY if os.name == "posix" else os.O_RDWR)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def drafting(paths: list[Path], replace: bool) -> Iterator[list[Path]]:
    """Drafts with the same names, which become the files only when all of them are whole."""
    for path in paths:
        if path.exists() and not path.is_file():
            raise OptionsError(f"{path} is not a file: give another name")
        if path.exists() and not replace:
            raise OptionsError(f"{path} exists already: add --replace to write over it")
    folder = paths[0].parent
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".draft-", dir=folder) as place:
        drafts = [Path(place, path.name) for path in paths]
        yield drafts
        for draft in drafts[1:]:  # A full disk must show before any file is replaced.
            _sync(draft)
        for draft, path in zip(drafts, paths, strict=True):
            with suppress(FileNotFoundError):
                shutil.copymode(path, draft)
            publish(draft, path)


def write_whole(path: Path, blocks: Iterable[bytes]) -> None:
    """A device or a named pipe is written to, and never replaced."""
    with ExitStack() as stack:
        if path.is_file() or not path.exists():
            (path,) = stack.enter_context(drafting([path], replace=True))
        with path.open("wb") as file:
            file.writelines(blocks)
