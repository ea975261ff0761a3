"""Stack Exchange's `Posts.xml`, and its other files of `<row>` elements."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from topicwalk.documents import markup
from topicwalk.documents.records import Position, Records, Request
from topicwalk.errors import InputError
from topicwalk.files import limits
from topicwalk.files.encoding import decode_part
from topicwalk.files.streams import blocks, head_of, skip_to
from topicwalk.strings import Strings

_ATTRIBUTE = re.compile(r"""\s([A-Za-z_]\w*)\s*=\s*(?:"[^"]*"|'[^']*')""")
# Not every post has these, so the head of a file may lack them.
_POST_COLUMNS = ("Title", "Body", "Tags", "ParentId", "AcceptedAnswerId", "ClosedDate")
_HTML_COLUMNS = ("Body", "AboutMe")


def read_posts(request: Request, root: str) -> Iterator[Records]:
    head = head_of(request.stream)
    found = _ATTRIBUTE.findall(decode_part(head[max(head.find(b"<row"), 0) :]))
    is_posts = root == "posts" or "Body" in found or "Title" in found
    columns = list(dict.fromkeys(["Id", *found, *(_POST_COLUMNS if is_posts else ())]))
    text_fields = ("Title", "Body") if is_posts else ()
    sample = Records(columns, text_fields=text_fields)
    _add_rows(sample, head, 0, columns, in_comment=False)
    wanted = [name for name in request.select(sample) if name in columns]

    skip_to(request.stream, request.start.offset)
    passed, in_comment, last = request.start.passed, False, b""
    for offset, data, _ in blocks(request.stream.read, request.start.offset, _tag_starts):
        start = None if in_comment else Position(offset, passed)
        records = Records(columns, unit="row", start=start, text_fields=text_fields)
        if data is None:
            records.add_error(passed + 1, limits.TOO_LARGE)
        else:
            in_comment, last = _add_rows(records, data, passed, wanted, in_comment), data
        passed += len(records.rows)
        yield records
    if f"</{root}".encode() not in last and not re.search(rb"<%b\s*/>" % root.encode(), last):
        raise InputError(f"the file is cut off: it ends before </{root}>; fetch it again")


def _tag_starts(chunk: bytes) -> tuple[int, int]:
    return chunk.find(b"<"), chunk.rfind(b"<")


def _add_rows(
    records: Records, block: bytes, passed: int, names: Sequence[str], in_comment: bool
) -> bool:
    """Returns whether the block ends inside a comment."""
    data = np.frombuffer(block, np.uint8)
    keys = Strings.from_list(names)
    spans, broken, in_comment = markup.find_rows(
        data, keys.data, keys.offsets, block.count(b"<row"), in_comment
    )
    columns = [_column(data, spans[:, i], name in _HTML_COLUMNS) for i, name in enumerate(names)]
    records.rows = [dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)]
    records.numbers = list(range(passed + 1, passed + 1 + len(spans)))
    for index in np.flatnonzero(broken).tolist():
        records.errors[index] = f"row {passed + 1 + index}: the <row> is cut off or malformed"
    return in_comment


def _column(data: np.ndarray, spans: np.ndarray, html: bool) -> list[str | None]:
    text, ends = markup.values(data, np.ascontiguousarray(spans), html)
    joined, starts = text.tobytes(), [0, *ends.tolist()]
    present = (spans[:, 0] > 0).tolist()
    return [
        decode_part(joined[start:end]) if found else None
        for start, end, found in zip(starts, starts[1:], present, strict=False)
    ]
