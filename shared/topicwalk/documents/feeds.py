"""RSS and Atom: the title and text of each entry."""

import io
import re
from collections.abc import Iterator
from typing import Any

from topicwalk.documents.pages import whole_text
from topicwalk.documents.plain import whole
from topicwalk.documents.records import Position, Records, Request
from topicwalk.errors import InputError
from topicwalk.extras import require
from topicwalk.files import limits
from topicwalk.files.encoding import decode_part

_COLUMNS = ["id", "url", "date", "author", "tags", "title", "text"]
_ENTRY = re.compile(r"<!\[CDATA\[.*?(?:\]\]>|\Z)|<!--.*?(?:-->|\Z)|<(item|entry)[\s/>]", re.DOTALL)


def read_feed(request: Request, root: str) -> Iterator[Records]:
    feedparser = require("feedparser", "documents")
    if (data := whole(request)) is None:
        raise InputError(f"the feed is {limits.TOO_LARGE}")
    text = decode_part(data).lstrip("\ufeff \t\r\n")
    if f"</{root}" not in text:
        raise InputError(f"the feed is cut off: it ends before </{root}>; fetch it again")
    feed = feedparser.parse(
        io.BytesIO(text.encode()),  # Given a string, it might open that as a file or URL.
        response_headers={"content-type": "application/xml; charset=utf-8"},
        sanitize_html=False,
        resolve_relative_uris=False,
    )
    # Many feeds are not well-formed, as with a bare &. That is harmless if no entry is lost.
    if feed.bozo and len(feed.entries) != sum(map(bool, _ENTRY.findall(text))):
        raise InputError(f"the feed is damaged ({feed.bozo_exception}); fetch it again")
    records = Records(_COLUMNS, unit="entry", start=Position(), text_fields=("title", "text"))
    for number, entry in enumerate(feed.entries, 1):
        row = {"id": entry.get("id") or entry.get("link"), "url": entry.get("link")}
        row |= {"date": entry.get("published") or entry.get("updated")}
        row |= {"author": entry.get("author"), "tags": [tag.term for tag in entry.get("tags", [])]}
        contents = [*entry.get("content", []), entry.get("summary_detail")]
        try:
            row["title"] = _text(entry.get("title_detail"))
            records.add(number, row | {"text": next(filter(None, map(_text, contents)), "")})
        except InputError as error:
            records.add_error(number, str(error), row)
    yield records


def _text(content: Any) -> str:
    if not content:
        return ""
    return whole_text(content.value) if "html" in content.type else content.value
