"""What the reader of each format is given, and what it gives back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from topicwalk.documents.options import ReadOptions
from topicwalk.files.limits import Expansion
from topicwalk.files.streams import Stream

Row = dict[str, Any]


class Position(NamedTuple):
    """A place in a file where its reader can start. `passed` counts the lines or rows before."""

    offset: int = 0
    passed: int = 0


@dataclass
class Records:
    """Some rows of a file. A bad row keeps its place, with its message in `errors`.

    `numbers` says at which line (or other `unit`) each row stands, and `start` where to read again
    to get the first one. `text_fields` is set by formats that know where their text is, and
    `header` where the names of the columns come from a row.
    """

    columns: list[str] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)
    errors: dict[int, str] = field(default_factory=dict)
    unit: str = "line"
    start: Position | None = None
    text_fields: tuple[str, ...] = ()
    header: Sequence[str] = ()

    def place(self, index: int) -> str:
        return f"{self.unit} {self.numbers[index]}" if self.unit else "the file"

    def add(self, number: int, row: Row) -> None:
        self.rows.append(row)
        self.numbers.append(number)

    def add_error(self, number: int, problem: str, row: Row | None = None) -> None:
        self.errors[len(self.rows)] = f"{self.unit} {number}: {problem}" if self.unit else problem
        self.add(number, row or {})


@dataclass(frozen=True)
class Request:
    """One file to read. `select` says, from a sample of rows, which columns are worth decoding."""

    name: str
    stream: Stream
    options: ReadOptions
    start: Position
    expansion: Expansion
    note: Callable[[str], None]
    select: Callable[[Records], Sequence[str]]
    stop: int | None = None
    """For Parquet: the offset of the position at which to stop."""


def failed_file(name: str, problem: str) -> Records:
    """The one error row that stands for a file that cannot be read."""
    records = Records(["id", "text"], unit="", text_fields=("text",))
    records.add_error(1, problem, {"id": name})
    return records
