"""One table of a MySQL or MariaDB dump, as batches of columns."""

import contextlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO

import numpy as np
import pyarrow as pa

from topicwalk.errors import InputError
from topicwalk.sources import sql_tuples
from topicwalk.sources.sql_tuples import NUMBER, PADDING, SKIP, TITLE, Buffer
from topicwalk.strings import Strings

BLOCK_BYTES = 1 << 20
_LONGEST_ROW = 64 << 20
_LONGEST_INSERT_HEAD = 4096

_CREATE = re.compile(rb"^CREATE TABLE (?:IF NOT EXISTS )?`?(\w+)`? ?\((.*?)\)[^()]*;", re.M | re.S)
_STRING = re.compile(rb"'(?:[^'\\]|\\.)*'")
_COLUMN = re.compile(
    rb"(?:^|,)\s*(?!(?i:PRIMARY|UNIQUE|FULLTEXT|KEY|INDEX|CONSTRAINT)\b)`?([a-zA-Z_]\w*)`?\s"
)
_DATABASE = re.compile(rb"^-- Host: .*Database: (\w+)", re.M)
_INSERT = re.compile(rb"(?:INSERT|REPLACE) [A-Z ]*INTO `?(\w+)`?\s*(?:\(([^()]*)\)\s*)?VALUES")
# The banner alone promises no footer: excerpts keep it, without the settings that a dump restores.
_OPENING = re.compile(
    rb"^-- (?:MySQL|MariaDB) dump.*SET @OLD_|DISABLE KEYS|^LOCK TABLES", re.M | re.S
)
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
        columns=tuple(name.decode() for name in _COLUMN.findall(_STRING.sub(b"", created[2]))),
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
        batch, rest = reader.read(b"".join((rest, block, PADDING)))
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
        """The whole rows of a padded block, and what is left for the next one."""
        source = Buffer.over(np.frombuffer(block, np.uint8))
        is_text = np.array([self._wanted[name] != NUMBER for name in self._names], bool)
        texts = Buffer.over(np.empty(len(block) * max(is_text.sum(), 1), np.uint8))
        values = np.empty((len(is_text), len(block) // (len(self._kinds) + 1) + 2), np.int64)
        values[:, 0] = (np.cumsum(is_text) - 1) * len(block)
        at = rows = 0
        while self.in_statement or (at := self._next_statement(block, at)) >= 0:
            status, at, rows = sql_tuples.read_rows(source, at, self._kinds, values, texts, rows)
            if status == sql_tuples.MALFORMED:
                raise InputError(
                    f"{self._name}: row {self.rows + rows + 1:,} does not fit the "
                    f"{len(self._kinds)} columns of its CREATE TABLE: {block[at : at + 60]!r}"
                )
            self.in_statement = status == sql_tuples.NEEDS_MORE
            if self.in_statement:
                break
        self.rows += rows
        rest = block[at if self.in_statement else ~at : -len(PADDING)]
        return self._table(values[:, : rows + 1], texts.bytes), rest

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

    def _table(self, values: np.ndarray, texts: np.ndarray) -> pa.Table:
        columns = {}
        for name, row in zip(self._names, values, strict=True):
            if self._wanted[name] == NUMBER:
                columns[name] = pa.array(row[1:])
            else:
                offsets = row - row[0] if row[0] else row
                columns[name] = _as_text(texts[row[0] : row[-1]], offsets, self._wanted[name])
        return pa.table(columns)


def _as_text(data: np.ndarray, offsets: np.ndarray, kind: int) -> pa.Array:
    """Old rows hold titles that were cut in the middle of a character."""
    column = Strings(data, offsets).to_arrow()
    with contextlib.suppress(pa.ArrowInvalid):
        if sql_tuples.finish_text(data, offsets, kind == TITLE):
            Strings(data, np.array([0, len(data)])).to_arrow().validate(full=True)
            return column
    values = column.view(pa.large_binary()).to_pylist()
    return pa.array([value.decode(errors="replace") for value in values], pa.large_string())
