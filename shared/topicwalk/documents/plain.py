"""Plain text, whole or by the line, and Markdown."""

import re
from collections.abc import Iterator

from topicwalk.documents.records import Position, Records, Request, failed_file
from topicwalk.files import limits
from topicwalk.files.encoding import decode_part
from topicwalk.files.streams import blank_lines, blocks, skip_to, split_lines

# Each part ends at the next mark that could start one, which keeps the search linear.
_MARKDOWN = re.compile(
    r"\A---\r?\n(?:[\w\s][^\n]*\n){0,100}?---(?=\s)"  # front matter
    r"|\]\([^\s()]*(?:\([^\s()]*\)[^\s()]*)?(?: \"[^\"\n]*\")?\)"  # the address of a link
    r"|^ {0,3}\[[^\]\n]+\]:[ \t]+\S+"  # the address of a reference
    r"|^ {0,3}(?:```|~~~)[^\n]*"  # a fence and its language
    r"|<!--[^<]*?-->|</?[A-Za-z][^<>]*>"
    r"|[*`\[\]]+|(?<!\w)_+|(?<!_)_++(?!\w)",
    re.MULTILINE,
)


def one_document(request: Request, text: str | None) -> Iterator[Records]:
    """A file that is one document, with its name as the id. None stands for too much text."""
    if text is None or len(text) > limits.MAX_DOCUMENT_BYTES:
        yield failed_file(request.name, f"{limits.TOO_LARGE}, or use --lines")
    else:
        row = {"id": request.name, "text": text}
        yield Records(list(row), [row], [1], unit="", start=Position(), text_fields=("text",))


def whole(request: Request) -> bytes | None:
    """All the bytes of a file, or None if they are past the limit."""
    data = request.stream.read(limits.MAX_DOCUMENT_BYTES + 1)
    return data if len(data) <= limits.MAX_DOCUMENT_BYTES else None


def _text(data: bytes) -> str:
    return decode_part(data).removeprefix("\ufeff")


def read_text(request: Request) -> Iterator[Records]:
    data = whole(request)
    return one_document(request, None if data is None else _text(data))


def read_markdown(request: Request) -> Iterator[Records]:
    """Markup turns into as many spaces, so that offsets are those of the user's own file."""
    data = whole(request)
    text = None if data is None else _MARKDOWN.sub(lambda mark: " " * len(mark[0]), _text(data))
    return one_document(request, text)


def runs_of_lines(
    request: Request, columns: list[str], text_fields: tuple[str, ...]
) -> Iterator[tuple[Records, Iterator[tuple[int, bytes]]]]:
    """For each block, the records to fill and its numbered lines. One that is too long is a row."""
    skip_to(request.stream, request.start.offset)
    passed = request.start.passed
    for offset, data, _ in blocks(request.stream.read, request.start.offset):
        records = Records(columns, start=Position(offset, passed), text_fields=text_fields)
        lines = [] if (blank := blank_lines(data)) else split_lines(data or b"")
        if data is None:
            records.add_error(passed + 1, limits.TOO_LARGE)
        yield records, enumerate(lines, passed + 1)
        passed += blank + len(lines) + (data is None)


def read_lines(request: Request) -> Iterator[Records]:
    """A document for each line that is not blank, with the line's number as its id."""
    for records, lines in runs_of_lines(request, ["id", "text"], ("text",)):
        if records.errors:
            records.rows[0]["id"] = str(records.numbers[0])
        for number, line in lines:
            if (text := _text(line).rstrip("\r\n")) and not text.isspace():
                records.add(number, {"id": str(number), "text": text})
        yield records
