"""What can be read: files, folders and streams."""

from __future__ import annotations

import functools
import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO

from topicwalk.errors import InputError

_CLUTTER = {"__macosx", "thumbs.db", "desktop.ini", "_success"}
_BESIDE_POSTS = {"badges.xml", "comments.xml", "posthistory.xml", "postlinks.xml", "tags.xml"}
_BESIDE_POSTS |= {"users.xml", "votes.xml", "license.txt", "readme.txt"}


@dataclass(frozen=True)
class Source:
    """A named input. The reader closes what `open` returns. `path` is set for a local file.

    A file from the web may have a `media_type`, which tells a page whatever its name.
    """

    name: str
    open: Callable[[], IO[bytes]]
    path: Path | None = None

    @staticmethod
    def of(file: IO[bytes], name: str) -> Source:
        return Source(name, lambda: file)


Input = str | os.PathLike[str] | Source
Inputs = Input | Iterable[Input]


def wanted(names: Iterable[str]) -> list[str]:
    """The names in a folder or archive, less hidden files and the rest of a Stack Exchange dump."""
    paths = {name: PurePosixPath(name.lower()) for name in names}
    dumps = {path.parent for path in paths.values() if path.name == "posts.xml"}
    return [
        name
        for name, path in paths.items()
        if not any(map(_is_clutter, path.parts))
        and not (path.name in _BESIDE_POSTS and path.parent in dumps)
    ]


def _is_clutter(name: str) -> bool:
    return (name.startswith((".", "~$")) and name != "..") or name in _CLUTTER


def list_sources(inputs: Inputs) -> list[Source]:
    """One source for each file, with the files of a folder in the order of their names."""
    sources: list[Source] = []
    for item in [inputs] if isinstance(inputs, str | os.PathLike | Source) else inputs:
        if isinstance(item, Source):
            sources.append(item)
        elif os.path.isdir(path := Path(item)):
            files = list(_files_under(path, set()))
            if not files:
                raise InputError(f"{path}: the folder holds no files")
            sources.extend(map(_local, files))
        elif os.path.exists(path):
            sources.append(_local(path))
        else:
            raise InputError(f"{path}: no such file or folder")
    return sources


def _files_under(folder: Path, seen: set[Path]) -> Iterator[Path]:
    """Links are followed, but no folder is read twice. A broken link fails when it is opened."""
    seen.add(folder.resolve())
    try:
        names = sorted(os.listdir(folder))
    except OSError as error:
        raise InputError(f"{folder}: cannot be opened: {error.strerror}") from error
    for path in (folder / name for name in wanted(names)):
        if os.path.isdir(path):
            if path.resolve() not in seen:
                yield from _files_under(path, seen)
        elif os.path.isfile(path) or not os.path.exists(path):
            yield path


def _local(path: Path) -> Source:
    name = os.fsencode(path.as_posix()).decode(errors="replace")
    return Source(name, functools.partial(_open, path), path if os.path.exists(path) else None)


def _open(path: Path) -> IO[bytes]:
    try:
        return open(path, "rb", buffering=0)
    except OSError as error:
        raise InputError(f"cannot be opened: {error.strerror}") from error
