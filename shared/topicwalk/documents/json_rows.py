"""JSON Lines, and JSON of any layout."""

import codecs
import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

import msgspec

from topicwalk.documents.json_collections import items_of
from topicwalk.documents.plain import runs_of_lines
from topicwalk.documents.records import Position, Records, Request
from topicwalk.errors import InputError
from topicwalk.files import limits, streams
from topicwalk.files.encoding import decode_part
from topicwalk.files.streams import head_of, skip_to

_FAST = msgspec.json.Decoder(dict[str, Any])
# Unlike msgspec and ijson, it takes the NaN and lone surrogates that Python writes.
_STANDARD = json.JSONDecoder(strict=False)
_PREAMBLE = re.compile(rb"(?:\xef\xbb\xbf)?(?:\s*(?://|```)[^\r\n]*)*\s*")
_ARRAY_OF_OBJECTS = re.compile(rb"\[\s*\{|\{[ \t]*[\r\n]")
_SPREAD_OVER_LINES = re.compile(rb"\[|\{[^\r\n]*(?<!\})[\[{,][ \t]*[\r\n]|\{[ \t]*[\r\n]")
_SPACE = re.compile(r"\s*(?:```\s*\Z)?")  # A file copied from a chat ends with a fence.
_SURROGATE = re.compile("[\ud800-\udfff]")
_ESCAPED_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")


def read_json_lines(request: Request) -> Iterator[Records]:
    return read_json(request, by_line=True)


def read_json(request: Request, by_line: bool = False) -> Iterator[Records]:
    head, spread = head_of(request.stream), _ARRAY_OF_OBJECTS if by_line else _SPREAD_OVER_LINES
    first = preamble.end() if (preamble := _PREAMBLE.match(head)) else 0
    in_array = head[first:].startswith(b"[")
    if is_spread := spread.match(head, first):
        start = request.start if request.start.offset > first else Position(first)
        pieces = _items(request, start, in_array, start.offset > first)
    else:
        pieces = _lines(request)
    if (is_spread or not by_line) and not (in_array or request.start.passed):
        pieces = _unwrapped(pieces, request)
    for records in pieces:
        records.columns = list(dict.fromkeys(chain.from_iterable(records.rows)))
        yield records


def _lines(request: Request) -> Iterator[Records]:
    for records, lines in runs_of_lines(request, [], ()):
        rows, numbers, decode = records.rows, records.numbers, _FAST.decode
        for number, line in lines:
            try:
                rows.append(decode(line))
                numbers.append(number)
            except (ValueError, RecursionError):
                _add_line(records, number, decode_part(line).strip("\ufeff\x1a\x1e \t\r\n"))
        yield records


def _add_line(records: Records, number: int, text: str) -> None:
    if text and not text.startswith(("//", "```")):
        try:
            _add(records, number, _valid(_STANDARD.decode(text), text))
        except json.JSONDecodeError as error:
            records.add_error(number, f"{_problem(error)} at character {error.pos + 1})")
        except (ValueError, RecursionError) as error:
            records.add_error(number, _problem(error))


def _items(request: Request, start: Position, is_array: bool, resumed: bool) -> Iterator[Records]:
    """The items of an array, or values one after another, without holding more than one."""
    skip_to(request.stream, start.offset)
    (offset, number), held = start, b""
    mark = "[" if is_array and resumed else ""  # Outside an array, at its start, or "," within.
    while True:
        chunk = request.stream.read(max(streams.BLOCK_BYTES, len(held)))
        held += chunk
        text = codecs.utf_8_decode(held, "surrogateescape", not chunk)[0]
        can_resume = mark == "," or not is_array or offset == start.offset
        records = Records(unit="item", start=Position(offset, number) if can_resume else None)
        used = 0
        try:
            while (at := _skip_space(text, used)) < len(text):
                if text[at] == ("]" if mark else "["):
                    mark, used = "" if mark else "[", at + 1
                    continue
                if mark and number and text[at] == ",":
                    at = _skip_space(text, at + 1)
                elif mark == ",":
                    raise json.JSONDecodeError("Expecting ',' or ']'", text, at)
                value, end = _STANDARD.raw_decode(text, at)
                if chunk and end + 2 >= len(text) and not isinstance(value, dict | list | str):
                    break  # A number may go on.
                if end - at > limits.MAX_DOCUMENT_BYTES:
                    yield records
                    raise InputError(f"item {number + 1}: {limits.TOO_LARGE}")
                _add(records, number + 1, _valid(value, text[at:end]))
                number, used, mark = number + 1, end, mark and ","
            else:
                used = len(text)
        except (ValueError, RecursionError) as error:
            problem = _problem(error)
            if isinstance(error, json.JSONDecodeError):
                near_end = error.pos + 12 > len(text) or error.msg.startswith("Unterminated")
                problem = f"{problem} before {text[error.pos : error.pos + 30]!a})"
                if near_end and chunk:
                    problem = _past_limit(text[used:])
            if problem:
                yield records
                raise InputError(f"item {number + 1}: {problem}") from None
        size = len(text[:used].encode(errors="surrogateescape"))
        offset, held = offset + size, held[size:]
        yield records
        if not chunk:
            break
    if mark:
        raise InputError("the JSON is cut off: its array is never closed")


def _past_limit(unfinished: str) -> str:
    """Each list or object takes twenty times its bytes in memory."""
    if unfinished.count("[") + unfinished.count("{") > limits.MAX_JSON_BRACKETS:
        return f"past the limit of {limits.MAX_JSON_BRACKETS:,} lists and objects; save JSON Lines"
    return limits.TOO_LARGE if len(unfinished) > limits.MAX_DOCUMENT_BYTES else ""


def _skip_space(text: str, at: int) -> int:
    return space.end() if (space := _SPACE.match(text, at)) else at


def _problem(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"not valid JSON ({error.msg.removesuffix(' at')}"
    too_deep = isinstance(error, RecursionError)
    return "the JSON is nested too deeply" if too_deep else "a number has too many digits"


def _valid(value: Any, source: str) -> Any:
    """With stray bytes as text, and U+FFFD for each lone surrogate."""
    try:
        source.encode()
    except UnicodeEncodeError:
        value = _STANDARD.decode(decode_part(source.encode(errors="surrogateescape")))
    if "\\u" in source and _ESCAPED_SURROGATE.search(source):
        return json.loads(_SURROGATE.sub("\ufffd", json.dumps(value, ensure_ascii=False)))
    return value


def _add(records: Records, number: int, value: Any) -> None:
    if isinstance(value, dict):
        records.add(number, value)
    elif value is None or isinstance(value, str):
        records.add(number, {"text": value})
    else:
        records.add_error(number, "neither a JSON object nor a string")


def _unwrapped(pieces: Iterator[Records], request: Request) -> Iterator[Records]:
    """If the file is one object, and that a collection, the rows inside it."""
    held: list[Records] = []
    for records in pieces:
        held += [records] * bool(records.rows)
        if sum(len(each.rows) for each in held) > 1:
            yield from chain(held, pieces)
            return
    for records in held:
        if (items := items_of(records.rows[0], request.options)) is not None:
            records = Records(unit="item", start=Position())
            for number, item in enumerate(items, 1):
                _add(records, number, item)
        yield records
