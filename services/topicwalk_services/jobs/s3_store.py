"""The store as an S3 bucket. Credentials and endpoint come from the standard AWS_* variables."""

import base64
import hashlib
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from topicwalk.errors import ServiceError
from topicwalk.extras import require
from topicwalk_services.jobs.records import File

_BLOCK_BYTES = 16 << 20  # S3 takes 10,000 parts, so an upload can have 156 GiB.
_READ_AHEAD_BYTES = 4 << 20
_CLIENT = {"retries": {"total_max_attempts": 1}, "connect_timeout": 5, "read_timeout": 20}
_TRIES = 4  # About a second in all. After that, jobs try again by themselves and say why they wait.


def _is_server_fault(error: Exception) -> bool:
    """S3 answers a few requests with 500 or 503 in normal running, and asks for them again."""
    answer = getattr(error, "response", None) or {}
    return answer.get("ResponseMetadata", {}).get("HTTPStatusCode", 0) in (500, 502, 503, 504)


class S3Store:
    def __init__(self, place: str) -> None:
        self.place = place
        self._root = place.removeprefix("s3://").strip("/")
        s3fs = require("s3fs", "s3")
        s3fs.set_custom_error_handler(_is_server_fault)
        self._files = s3fs.S3FileSystem(
            use_listings_cache=False, default_block_size=_BLOCK_BYTES, config_kwargs=_CLIENT
        )
        self._files.retries = _TRIES

    def _path(self, key: str) -> str:
        return f"{self._root}/{key}".rstrip("/")

    def _file(self, info: dict[str, Any]) -> File:
        key = info["name"].removeprefix(f"{self._root}/")
        return File(key, info["size"], info["ETag"].strip('"'))

    @contextmanager
    def guard(self) -> Iterator[None]:
        from aiohttp import ClientError as TransferError
        from botocore.exceptions import BotoCoreError, ClientError

        try:
            yield
        except (OSError, BotoCoreError, ClientError, TransferError) as error:
            reason = str(error).partition(' URL: "')[0] or type(error).__name__
            raise ServiceError(f"the S3 bucket cannot be used: {reason}") from error

    def get(self, key: str, span: tuple[int, int] | None = None) -> bytes | None:
        start, end = span or (None, None)
        with self.guard(), suppress(FileNotFoundError):
            return self._files.cat_file(self._path(key), start=start, end=end, max_concurrency=1)
        return None

    def stat(self, key: str) -> File | None:
        with self.guard(), suppress(FileNotFoundError):
            info = self._files.info(self._path(key))
            return self._file(info) if info["type"] == "file" else None
        return None

    def put(self, key: str, *parts: bytes, once: bool = False) -> bool:
        """Without the MD5, SeaweedFS keeps an empty object when a write is cut before its body."""
        mode, data = "create" if once else "overwrite", b"".join(parts)
        digest = base64.b64encode(hashlib.md5(data, usedforsecurity=False).digest()).decode()
        with self.guard():
            try:
                self._files.pipe_file(self._path(key), data, mode=mode, ContentMD5=digest)
            except OSError as error:
                # s3fs raises FileExistsError only for Amazon's own wording of this refusal.
                answer = getattr(error.__cause__, "response", {})
                if answer.get("Error", {}).get("Code") == "PreconditionFailed":
                    return False
                raise
        return True

    def reader(self, key: str) -> BinaryIO:
        return self._files.open(self._path(key), "rb", block_size=_READ_AHEAD_BYTES)

    @contextmanager
    def writer(self, key: str) -> Iterator[BinaryIO]:
        with self.guard():
            file = self._files.open(self._path(key), "wb")
            try:
                yield file
            except BaseException:
                file.closed = True  # Or else the part written so far would become the object.
                file.discard()
                raise
            file.close()

    def copy_in(self, key: str, path: Path) -> None:
        with path.open("rb") as source, self.writer(key) as file:
            shutil.copyfileobj(source, file, _BLOCK_BYTES)

    def local_folder(self, prefix: str) -> Path | None:
        return None

    def names(self, prefix: str) -> list[str]:
        folder = self._path(prefix)
        with self.guard(), suppress(FileNotFoundError):
            names = {path.removeprefix(folder).strip("/") for path in self._files.ls(folder)}
            return sorted(names - {""})
        return []

    def walk(self, prefix: str) -> Iterator[File]:
        with self.guard():
            found = self._files.find(self._path(prefix), detail=True)
        files = (info for info in found.values() if info["type"] == "file")
        return (self._file(info) for info in files if not info["name"].endswith("/"))

    def remove(self, key: str) -> None:
        with self.guard(), suppress(FileNotFoundError):
            self._files.rm_file(self._path(key))

    def remove_all(self, prefix: str) -> None:
        with self.guard(), suppress(FileNotFoundError):
            self._files.rm(self._path(prefix), recursive=True)
