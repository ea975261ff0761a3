"""How a CSV file is written: its separator and its header.

`csv.Sniffer` looks at the cells, and so splits one column of sentences at its commas. Here the
separator is the one that splits the header and the rows alike. `benchmarks.reading` compares them.
"""

import importlib.util
import io
import re
from collections.abc import Iterable
from itertools import islice
from typing import Any, NamedTuple

from topicwalk.documents.columns import ID_NAMES, TEXT_NAMES, fold
from topicwalk.documents.header import SAMPLE_ROWS, Header, find_header
from topicwalk.documents.options import ReadOptions
from topicwalk.files import limits
from topicwalk.files.encoding import decode_part
from topicwalk.files.streams import HEAD_BYTES

# The limit on a cell belongs to the module, so we raise it in a copy that no one else uses.
_SPEC: Any = importlib.util.find_spec("_csv")
csv: Any = importlib.util.module_from_spec(_SPEC)
_SPEC.loader.exec_module(csv)
csv.field_size_limit(2 * limits.MAX_DOCUMENT_BYTES)

_SEPARATOR_LINE = re.compile(r'"?sep=([^"\r\n])"?[\r\n]', re.IGNORECASE)
_FENCE = re.compile(r"\A```\w*(?=[\r\n])")  # Copied from a chat.
_ONE_COLUMN = "\udfff"  # No decoded text holds it.


class Dialect(NamedTuple):
    """`lines` counts the header and all above it. `even` is the share of rows of its width."""

    header: Header
    lines: int
    delimiter: str
    padded: bool
    even: float
    has_known_name: bool

    def reader(self, lines: Iterable[str]) -> Any:
        return csv.reader(
            lines, delimiter=self.delimiter, skipinitialspace=self.padded, strict=True
        )


def find_dialect(head: bytes, options: ReadOptions) -> Dialect | None:
    """None if there is nothing in the file."""
    text, delimiters = decode_part(head).removeprefix("\ufeff"), "\t,;|"
    if declared := _SEPARATOR_LINE.match(text):
        delimiters, text = declared[1], text[declared.end() - 1 :]
    text = _FENCE.sub("", text, 1)
    lines = list(io.StringIO(text, newline=""))
    is_cut = len(head) in (HEAD_BYTES, limits.MAX_HEADER_BYTES)
    tried = [_try(lines, each, options, is_cut) for each in delimiters]
    splitting = [each for each in tried if each and len(each.header.names) > 1]
    if options.no_header:  # Only even rows tell separators from punctuation.
        splitting = [each for each in splitting if each.even > 0.8]
    whole = _try(lines, _ONE_COLUMN, options, is_cut)
    if whole and (whole.has_known_name or not any(each.has_known_name for each in splitting)):
        # A first line of one name heads one column, unless even rows show it to be a title.
        splitting = [each for each in splitting if each.lines <= whole.lines or each.even > 0.8]
    if not splitting:
        return whole
    best, *others = sorted(splitting, key=_merit, reverse=True)
    if others and _merit(others[0]) == _merit(best) and best.delimiter != "\t":
        doubt = (
            f"the separator could be {best.delimiter!r} or {others[0].delimiter!r}: name a column "
            f"with --text-field, or start the file with a line such as sep={best.delimiter}"
        )
        return best._replace(header=best.header._replace(doubt=doubt))
    return best


def _merit(dialect: Dialect) -> tuple[float, ...]:
    return dialect.has_known_name, -dialect.lines * dialect.has_known_name, dialect.even


def _try(lines: list[str], delimiter: str, options: ReadOptions, is_cut: bool) -> Dialect | None:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    sample = [(row, reader.line_num) for row in islice(reader, SAMPLE_ROWS)]
    rows = [row for row, _ in sample]
    if is_cut and len(rows) > 1 and reader.line_num == len(lines):
        rows.pop()
    if (header := find_header(rows, options)) is None:
        return None
    end = sample[header.end - 1][1] if header.end else 0
    if is_cut and end == len(lines):
        header = header._replace(doubt=limits.TOO_WIDE)
    widths = [len(row) for row in rows[header.end :] if row]
    even = widths.count(len(header.names)) / max(len(widths), 1)
    asked = set(map(fold, options.text_fields)) or TEXT_NAMES | ID_NAMES
    known = not asked.isdisjoint(map(fold, header.names))
    padded = (
        end > 0 and lines[end - 1].count(delimiter) == lines[end - 1].count(f"{delimiter} ") > 0
    )
    return Dialect(header, end, delimiter, padded, even, known)
