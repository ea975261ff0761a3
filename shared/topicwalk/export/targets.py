"""What the exports share."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from topicwalk.errors import OptionsError

# Called with how much is done, and how much there is in all.
Progress = Callable[[int, int], None]


def unwatched(done: int, total: int) -> None:
    """The progress that nobody sees."""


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
    with tempfile.TemporaryDirectory(prefix=".export-", dir=folder) as drafts:
        yield [Path(drafts, path.name) for path in paths]
        for path in paths:
            Path(drafts, path.name).replace(path)
