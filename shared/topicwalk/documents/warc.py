"""WARC and WET, the files of web crawls: one row for each page."""

from collections.abc import Iterator
from typing import Any

from topicwalk.documents.pages import main_text
from topicwalk.documents.records import Position, Records, Request, Row
from topicwalk.errors import InputError
from topicwalk.extras import require
from topicwalk.files import limits, streams
from topicwalk.files.encoding import decode
from topicwalk.files.streams import Pulled, damaged, skip_to

_COLUMNS = ["id", "url", "date", "text"]
_PAGES = ("conversion", "response", "resource")
_HTML = ("text/html", "application/xhtml+xml", "")


def read_warc(request: Request) -> Iterator[Records]:
    run, number = None, request.start.passed
    try:
        for offset, row, problem in _pages(request):
            if run and run.start and offset - run.start.offset >= streams.BLOCK_BYTES:
                yield run
                run = None
            run = run or Records(
                _COLUMNS, unit="record", start=Position(offset, number), text_fields=("text",)
            )
            number += 1
            if problem:
                run.add_error(number, problem, row)
            else:
                run.add(number, row)
    except InputError:
        yield from filter(None, [run])
        raise
    yield from filter(None, [run])


def _pages(request: Request) -> Iterator[tuple[int, Row, str | None]]:
    warc = require("fastwarc.warc", "documents")
    start, found = request.start.offset, request.start.passed > 0
    skip_to(request.stream, start)
    ending = b""

    def read(size: int) -> bytes:
        nonlocal ending
        data = request.stream.read(size)
        ending = (ending + data[-4:])[-4:]
        return data

    with damaged("WARC file"):
        for record in warc.ArchiveIterator(Pulled(read), parse_http=False, stream_detect=False):
            header = record.headers.get
            if not (header("Content-Length") and (header("WARC-Type") or "").isalpha()):
                raise EOFError("a record has no type or length, or its line ends were changed")
            url = (header("WARC-Target-URI") or "").strip("<>")
            if header("WARC-Type") not in _PAGES or url.startswith(("dns:", "metadata:")):
                if record.content_length != record.reader.consume():
                    raise EOFError("a record ends early")
                continue
            row, problem, found = {"id": url, "url": url, "date": header("WARC-Date")}, None, True
            try:
                row["text"] = _text(record, request)
            except InputError as error:
                problem = str(error)
            yield start + record.stream_pos, row, problem
        if not ending.endswith(b"\n"):
            raise EOFError("the last record has no end")
    if not found:
        raise InputError("this WARC file holds no pages; of a crawl, give the WARC or WET files")


def _text(record: Any, request: Request) -> str:
    if (length := record.content_length) > limits.MAX_DOCUMENT_BYTES:
        raise InputError(limits.TOO_LARGE)
    if len(data := record.reader.read()) < length:
        raise EOFError("a record ends early")
    kind, charset = record.headers.get("Content-Type") or "", "utf-8"
    if record.is_http:
        record.set_bytes_content(data)
        with damaged("page"):
            record.parse_http(auto_decode="all")
            kind, charset = record.http_content_type or "", record.http_charset
            data = record.reader.read(limits.MAX_DOCUMENT_BYTES + 1)
        request.expansion.add(len(data))
        if len(data) > limits.MAX_DOCUMENT_BYTES:
            raise InputError(limits.TOO_LARGE)
        if not 200 <= (status := record.http_headers.status_code or 200) < 300:
            raise InputError(f"the server answered HTTP {status}")
    kind = kind.partition(";")[0].strip().lower()
    if kind == "text/plain":
        return decode(data, charset)
    if kind in _HTML:
        return main_text(decode(data, charset))
    raise InputError(f"this is {kind[:60]}, and only HTML and plain text are read from a crawl")
