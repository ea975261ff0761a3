"""CirrusSearch dumps: an action line with the page's id, then a line with the page."""

import re
from collections.abc import Iterator
from typing import IO, TypeVar

import msgspec
from msgspec.structs import asdict, fields

from topicwalk.errors import InputError
from topicwalk.files.ranges import Delimiter

_START = re.compile(rb'(\xef\xbb\xbf)?\s*\{\s*"index"\s*:\s*\{[^\n]*"_id"')
DELIMITER = Delimiter(b'\n{"index"', 1)
_Shape = TypeVar("_Shape")


class Redirect(msgspec.Struct):
    title: str
    namespace: int = 0


class CirrusPage(msgspec.Struct, gc=False):
    title: str
    """Without the namespace's name."""
    id: int = 0
    namespace: int = 0
    text: str = ""
    """Plain text."""
    category: list[str] = []
    """Hidden categories too: the dump does not tell them apart."""
    outgoing_link: list[str] = []
    """Full titles, with underscores."""
    template: list[str] = []
    """Full titles of all templates used, at any depth."""
    redirect: list[Redirect] = []
    """The pages that lead here."""
    language: str = ""
    wiki: str = ""
    page_type: str = ""


class _Index(msgspec.Struct):
    id: int | str = msgspec.field(name="_id")
    type: str = msgspec.field(default="page", name="_type")


class _Action(msgspec.Struct):
    index: _Index


# The same fields, as they come: any of them may be null.
_Fields = msgspec.defstruct(
    "_Fields", [(f.name, f.type | None, None) for f in fields(CirrusPage) if f.name != "id"]
)


def looks_like(head: bytes) -> bool:
    return _START.match(head) is not None


def read_pages(stream: IO[bytes], name: str) -> Iterator[CirrusPage]:
    lines = ((number, line) for number, line in enumerate(stream, 1) if not line.isspace())
    for number, action_line in lines:
        index = _decode(action_line.removeprefix(b"\xef\xbb\xbf"), _Action, name, number).index
        number, page_line = next(lines, (number, b""))
        if index.type == "namespace":
            continue
        given = asdict(_decode(page_line, _Fields, name, number))
        if given["page_type"] == "redirect":  # Its target lists it under `redirect` as well.
            continue
        if not given["title"]:
            raise InputError(f"{name}, line {number}: the page has no title.")
        page = CirrusPage(**{key: value for key, value in given.items() if value is not None})
        page.id = int(index.id) if str(index.id).isdecimal() else 0
        yield page


def _decode(line: bytes, shape: type[_Shape], name: str, number: int) -> _Shape:
    try:
        return msgspec.json.decode(line, type=shape)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        if not line.endswith(b"\n") and not isinstance(error, msgspec.ValidationError):
            raise InputError(f"{name} is cut off at line {number}. Download it again.") from error
        raise InputError(f"{name}, line {number}: not a CirrusSearch record: {error}") from error
