"""Talking to a server of Wikimedia's dumps by its rules."""

import hashlib
import http.client
import shutil
import ssl
import time
import urllib.error
import urllib.request
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote, urlsplit

from topicwalk import __version__
from topicwalk.errors import LimitError, OptionsError, ServiceError
from topicwalk.sources.report import Report, in_threads, size_text

WIKIMEDIA = "https://dumps.wikimedia.org"
CONTACT = "no contact given"
CONNECTIONS = 3
"""Wikimedia allows no more from one address."""
PAUSES = (1.0, 2.0, 5.0, 15.0)
"""Seconds before each new try. A try that brought data starts the list again."""

_TIMEOUT, _LONGEST_PAUSE, _LARGEST_PAGE = 60, 600, 32 << 20
_GIVE_CONTACT = "Wikimedia may block clients that name nobody: give an e-mail address as --contact."
_NETWORK_ERRORS = (
    urllib.error.URLError,
    http.client.HTTPException,
    ConnectionError,
    TimeoutError,
    ssl.SSLError,
)
_Result = TypeVar("_Result")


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
        library = f"Python-urllib/{urllib.request.__version__}"  # type: ignore[attr-defined]
        self._agent = f"topicwalk/{__version__} ({contact}) {library}"

    def page(self, path: str) -> bytes | None:
        """A listing or status file, or None if the server has none."""
        return self._request(path, lambda reply: reply.read(_LARGEST_PAGE))

    def size_of(self, path: str) -> int | None:
        return self._request(path, lambda reply: int(reply.headers["Content-Length"] or 0), "HEAD")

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
            if _size(part) < file.size and not self._request(
                file.path,
                lambda reply: _save(reply, part, file.size, advance),
                resuming=part,
                advance=advance,
            ):
                raise ServiceError(f"{self.url} lists {file.name} but does not have it.")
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

    def _request(
        self,
        path: str,
        use: Callable[[Any], _Result],
        method: str = "GET",
        resuming: Path | None = None,
        advance: Callable[[int], None] = lambda size: None,
    ) -> _Result | None:
        url = f"{self.url}/{quote(path.lstrip('/'))}"
        pauses, most = iter(PAUSES), 0
        while True:
            have = _size(resuming) if resuming else 0
            headers = {"User-Agent": self._agent} | ({"Range": f"bytes={have}-"} if have else {})
            request = urllib.request.Request(url, headers=headers, method=method)
            try:
                with urllib.request.urlopen(request, timeout=_TIMEOUT) as reply:
                    return use(reply)
            except urllib.error.HTTPError as error:
                error.close()
                if error.code == 404:
                    return None
                if method == "HEAD" and error.code in (405, 501):  # GET has the same headers.
                    return self._request(path, use)
                if error.code < 500 and error.code not in (408, 429):
                    remedy = _GIVE_CONTACT if error.code in (401, 403) else "Try another --mirror."
                    raise ServiceError(f"{url} was refused: {error}. {remedy}") from error
                failure, asked = str(error), error.headers.get("Retry-After", "")
            except _NETWORK_ERRORS as error:
                failure, asked = str(getattr(error, "reason", error)), ""
            if resuming and _size(resuming) > most:
                pauses, most = iter(PAUSES), _size(resuming)
            if (pause := next(pauses, None)) is None:
                raise ServiceError(
                    f"Cannot fetch {url}: {failure}. Run the command again to go on from here, "
                    "or name another server with --mirror."
                )
            _wait(min(int(asked), _LONGEST_PAUSE) if asked.isdecimal() else pause, advance)


def _save(reply: Any, part: Path, size: int, advance: Callable[[int], None]) -> bool:
    """A server that ignores Range starts over, and so do we."""
    with part.open("ab" if reply.status == 206 else "wb") as out:
        while out.tell() < size:
            block = reply.read1(min(1 << 20, size - out.tell()))
            if not block:
                raise ConnectionError("the connection closed early")
            out.write(block)
            advance(len(block))
    return True


def _wait(seconds: float, advance: Callable[[int], None]) -> None:
    until = time.monotonic() + seconds
    while (left := until - time.monotonic()) > 0:
        advance(0)  # Raises after Ctrl-C.
        time.sleep(min(left, 0.5))


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0
