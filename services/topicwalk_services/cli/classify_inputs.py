"""The inputs that only the command line has: standard input and URLs."""

import functools
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from topicwalk.documents import ReadOptions, Source, list_sources
from topicwalk.errors import InputError, OptionsError
from topicwalk.output.resumable import working_files

__all__ = ["ReadOptions", "sources_of"]

_TIMEOUT_SECONDS = 60


def sources_of(arguments: list[str], output: Path | None) -> list[Source]:
    if not arguments and sys.stdin.isatty():
        raise OptionsError('nothing to classify: give a file, or try --text "Some text."')
    arguments = arguments or ["-"]
    sources = [source for argument in arguments for source in _sources(argument, output)]
    _protect(sources, "-" in arguments, output)
    return sources


def _sources(argument: str, output: Path | None) -> list[Source]:
    if argument == "-":
        return [Source("stdin", lambda: open(sys.stdin.fileno(), "rb", closefd=False))]
    if re.match(r"https?://", argument, re.IGNORECASE):
        if re.match(r"\w+://[^/]*@", argument):
            raise OptionsError("a URL cannot carry a password here: pipe the page in from curl")
        return [Source(argument, functools.partial(_Download, argument))]  # type: ignore[arg-type]
    if " " in argument and not Path(argument).suffix[1:].isalnum() and not os.path.exists(argument):
        raise InputError(f"{argument}: no such file or folder; a text goes after --text")
    sources = list_sources(argument)
    if output is None or not os.path.isdir(argument):
        return sources
    ours = {path.name: path for path in working_files(output)}
    return [
        source
        for source in sources
        if not (source.path and source.path.name in ours and source.path.resolve() in ours.values())
    ]


def _protect(sources: list[Source], stdin: bool, output: Path | None) -> None:
    """Refuse to write where we read, under whatever name or link."""
    targets = [output, *working_files(output)] if output else [sys.stdout]
    written = {_identity(target) for target in targets} - {None}
    read = [(source.name, source.path) for source in sources if source.path]
    for name, file in [*read, *([("standard input", sys.stdin)] if stdin else [])]:
        if written and _identity(file) in written:
            raise OptionsError(
                f"the results would overwrite the input {name}: write them elsewhere"
            )


def _identity(file: Any) -> tuple[int, int] | None:
    with suppress(OSError):
        target = file if isinstance(file, Path) else file.fileno()
        if os.path.isfile(target):
            status = os.stat(target)
            return status.st_dev, status.st_ino
    return None


class _Download:
    """The body of a URL."""

    def __init__(self, url: str) -> None:
        from topicwalk import web

        with _fetching():
            self._reply = web.request("GET", url, timeout=_TIMEOUT_SECONDS, preload_content=False)
        if self._reply.status >= 300:
            self.close()
            raise InputError(f"cannot be fetched: HTTP {self._reply.status} {self._reply.reason}")
        self.media_type = self._reply.headers.get("Content-Type", "").split(";")[0].strip().lower()

    def read(self, size: int) -> bytes:
        with _fetching("the download was cut off; try again"):
            return self._reply.read(size, decode_content=False)  # The reader unpacks.

    def close(self) -> None:
        self._reply.close()


@contextmanager
def _fetching(problem: str = "") -> Iterator[None]:
    from topicwalk import web

    try:
        yield
    except (web.HTTPError, ValueError) as error:
        reason = error if isinstance(error, ValueError) else web.reason(error)
        raise InputError(problem or f"cannot be fetched: {reason}") from error
