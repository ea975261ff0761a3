"""Talking to a server of Wikimedia's dumps by its rules."""

import hashlib
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

import urllib3

from topicwalk import web
from topicwalk.errors import LimitError, OptionsError, ServiceError
from topicwalk.sources.report import Report, in_threads, size_text

WIKIMEDIA = "https://dumps.wikimedia.org"
CONTACT = "no contact given"
CONNECTIONS = 3
"""Wikimedia allows no more from one address."""
RETRIES: dict[str, Any] = {
    **dict.fromkeys(("connect", "read", "status"), 4),
    "total": None,
    "other": 0,
    "redirect": 10,
    "status_forcelist": (408, 429, 500, 502, 503, 504),
    "backoff_factor": 2,
    "retry_after_max": 600,
    "raise_on_status": False,
}

_STALLS = 4
_TIMEOUT, _LARGEST_PAGE = 60, 32 << 20
_GIVE_CONTACT = "Wikimedia may block clients that name nobody: give an e-mail address as --contact."
_GO_ON = "Run the command again to go on from here, or name another server with --mirror."


@dataclass(frozen=True)
class RemoteFile:
    path: str
    size: int
    algorithm: str
    checksum: str

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]


class Mirror:
    def __init__(self, url: str = WIKIMEDIA, contact: str = CONTACT) -> None:
        if urlsplit(url).scheme not in ("http", "https") or not urlsplit(url).netloc:
            raise OptionsError(f"The mirror must be an http or https URL, not {url!r}.")
        if not (contact.isascii() and contact.isprintable() and contact.strip()):
            raise OptionsError("The contact must be an e-mail address or a URL, in ASCII.")
        self.url = url.rstrip("/")
        self._agent = f"{web.USER_AGENT} ({contact}) urllib3/{version('urllib3')}"

    def page(self, path: str) -> bytes | None:
        """A listing or status file, or None if the server has none."""
        with self._request(path) as reply:
            return None if reply is None else reply.read(_LARGEST_PAGE)

    def size_of(self, path: str) -> int | None:
        with self._request(path, "HEAD") as reply:
            return None if reply is None else int(reply.headers.get("Content-Length") or 0)

    def download(self, files: list[RemoteFile], folder: Path, report: Report) -> list[Path]:
        """Fetch what `folder` still lacks. A file gets its name only once it has been checked."""
        folder.mkdir(parents=True, exist_ok=True)
        names = {file.name for file in files}
        for path in folder.iterdir():
            if path.name.removesuffix(".part") not in names:  # From an earlier dump.
                path.unlink()
        missing = [file for file in files if not (folder / file.name).exists()]
        needed = sum(file.size - _size(folder / f"{file.name}.part") for file in missing)
        if needed > (free := shutil.disk_usage(folder).free):
            raise LimitError(
                f"The download needs {size_text(needed)}, and {folder} has {size_text(free)} free. "
                "Make room, move TOPICWALK_HOME, or pass --no-text."
            )
        if missing:
            report.step(f"Downloading {size_text(needed)}", needed)
            missing.sort(key=lambda file: -file.size)
            in_threads(
                lambda file, tick: self._get(file, folder, tick), missing, CONNECTIONS, report
            )
        return [folder / file.name for file in files]

    def _get(self, file: RemoteFile, folder: Path, advance: Callable[[int], None]) -> None:
        part = folder / f"{file.name}.part"
        part.touch()
        for _ in range(2):  # What an earlier run left may be the damaged part.
            self._fill(file, part, advance)
            with part.open("rb") as content:
                if hashlib.file_digest(content, file.algorithm).hexdigest() == file.checksum:
                    part.rename(folder / file.name)
                    return
            part.write_bytes(b"")
        part.unlink()
        raise ServiceError(
            f"{file.name} from {self.url} failed its {file.algorithm} checksum twice. "
            "Try again later, or name another server with --mirror."
        )

    def _fill(self, file: RemoteFile, part: Path, advance: Callable[[int], None]) -> None:
        """A transfer that breaks goes on where it stopped, as long as each one gets further."""
        most, stalls = 0, 0
        while (have := _size(part)) < file.size:
            most, stalls = max(most, have), 0 if have > most else stalls + 1
            if stalls > _STALLS:
                raise ServiceError(f"{file.name} from {self.url} keeps breaking off. {_GO_ON}")
            with self._request(file.path, start=have, tick=advance) as reply:
                if reply is None:
                    raise ServiceError(f"{self.url} lists {file.name} but does not have it.")
                # A server that ignores Range starts over, and so do we.
                with (
                    part.open("ab" if reply.status == 206 else "wb") as out,
                    suppress(web.HTTPError),
                ):
                    while block := reply.read1(min(1 << 20, file.size - out.tell())):
                        out.write(block)
                        advance(len(block))

    @contextmanager
    def _request(
        self,
        path: str,
        method: str = "GET",
        start: int = 0,
        tick: Callable[[int], None] = lambda size: None,
    ) -> Iterator[web.Response | None]:
        url = f"{self.url}/{quote(path.lstrip('/'))}"
        headers = {"User-Agent": self._agent} | ({"Range": f"bytes={start}-"} if start else {})
        settings: dict[str, Any] = {"preload_content": False, "decode_content": False}
        settings |= {"headers": headers, "timeout": _TIMEOUT, "retries": _interruptible(tick)}
        try:
            reply = web.request(method, url, **settings)
            if method == "HEAD" and reply.status in (405, 501):  # GET has the same headers.
                reply.close()
                reply = web.request("GET", url, **settings)
            with closing(reply):
                failure = f"HTTP {reply.status} {reply.reason}"
                if reply.status >= 500 or reply.status in (408, 429):
                    raise ServiceError(f"Cannot fetch {url}: {failure}. {_GO_ON}")
                if reply.status >= 300 and reply.status != 404:
                    remedy = (
                        _GIVE_CONTACT if reply.status in (401, 403) else "Try another --mirror."
                    )
                    raise ServiceError(f"{url} was refused: {failure}. {remedy}")
                yield None if reply.status == 404 else reply
        except web.HTTPError as error:
            raise ServiceError(f"Cannot fetch {url}: {web.reason(error)}. {_GO_ON}") from error


def _interruptible(tick: Callable[[int], None]) -> urllib3.Retry:
    """`RETRIES`, for a thread: `tick` raises after Ctrl-C, which a long pause must not outlast."""

    class Retries(urllib3.Retry):
        def sleep(self, response: web.Response | None = None) -> None:
            asked = None if response is None else self.get_retry_after(response)
            until = time.monotonic() + (self.get_backoff_time() if asked is None else asked)
            while (left := until - time.monotonic()) > 0:
                tick(0)
                time.sleep(min(left, 0.5))

    return Retries(**RETRIES)


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0
