"""A disk cache of bounded size, for what takes long to derive from a pack."""

import contextlib
import hashlib
import os
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock

from topicwalk import __version__
from topicwalk.files.drafts import publish
from topicwalk.home import home

MAX_BYTES = 4 << 30


def cached_file(key: str, write: Callable[[Path], None]) -> Path:
    """The file for `key`, which one process writes if it is not there yet."""
    folder = home() / "cache"
    folder.mkdir(parents=True, exist_ok=True)
    name = hashlib.sha256(f"{__version__} {key}".encode()).hexdigest()[:32]
    path = folder / f"{name}.data"
    with FileLock(folder / f"{name[:2]}.lock"):
        if not path.exists():
            draft = folder / f"{name[:2]}.draft"
            write(draft)
            publish(draft, path)
            _evict(folder, keep=path)
        os.utime(path)
    return path


def _evict(folder: Path, keep: Path) -> None:
    """Drop the least recently used. A process that has one mapped keeps its pages."""
    with contextlib.suppress(FileNotFoundError):  # Another process is at it too.
        files = {path: path.stat() for path in folder.glob("*.data")}
        total = 0
        for path in sorted(files, key=lambda path: -files[path].st_mtime):
            total += files[path].st_size
            if total > MAX_BYTES and path != keep:
                path.unlink()
