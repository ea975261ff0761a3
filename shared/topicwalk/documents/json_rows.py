"""JSON Lines, and JSON of any layout by way of JSON Lines."""

import json
import re
from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any

import msgspec

from topicwalk.documents.columns import fold
from topicwalk.documents.records import Position, Records, Request, Row
from topicwalk.files import limits
from topicwalk.files.encoding import decode_part
from topicwalk.files.streams import blank_lines, blocks, head_of, skip_to, split_lines

_DECODER = msgspec.json.Decoder(dict[str, Any])
_PREAMBLE = re.compile(rb"(?:\xef\xbb\xbf)?(?:\s*(?://|```)[^\r\n]*)*\s*")
_ARRAY_OF_OBJECTS = re.compile(rb"\[\s*\{|\{[ \t]*[\r\n]")
_SPREAD_OVER_LINES = re.compile(rb"\[|\{[^\r\n]*(?<!\})[\[{,][ \t]*[\r\n]|\{[ \t]*[\r\n]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_WRAPPERS = {"documents", "docs", "texts", "data", "rows", "records", "items", "results"}
_WRAPPERS |= {"articles", "posts", "reviews", "messages", "tweets"}


def read_json_lines(request: Request) -> Iterator[Records]:
    return _read(request, _ARRAY_OF_OBJECTS, unwrap=False)


def read_json(request: Request) -> Iterator[Records]:
    return _read(request, _SPREAD_OVER_LINES, unwrap=True)


def _read(request: Request, spread: re.Pattern[bytes], unwrap: bool) -> Iterator[Records]:
    head = head_of(request.stream)
    preamble = _PREAMBLE.match(head)
    first = preamble.end() if preamble else 0
    if not spread.match(head, first):
        skip_to(request.stream, request.start.offset)
        yield from _rows(request.stream.read, request.start, "line", unwrap)
        return
    from topicwalk.documents.json_layout import ItemLines

    start = request.start if request.start.offset > first else Position(first)
    skip_to(request.stream, start.offset)
    in_array = head[first:].startswith(b"[")
    lines = ItemLines(request.stream.read, in_array=in_array and start.offset > first)
    yield from _rows(lines.read, start, "item", unwrap and not in_array)
    lines.check_end()


def _rows(
    read: Callable[[int], bytes], start: Position, unit: str, unwrap: bool
) -> Iterator[Records]:
    passed = start.passed
    for offset, data, _ in blocks(read, start.offset):
        records = Records(unit=unit, start=Position(offset, passed))
        if data is None:
            passed += 1
            records.add_error(passed, limits.TOO_LARGE)
        elif blank := blank_lines(data):
            passed += blank if unit == "line" else 0
        else:
            lines = split_lines(data)
            if unit == "item":
                lines = [line for line in lines if not line.isspace()]
            _decode(lines, passed + 1, records)
            passed += len(lines)
        if unwrap:
            records = _unwrapped(records)
        records.columns = list(dict.fromkeys(chain.from_iterable(records.rows)))
        yield records


def _decode(lines: list[bytes], first_number: int, records: Records) -> None:
    rows, numbers, decode = records.rows, records.numbers, _DECODER.decode
    for number, line in enumerate(lines, first_number):
        if line.isspace():
            continue
        try:
            rows.append(decode(line))
            numbers.append(number)
        except (ValueError, RecursionError):
            _decode_leniently(line, number, records)


def _decode_leniently(line: bytes, number: int, records: Records) -> None:
    """What programs and people write although JSON forbids it: NaN, lone surrogates, comments."""
    text = decode_part(line).strip("\ufeff\x1a\x1e \t\r\n").removesuffix(",")
    if not text or text.startswith(("//", "```")):
        return
    if text.endswith("}"):
        text = text[:-1].rstrip().removesuffix(",") + "}"
    try:
        value = json.loads(text, strict=False)
        if "\\ud" in text.lower():
            value = json.loads(_SURROGATE.sub("\ufffd", json.dumps(value, ensure_ascii=False)))
    except RecursionError:
        records.add_error(number, "the JSON is nested too deeply")
    except json.JSONDecodeError as error:
        problem = error.msg.removesuffix(" at")
        records.add_error(number, f"not valid JSON ({problem} at character {error.pos + 1})")
    except ValueError:
        records.add_error(number, "a number has too many digits; put it in quotes")
    else:
        _add(value, number, records)


def _add(value: Any, number: int, records: Records) -> None:
    if isinstance(value, dict):
        records.add(number, value)
    elif isinstance(value, str):
        records.add(number, {"text": value})
    else:
        records.add_error(number, "neither a JSON object nor a string")


def _unwrapped(records: Records) -> Records:
    """The rows inside a file's one object, if that is a collection and not itself a document."""
    if len(records.rows) != 1 or records.numbers != [1] or not (items := _items(records.rows[0])):
        return records
    inner = Records(unit="item", start=records.start)
    for number, item in enumerate(items, 1):
        _add(item, number, inner)
    return inner


def _items(row: Row) -> list[Any]:
    if any(fold(key) in ("text", "body", "content") and isinstance(row[key], str) for key in row):
        return []
    wrapped = [row[key] for key in row if fold(key) in _WRAPPERS and isinstance(row[key], list)]
    if len(wrapped) == 1:
        return wrapped[0]
    # A data frame, saved as an object of columns.
    columns = list(row.values())
    if all(isinstance(column, dict) and "0" in column for column in columns) and columns:
        return [{name: column.get(key) for name, column in row.items()} for key in columns[0]]
    if all(isinstance(column, list) and len(column) == len(columns[0]) for column in columns):
        return [dict(zip(row, values, strict=True)) for values in zip(*columns, strict=True)]
    return []
