"""Writing files that appear only when they are whole."""

import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from topicwalk.errors import OptionsError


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
        for draft in drafts:
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
        for draft, path in zip(drafts, paths, strict=True):
            draft.replace(path)


def write_whole(path: Path, blocks: Iterable[bytes]) -> None:
    """A device or a named pipe is written to, and never replaced."""
    with ExitStack() as stack:
        if path.is_file() or not path.exists():
            (path,) = stack.enter_context(drafting([path], replace=True))
        with path.open("wb") as file:
            file.writelines(blocks)
