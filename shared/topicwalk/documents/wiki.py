"""The articles of a MediaWiki or CirrusSearch dump. Redirects and other pages are left out."""

import io
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from topicwalk.documents.plain import runs_of_lines
from topicwalk.documents.records import Position, Records, Request
from topicwalk.errors import InputError, LimitError
from topicwalk.files import limits
from topicwalk.files.streams import BLOCK_BYTES, HEAD_BYTES, buffered, head_of, stream_of
from topicwalk.sources import cirrus
from topicwalk.sources.site import ARTICLE
from topicwalk.strings import Strings

_COLUMNS = ["id", "title", "text"]
_MAX_TAGS = 1_000_000  # A revision has a few dozen.
_DECLARATION = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>)?")
_TEXT = ("title", "text")


def read_mediawiki(request: Request, has_root: bool) -> Iterator[Records]:
    """Pages that were cut out of a dump have no root."""
    from topicwalk.sources.mediawiki import XmlDump
    from topicwalk.sources.wikitext import plain_texts

    if declaration := _DECLARATION.match(head_of(request.stream)):
        request.stream.read(declaration.end())  # The text is UTF-8 by now, whatever that says.
    parts = _bounded(request)
    parts = parts if has_root else chain([b"<mediawiki>"], parts, [b"</mediawiki>"])
    dump = XmlDump(buffered(stream_of(parts)), "the dump")
    passed = 0
    for pages in _runs(page for page in dump if page.namespace == ARTICLE and not page.redirect):
        start = None if passed else Position()
        records = Records([*_COLUMNS, "wikitext"], unit="article", start=start, text_fields=_TEXT)
        texts = plain_texts(Strings.from_list(page.text for page in pages), dump.site)
        for page, text in zip(pages, texts, strict=True):
            passed += 1
            row = {"id": page.id or page.title, "title": page.title, "text": text}
            records.add(passed, row | {"wikitext": page.text})
        yield records


def _runs(pages: Iterator[Any]) -> Iterator[list[Any]]:
    """About a block of pages at a time, and the ones before a fault too."""
    run, size = [], 0
    try:
        for page in pages:
            run.append(page)
            size += len(page.text) + len(page.title)
            if size >= BLOCK_BYTES:
                yield run
                run, size = [], 0
    except InputError:
        yield run
        raise
    yield run


def _bounded(request: Request) -> Iterator[bytes]:
    """The XML parser holds a whole revision, so one past the limit must not reach it."""
    size = tags = 0
    while data := request.stream.read(HEAD_BYTES):
        size, tags = size + len(data), tags + data.count(b"<")
        if b"</revision>" in data:
            size = tags = 0
        if size > limits.MAX_DOCUMENT_BYTES or tags > _MAX_TAGS:
            raise LimitError(f"{request.name}: a page is {limits.TOO_LARGE}")
        yield data


def read_cirrus(request: Request) -> Iterator[Records]:
    number, action = 0, b""
    for records, lines in runs_of_lines(request, [*_COLUMNS, "category"], _TEXT):
        if action and records.start:  # A page needs its action line, from the block before.
            records.start = Position(records.start.offset - len(action), number - 1)
        action = b"" if records.errors else action
        for number, line in lines:
            if not action and cirrus.looks_like(line):
                action = line
            elif action or not line.isspace():
                _add_page(records, number, action + line)
                action = b""
        yield records
    if action:
        raise InputError(f"the dump is cut off after line {number}; fetch it again")


def _add_page(records: Records, number: int, lines: bytes) -> None:
    try:
        pages = list(cirrus.read_pages(io.BytesIO(lines), ""))
    except (InputError, RecursionError):
        records.add_error(number, "not a CirrusSearch page, or one that is cut off")
        return
    for page in pages:
        if page.namespace == ARTICLE:
            row = {"id": page.id or page.title, "title": page.title, "text": page.text}
            records.add(number, row | {"category": page.category})
