"""One table of a MySQL or MariaDB dump, as batches of columns."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO

import numpy as np
import pyarrow as pa

from topicwalk.errors import InputError
from topicwalk.sources import sql_tuples
from topicwalk.sources.sql_tuples import NUMBER, SKIP, Columns
from topicwalk.strings import Strings

BLOCK_BYTES = 2 << 20
_LONGEST_ROW = 64 << 20
_LONGEST_INSERT_HEAD = 4096

_CREATE = re.compile(rb"^CREATE TABLE (?:IF NOT EXISTS )?`?(\w+)`? ?\((.*?)\)[^()]*;", re.M | re.S)
_COLUMN = re.compile(rb"(?:^|,)\s*`(\w+)`\s")
_DATABASE = re.compile(rb"^-- Host: .*Database: (\w+)", re.M)
_INSERT = re.compile(rb"(?:INSERT|REPLACE) [A-Z ]*INTO `?(\w+)`?\s*(?:\(([^()]*)\)\s*)?VALUES")
_OPENING = re.compile(rb"^-- (?:MySQL|MariaDB) dump|DISABLE KEYS|^LOCK TABLES", re.M)
_CLOSING = re.compile(rb"-- Dump completed|ENABLE KEYS|UNLOCK TABLES")


@dataclass(frozen=True)
class Header:
    table: str
    columns: tuple[str, ...]
    database: str
    has_footer: bool
    """Whether the file starts as those do that say when they are complete."""


def read_header(head: bytes) -> Header | None:
    """What the start of a file says about its table, if it is a dump of one."""
    created = _CREATE.search(head)
    if created is None:
        return None
    database = _DATABASE.search(head, 0, created.start())
    first_insert = _INSERT.search(head)
    return Header(
        table=created[1].decode(),
        columns=tuple(name.decode() for name in _COLUMN.findall(created[2])),
        database=database[1].decode() if database else "",
        has_footer=bool(_OPENING.search(head[: first_insert.start() if first_insert else None])),
    )


def read_batches(
    stream: IO[bytes], name: str, header: Header, wanted: dict[str, int]
) -> Iterator[pa.Table]:
    """`wanted` maps names of columns to `sql_tuples.NUMBER`, `TEXT` or `TITLE`."""
    if missing := [column for column in wanted if column not in header.columns]:
        raise InputError(f"{name}: its table `{header.table}` has no column {missing[0]}.")
    reader = _Reader(name, header, wanted)
    rest = b""
    while block := stream.read(max(BLOCK_BYTES, len(rest))):
        batch, rest = reader.read(rest + block)
        if len(rest) > _LONGEST_ROW:
            raise InputError(f"{name} is damaged: a string never ends. Download it again.")
        if batch.num_rows:
            yield batch
    if reader.in_statement or (header.has_footer and not reader.closed):
        raise InputError(
            f"{name} is cut off: it stops after {reader.rows:,} rows, before the end of the dump. "
            "Download it again."
        )


class _Reader:
    def __init__(self, name: str, header: Header, wanted: dict[str, int]) -> None:
        self._name, self._header, self._wanted = name, header, wanted
        self._names = [column for column in header.columns if column in wanted]
        self._kinds = np.array([wanted.get(column, SKIP) for column in header.columns], np.int8)
        self.in_statement = self.closed = False
        self.rows = 0

    def read(self, block: bytes) -> tuple[pa.Table, bytes]:
        """The block's whole rows, and what is left for the next one."""
        data, width = np.frombuffer(block, np.uint8), len(self._names)
        most_rows = len(block) // (len(self._kinds) + 1) + 1
        out = Columns(
            np.empty((width, most_rows + 1), np.int64), np.empty((width, len(block)), np.uint8)
        )
        out.values[:, 0] = at = rows = 0
        while self.in_statement or (at := self._next_statement(block, at)) >= 0:
            status, at, rows = sql_tuples.read_rows(data, at, self._kinds, out, rows)
            if status == sql_tuples.MALFORMED:
                raise InputError(
                    f"{self._name}: row {self.rows + rows + 1:,} does not fit the "
                    f"{len(self._kinds)} columns of its CREATE TABLE: {block[at : at + 60]!r}"
                )
            self.in_statement = status == sql_tuples.NEEDS_MORE
            if self.in_statement:
                break
        self.rows += rows
        return self._table(out, rows), block[at if self.in_statement else ~at :]

    def _next_statement(self, block: bytes, at: int) -> int:
        """Where the next rows start. If there are none: the complement of where to go on."""
        insert = _INSERT.search(block, at)
        if insert is None:
            self.closed = self.closed or bool(_CLOSING.search(block, at))
            return ~max(at, len(block) - _LONGEST_INSERT_HEAD)
        if insert[1].decode() != self._header.table:
            raise InputError(
                f"{self._name} holds several tables (`{self._header.table}`, "
                f"`{insert[1].decode()}`). Dump each into a file of its own."
            )
        if (
            insert[2]
            and tuple(re.findall(r"\w+", insert[2].decode("latin-1"))) != self._header.columns
        ):
            raise InputError(f"{self._name}: an INSERT names other columns than its CREATE TABLE.")
        self.closed = False
        return insert.end()

    def _table(self, out: Columns, rows: int) -> pa.Table:
        columns = {}
        for name, values, data in zip(self._names, out.values, out.data, strict=True):
            if self._wanted[name] == NUMBER:
                columns[name] = pa.array(values[1 : rows + 1])
            else:
                columns[name] = _as_text(data[: values[rows]], values[: rows + 1])
        return pa.table(columns)


def _as_text(data: np.ndarray, offsets: np.ndarray) -> pa.Array:
    """Old rows hold titles that were cut in the middle of a character."""
    column = Strings(data, offsets).to_arrow()
    try:
        column.validate(full=True)
    except pa.ArrowInvalid:
        values = column.view(pa.large_binary()).to_pylist()
        return pa.array([value.decode(errors="replace") for value in values], pa.large_string())
    return column
