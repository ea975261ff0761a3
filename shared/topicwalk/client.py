"""A client for a topicwalk gateway."""

import io
import json
import os
import secrets
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode, urlsplit

import msgspec

from topicwalk import web
from topicwalk.errors import InputError, OptionsError, ServiceError, TopicwalkError
from topicwalk.files.drafts import write_whole
from topicwalk.home import is_model_name
from topicwalk.model_files import TOPIC_MODELS
from topicwalk.options import STARTER
from topicwalk.results import Result
from topicwalk.strings import Strings

Job = dict[str, Any]
Document = str | Mapping[str, Any]

DEFAULT_URL = "http://127.0.0.1:8080"
_BLOCK_BYTES = 1 << 20
_LONGEST_QUERY = 4_000
_STALLS = 16


class GatewayError(TopicwalkError):
    """The gateway refused a request. `status` is the HTTP status."""

    def __init__(self, status: int, detail: str) -> None:
        super().__init__(detail)
        self.status = status


class JobError(TopicwalkError):
    """A job failed or was cancelled. `job` is its last status."""

    def __init__(self, job: Job) -> None:
        cause = f"failed: {job['error']}" if job["state"] == "failed" else "was cancelled"
        super().__init__(f"job {job['id']} {cause}")
        self.job = job


class Client:
    """Jobs are the gateway's JSON objects. A method takes one of them, or its id.

    `url` and `key` default to TOPICWALK_URL and TOPICWALK_API_KEY. `wait` and `results` outlast
    an outage of the gateway of up to `patience` seconds.
    """

    def __init__(self, url: str | None = None, key: str | None = None, patience: float = 60):
        self.url = (url or os.environ.get("TOPICWALK_URL") or DEFAULT_URL).rstrip("/")
        self.patience = patience
        address = urlsplit(self.url)
        if address.scheme not in ("http", "https") or not address.hostname:
            raise OptionsError(f"the gateway's URL must look like {DEFAULT_URL}")
        key = (key or os.environ.get("TOPICWALK_API_KEY") or "").strip()
        if not (key.isascii() and key.isprintable()):
            raise OptionsError("the API key must be one line of ASCII")
        self._headers = {"Authorization": f"Bearer {key}"} if key else {}

    def classify(self, text: str, **options: Any) -> Result:
        if not isinstance(text, str):
            raise InputError(f"this takes one text, not {type(text).__name__}: submit takes many")
        body = msgspec.json.encode({"text": _valid(text), **_plain(options)})
        return msgspec.convert(self._json("POST", "/v1/classify", body=body), Result)

    def submit(
        self,
        documents: str | os.PathLike[str] | Iterable[Document] | None = None,
        *,
        idempotency_key: str | None = None,
        sent: Callable[[int], object] | None = None,
        **options: Any,
    ) -> Job:
        """Upload a file, or texts or dicts as they come; or give `source=` to upload nothing.

        `sent` is called with the size of each block that goes out.
        """
        headers = {"Idempotency-Key": quote(idempotency_key)} if idempotency_key else {}
        options = _plain(options)
        if documents is None:
            return self._json(
                "POST", "/v1/jobs", body=msgspec.json.encode(options), headers=headers
            )
        if isinstance(documents, str | os.PathLike):
            path = Path(documents)
            if not os.path.exists(path):
                raise InputError(f"{str(path)[:200]}: no such file")
            if path.is_dir():
                raise InputError(f"{path}: zip a folder, or name it as a `source` on the gateway")
            return self.upload(_read(path, sent), path.name, options, headers)
        if isinstance(documents, Mapping | bytes | io.IOBase) or hasattr(documents, "columns"):
            # Iterating over these gives keys, numbers, raw lines or names of columns.
            raise InputError(
                f"cannot submit {type(documents).__name__}: give a file's path, a list of texts "
                "or dicts, or a table's column"
            )
        return self.upload(_as_lines(documents), "documents.jsonl", options, headers)

    def upload(
        self,
        blocks: Iterable[bytes],
        name: str,
        options: Mapping[str, Any],
        headers: Mapping[str, str] | None = None,
    ) -> Job:
        """Submit the bytes of a file. Options that are too long for a URL travel in a form."""
        name, encoded = _valid(name), msgspec.json.encode(options)
        query: dict[str, Any] = {"filename": name, "options": encoded}
        if len(urlencode(query)) > _LONGEST_QUERY:
            boundary = secrets.token_hex(16)
            part = f'--{boundary}\r\nContent-Disposition: form-data; name="%s"\r\n\r\n'.encode()
            head = part % b"options" + encoded + b"\r\n" + part % b"file"
            blocks = chain([head], blocks, [f"\r\n--{boundary}--\r\n".encode()])
            headers = {
                "Content-Type": f"multipart/form-data; boundary={boundary}",
                **(headers or {}),
            }
            del query["options"]
        return self._json("POST", "/v1/jobs", query, blocks, headers)

    def status(self, job: Job | str, wait: float = 0) -> Job:
        return self._json("GET", _path(job), {"wait": wait})

    def wait(
        self,
        job: Job | str,
        timeout: float | None = None,
        watch: Callable[[Job], object] | None = None,
    ) -> Job:
        """Return the job when it has succeeded. `watch` gets its status about every second."""
        started = time.monotonic()
        while True:
            left = float("inf") if timeout is None else started + timeout - time.monotonic()
            query = {"wait": max(0, min(left, 1 if watch else 20))}
            now = self._json("GET", _path(job), query, patience=min(self.patience, left))
            if watch:
                watch(now)
            if now["state"] == "succeeded":
                return now
            if now["finished"]:
                raise JobError(now)
            if left <= 0:
                raise TimeoutError(f"job {now['id']} is still {now['state']}")

    def results(self, job: Job | str, offset: int = 0, partial: bool = False) -> Iterator[Any]:
        """The rows in input order, streamed. Without `partial`, it waits for the job to succeed.

        They are Results, or dicts for the kinds `categories` and `types`.
        """
        now = self.status(job) if partial else self.wait(job)
        decoder = msgspec.json.Decoder(
            Result if now["kind"] not in ("categories", "types") else dict
        )
        stalls = 0
        while True:
            rest, query = b"", {"offset": offset, "partial": partial}
            with self._results(job, query, self.patience) as answer, suppress(web.HTTPError):
                while block := answer.read(_BLOCK_BYTES):
                    lines, _, rest = (rest + block).rpartition(b"\n")
                    rows = decoder.decode_lines(lines)
                    yield from rows
                    offset += len(rows)
                return
            stalls = stalls + 1 if offset == query["offset"] else 0
            if stalls > _STALLS:
                raise ServiceError(f"the results from {self.url} keep breaking off at row {offset}")
            time.sleep(min(self.patience / _STALLS, stalls / 2))

    def download(self, job: Job | str, format: str = "jsonl", **query: Any) -> Iterator[bytes]:
        """The results as the bytes of a file. `query` takes `offset`, `limit` and `partial`."""
        with self._results(job, {"format": format, **query}) as answer:
            while block := answer.read(_BLOCK_BYTES):
                yield block

    def _results(self, job: Job | str, query: Mapping[str, Any], patience: float = 0) -> Any:
        return self._request("GET", f"{_path(job)}/results", query, patience=patience)

    def summary(self, job: Job | str) -> dict[str, Any]:
        return self._json("GET", f"{_path(job)}/summary")

    def download_topics(self, job: Job | str) -> bytes:
        """The topics file that a job of the kind `discover` made."""
        with self._request("GET", f"{_path(job)}/topics") as answer:
            return bytes(answer.read())

    def jobs(self) -> Iterator[Job]:
        """Newest first."""
        page = self._json("GET", "/v1/jobs")
        yield from page["jobs"]
        while page["next"]:
            page = self._json("GET", "/v1/jobs", {"before": page["next"]})
            yield from page["jobs"]

    def cancel(self, job: Job | str) -> Job:
        return self._json("POST", f"{_path(job)}/cancel")

    def delete(self, job: Job | str) -> None:
        with self._request("DELETE", _path(job)):
            pass

    def models(self) -> list[dict[str, Any]]:
        """Your learned models, by name."""
        return self._json("GET", "/v1/models")["models"]

    def upload_model(self, model: str | Path, name: str | None = None) -> dict[str, Any]:
        """`model` is a learned model's name or file here. `name` defaults to that, or its stem."""
        path = TOPIC_MODELS.existing(model)
        TOPIC_MODELS.checksum(path)  # Any other file stays on this machine.
        return self._json("PUT", _model_path(name or path.stem), body=path.read_bytes())

    def download_model(self, name: str, to: str | Path) -> Path:
        """`to` is a name in the home folder here, or a file."""
        TOPIC_MODELS.check_replaceable(path := TOPIC_MODELS.locate(to))
        with self._request("GET", _model_path(name)) as answer:
            write_whole(path, [answer.read()])
        return path

    def delete_model(self, name: str) -> None:
        with self._request("DELETE", _model_path(name)):
            pass

    def _json(self, *request: Any, **parts: Any) -> Any:
        with self._request(*request, **parts) as answer:
            try:
                return msgspec.json.decode(answer.read())
            except msgspec.DecodeError:
                raise GatewayError(answer.status, f"{self.url} is no topicwalk gateway") from None

    @contextmanager
    def _request(
        self,
        method: str,
        path: str,
        query: Mapping[str, Any] | None = None,
        body: bytes | Iterable[bytes] | None = None,
        headers: Mapping[str, str] | None = None,
        patience: float = 0,
    ) -> Iterator[web.Response]:
        """`patience` is for how many seconds to try again while the gateway is away."""
        given = {name: value for name, value in (query or {}).items() if value is not None}
        try:
            answer = web.request(
                method,
                self.url + path + (f"?{urlencode(given)}" if given else ""),
                body=body,
                # A connection that was kept may be gone, and an upload cannot be sent twice.
                headers={"Connection": "close", **self._headers, **(headers or {})},
                timeout=600,
                retries=web.Patience.lasting(patience),
                direct=True,
                redirect=False,
                preload_content=False,
            )
            with closing(answer):
                if answer.status >= 300:
                    raise _refusal(answer)
                yield answer
        except web.HTTPError as error:
            raise ServiceError(
                f"no answer from {self.url} ({web.reason(error)}): "
                "is `topicwalk serve` running there?"
            ) from error


def _refusal(answer: web.Response) -> TopicwalkError:
    detail = f"the gateway answered {answer.status} {answer.reason}"
    with suppress(msgspec.DecodeError, KeyError, TypeError):
        detail = msgspec.json.decode(answer.read())["detail"]
    is_passing = answer.status in web.PASSING
    return ServiceError(detail) if is_passing else GatewayError(answer.status, detail)


def _path(job: Job | str) -> str:
    return "/v1/jobs/" + quote(job if isinstance(job, str) else job["id"], safe="")


def _model_path(name: str) -> str:
    if not is_model_name(name):
        raise OptionsError(f"{name!r} cannot name a model: use letters, digits, _ and -")
    return "/v1/models/" + quote(name, safe="")


def _valid(text: str) -> str:
    return Strings.from_list([text])[0]


def _plain(options: dict[str, Any]) -> dict[str, Any]:
    """A topics file is read here, since the gateway opens no path for a request."""
    if isinstance(options.get("topics"), str | os.PathLike):
        from topicwalk.topics.files import topics_option

        pack = options.get("pack", STARTER)
        return {**options, "topics": topics_option(options["topics"], pack)}
    return options


def _read(path: Path, sent: Callable[[int], object] | None) -> Iterator[bytes]:
    try:
        with path.open("rb") as file:
            while block := file.read(_BLOCK_BYTES):
                yield block
                if sent:
                    sent(len(block))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error


def _as_lines(documents: Iterable[Document]) -> Iterator[bytes]:
    rows = (row if isinstance(row, Mapping) else {"text": row} for row in documents)
    while batch := list(islice(rows, 1_000)):
        yield "".join(json.dumps(dict(row)) + "\n" for row in batch).encode()
    yield b"\n"  # No documents make a job of no rows, and not an empty upload.
