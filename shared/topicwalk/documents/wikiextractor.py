"""The `<doc>` elements that WikiExtractor writes. They are no XML: it may escape nothing."""

import html
import re
from collections.abc import Iterator

from topicwalk.documents.records import Position, Records, Request
from topicwalk.errors import InputError
from topicwalk.files import limits
from topicwalk.files.encoding import decode_part
from topicwalk.files.streams import blocks_at

_START = re.compile(rb"\n<doc id=")
_DOC = re.compile(r'"([^"]*)"(?: revid="\d*")?(?: url="([^"]*)")? title="(.*)">[ \r]*\n')
_COLUMNS = ["id", "url", "title", "text"]


def read_docs(request: Request) -> Iterator[Records]:
    number = request.start.passed
    for offset, data, _ in blocks_at(request.stream, request.start.offset, _START):
        records = Records(_COLUMNS, unit="article", text_fields=("text",))
        records.start = Position(offset, number)
        if data is None:
            number += 1
            records.add_error(number, limits.TOO_LARGE)
        for doc in _START.split(b"\n" + (data or b"").removeprefix(b"\xef\xbb\xbf").lstrip())[1:]:
            number += 1
            text = decode_part(doc).rstrip()
            if not ((tag := _DOC.match(text)) and text.endswith("</doc>")):
                yield records
                raise InputError(f"article {number}: the <doc> is cut off or malformed")
            row = {"id": tag[1], "url": tag[2], "title": html.unescape(tag[3])}
            body = text[tag.end() : -len("</doc>")].replace("\r\n", "\n").strip()
            records.add(number, row | {"text": html.unescape(body)})
        yield records
