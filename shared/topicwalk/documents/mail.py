"""E-mail: the subject and the text of each message, without its headers and attachments."""

import re
from collections.abc import Iterator
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.parser import BytesParser

from topicwalk.documents.pages import whole_text
from topicwalk.documents.plain import whole
from topicwalk.documents.records import Position, Records, Request, Row, failed_file
from topicwalk.errors import InputError
from topicwalk.files import limits
from topicwalk.files.encoding import decode, decode_part
from topicwalk.files.streams import blocks_at

_HEADERS = {"message-id": "id", "subject": "subject", "from": "from", "to": "to", "date": "date"}
_COLUMNS = [*_HEADERS.values(), "text"]
_TEXT = ("subject", "text")
# `mailbox` needs a file that can seek, and takes any line that starts with "From " for a message.
_START = re.compile(rb"\nFrom (?:[^\n]{0,300}?\d:\d\d[^\n]{0,60}+|\S* *\r?)\n(?=[!-9;-~]+:)")
_QUOTED_FROM = re.compile(rb"\n>(?=>*From )")
_END_OF_HEADERS = re.compile(rb"\n\r?\n")
_PARSER = BytesParser()


def read_message(request: Request) -> Iterator[Records]:
    if (data := whole(request)) is None:
        yield failed_file(request.name, limits.TOO_LARGE)
    else:
        row = _row(data.removeprefix(b"\xef\xbb\xbf").lstrip()) | {"id": request.name}
        yield Records(_COLUMNS, [row], [1], unit="message", start=Position(), text_fields=_TEXT)


def read_mbox(request: Request) -> Iterator[Records]:
    number = request.start.passed
    for offset, data, _ in blocks_at(request.stream, request.start.offset, _START):
        records = Records(_COLUMNS, unit="message", text_fields=_TEXT)
        records.start = Position(offset, number)
        if data is None:
            number += 1
            records.add_error(number, limits.TOO_LARGE)
        before, *messages = _START.split(b"\n" + (data or b"").removeprefix(b"\xef\xbb\xbf"))
        if before.strip():
            raise InputError('this is no mbox file: it does not start with a "From " line')
        for message in messages:
            number += 1
            try:
                records.add(number, _row(_QUOTED_FROM.sub(b"\n", message)))
            except InputError as error:
                records.add_error(number, str(error))
        yield records


def _row(data: bytes) -> Row:
    """The parser goes line by line, so it gets the body only if that has parts."""
    cut = found.end() if (found := _END_OF_HEADERS.search(data)) else len(data)
    message = _PARSER.parsebytes(data[:cut], headersonly=True)
    row = dict.fromkeys(_COLUMNS, "")
    for name, value in message.raw_items():
        if column := _HEADERS.get(name.lower()):
            row[column] = _header(value)
    row["id"] = row["id"].strip("<>")
    try:
        if message.get_content_maintype() in ("multipart", "message") or message.get_payload():
            message = _PARSER.parsebytes(data)
        else:
            message.set_payload(data[cut:])
        row["text"] = _text(message).replace("\r\n", "\n").strip()
    except RecursionError:
        raise InputError("the parts of the message are nested too deeply") from None
    return row


def _header(value: str) -> str:
    text = " ".join(decode_part(value.encode("ascii", "surrogateescape")).split())
    if "=?" not in text or not text.isascii():
        return text
    try:
        parts = decode_header(text[:10_000])
        return "".join(part if type(part) is str else decode(part, name) for part, name in parts)
    except (HeaderParseError, InputError):
        return text


def _text(part: Message) -> str:
    kind = part.get_content_type()
    if part.is_multipart():
        parts: list[Message] = part.get_payload()  # type: ignore[assignment]
        if kind == "multipart/alternative":  # The plainest comes first.
            return next(filter(str.strip, map(_text, parts)), "")
        shown = [each for each in parts if each.get_content_disposition() != "attachment"]
        return "\n\n".join(filter(None, map(_text, shown)))
    if kind.startswith("multipart/"):
        raise InputError("the message is cut off or damaged: its parts cannot be told apart")
    if kind not in ("text/plain", "text/html"):
        return ""
    if transfer := part.get("Content-Transfer-Encoding"):  # A space after it would hide it.
        part.replace_header("Content-Transfer-Encoding", str(transfer).strip())
    data: bytes = part.get_payload(decode=True)  # type: ignore[assignment]
    text = decode(data, part.get_content_charset())
    return whole_text(text) if kind == "text/html" else text
