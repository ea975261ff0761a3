"""The folder in which a build keeps its finished steps, so that it can go on after a stop."""

import hashlib
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import filelock

from topicwalk import __version__
from topicwalk.errors import OptionsError, PackError
from topicwalk.home import home, is_name
from topicwalk.options import STARTER
from topicwalk.sources.files import Advance, total_size
from topicwalk.sources.report import Report

FORMAT = 2
"""Of what steps leave behind. It is part of their names, so older results are never used."""


@dataclass(frozen=True)
class Workspace:
    folder: Path
    report: Report

    def result(self, name: str, inputs: Iterable[Path], *settings: object) -> Path:
        """Where a step's files go. The name changes whenever anything that it depends on does."""
        files = [(str(p.resolve()), p.stat().st_size, p.stat().st_mtime_ns) for p in inputs]
        key = hashlib.sha256(repr((FORMAT, __version__, files, settings)).encode()).hexdigest()
        return self.folder / "steps" / f"{name}-{key[:16]}"

    def step(
        self,
        description: str,
        inputs: list[Path],
        make: Callable[[Path, Advance], None],
        *settings: object,
    ) -> Path:
        """Have `make` fill a folder, unless an earlier run did so from the same inputs."""
        name = "-".join(description.lower().split())
        result = self.result(name, inputs, *settings)
        if result.exists():
            self.report.note(f"{description}: done earlier")
        else:
            self.report.step(description, total_size(inputs) or None)
            with filling(result) as folder:
                make(folder, self.report.advance)
        return result


@contextmanager
def filling(result: Path) -> Iterator[Path]:
    """An empty folder that takes the name `result` only if the block ends well."""
    folder = result.with_name(f"{result.name}.part")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    try:
        yield folder
        folder.rename(result)
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def builds_folder() -> Path:
    return home() / "builds"


def unfinished_builds() -> dict[Path, int]:
    """The folder of each, and the bytes in it."""
    folders = sorted(path for path in builds_folder().glob("*") if path.is_dir())
    return {folder: _bytes_in(folder) for folder in folders}


def _bytes_in(folder: Path) -> int:
    """A file with several names counts once."""
    files = [path.lstat() for path in folder.rglob("*")]
    return sum({file.st_ino: file.st_size for file in files}.values())


@contextmanager
def open_workspace(name: str, report: Report) -> Iterator[Workspace]:
    """Only one process at a time has the workspace of a name."""
    if not is_name(name):
        raise OptionsError(f"{name!r} cannot name a pack. Use letters, digits, '.', '-' and '_'.")
    if name.lower() == STARTER:
        raise OptionsError(f"The name {STARTER!r} belongs to the built-in pack.")
    folder = builds_folder() / name
    builds_folder().mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(builds_folder() / f".{name}.lock")
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout as error:
        raise PackError(f"Another process is building {name!r}. Wait for it to end.") from error
    try:
        yield Workspace(folder, report)
    finally:
        if not any(path.is_file() for path in folder.rglob("*")):
            shutil.rmtree(folder, ignore_errors=True)
        lock.release()


def discard_build(name: str) -> bool:
    """Delete the downloads and steps kept under a name. Say whether there were any."""
    with open_workspace(name, Report()) as workspace:
        existed = workspace.folder.exists()
        shutil.rmtree(workspace.folder, ignore_errors=True)
    return existed
