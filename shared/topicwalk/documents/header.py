"""The header of a table is its first row, unless that is beyond doubt a title or the like."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from topicwalk.documents.columns import ID_NAMES, TEXT_NAMES, fold, is_value, listing
from topicwalk.documents.options import ReadOptions
from topicwalk.documents.records import Position, Records
from topicwalk.errors import InputError
from topicwalk.files import limits

SAMPLE_ROWS = 100
_HEADER_ROWS = 30
_KNOWN = TEXT_NAMES | ID_NAMES

Rows = list[list[str]]


class Header(NamedTuple):
    """`end` is the index of the first row below it. `doubt` names a second reading, if any."""

    end: int
    names: list[str]
    doubt: str = ""

    @property
    def columns(self) -> list[str]:
        return [name for name in self.names if name]

    def records(self, unit: str, start: Position | None) -> Records:
        """With no rows yet."""
        return Records(self.columns, unit=unit, start=start, header=self.names if self.end else ())

    def add(self, records: Records, number: int, cells: Sequence[str]) -> None:
        """A row of empty cells is a blank line, but in a single column it is an empty text."""
        width = len(self.names)
        if not (any(map(str.strip, cells)) or len(cells) == width == 1):
            return
        if len(cells) == 1 and cells[0].strip() == "```":  # Copied from a chat with its fence.
            return
        row = dict(zip(self.names, cells, strict=False))
        row.pop("", None)
        if len(cells) > width and "".join(cells[width:]).strip():
            problem = f"{len(cells)} cells under a header of {width}; put the text in quotes"
            records.add_error(number, problem, {self.names[0]: cells[0]})
        else:
            records.add(number, row)


def find_header(rows: Rows, options: ReadOptions) -> Header | None:
    """None if all is empty."""
    width = max(map(len, rows), default=0)
    if width > limits.MAX_COLUMNS:
        raise InputError(limits.TOO_WIDE)
    filled = {at: n for at, row in enumerate(rows) if (n := sum(map(bool, map(str.strip, row))))}
    if not filled:
        return None
    if options.no_header:
        return Header(0, [str(number) for number in range(1, width + 1)])
    asked = {fold(name) for name in options.text_fields}
    named = [at for at in list(filled)[:_HEADER_ROWS] if asked & set(map(fold, rows[at]))]
    if named:  # A title may be the name of a column too.
        row, rival = next((at for at in named if _is_under_title(rows, named[0], at)), named[0]), 0
    else:
        row, rival = _readings(rows, filled)
    doubt = (
        f"the header could be row {row + 1} ({listing(rows[row])}) or row {rival + 1} "
        f"({listing(rows[rival])}): name the text's column with --text-field"
    )
    return Header(row + 1, _names(rows[row]), doubt if rival else "")


def _is_under_title(rows: Rows, title: int, at: int) -> bool:
    counts = [sum(map(bool, rows[index])) for index in (title, at)]
    return counts[0] == 1 < counts[1] and _has_only_names(rows[at])


def _readings(rows: Rows, filled: dict[int, int]) -> tuple[int, int]:
    """The header's row, and a later one that could as well be the header, or 0."""
    first, *later = list(filled)[:_HEADER_ROWS]
    usual = max(Counter(filled.values()).items(), key=lambda item: item[::-1])[0]
    full = next(at for at, count in filled.items() if count >= usual)
    known = {at: _known_kinds(rows[at], rows[:at] + rows[at + 1 :]) for at in later}
    known[first] = _known_kinds(rows[first], [])
    prose = next((at for at in later if any(map(_is_sentence, rows[at]))), None)

    # One column has no width to tell a title by, so it takes a blank line or a comment sign.
    below = next((at for at in later if not rows[at][0].startswith("#")), first)
    is_marked = below - 1 not in filled or rows[first][0].startswith("#")
    if usual == filled[first] == 1 and is_marked and known[below] > known[first]:
        return below, 0

    def could_be_header(at: int) -> bool:
        apart, plain = at - 1 not in filled, _has_only_names(rows[at])
        if at > full:
            heads_texts = at + 1 == prose and not known[first]
            return plain and (known[at] > 1 or (apart and (known[at] > 0 or heads_texts)))
        if at < full:  # Its first column may have no name, as pandas writes an index.
            return at + 1 == full and not rows[at][0] and (apart or filled[at] > filled[first])
        return plain or apart or (known[at] > 0 and filled[first] == 1)

    rival = max(filter(could_be_header, later), key=known.__getitem__, default=None)
    if rival is None:
        return first, 0
    narrow, apart = first < full, rival - 1 not in filled
    start = next(column for column, cell in enumerate(rows[rival]) if cell.strip())
    has_index = start < len(rows[first]) and not rows[first][start].strip()
    if has_index and (known[first] or not apart):
        return first, 0
    if known[rival] > known[first] and (narrow or known[rival] - known[first] > 1):
        return rival, 0
    if known[first] and not (known[rival] or apart):
        return first, 0
    is_sparse = 2 * filled[first] <= filled[rival] and not known[first]
    is_title = narrow and rival <= full and (apart or is_sparse)
    if is_title and (known[rival] or _has_only_names(rows[rival])):
        return rival, 0
    return first, rival


def _is_sentence(cell: str) -> bool:
    return len(cell[:200].split()) > 3 and not cell.rstrip().endswith(("?", ":", ")"))


def _has_only_names(row: Sequence[str]) -> bool:
    return not any(is_value(cell) or _is_sentence(cell) for cell in row)


def _known_kinds(row: Sequence[str], others: Rows) -> int:
    """Of the text and the id, how many it names. What repeats in its column is no name."""
    names = {
        name
        for at, cell in enumerate(row)
        if (name := fold(cell[:200])) in _KNOWN
        and not any(other[at : at + 1] == [cell] and other != row for other in others)
    }
    return bool(names & TEXT_NAMES) + bool(names & ID_NAMES)


def _names(cells: Sequence[str]) -> list[str]:
    seen: Counter[str] = Counter()
    names = []
    for cell in cells:
        name = cell.strip().strip("\ufeff")
        seen[name] += 1
        names.append(f"{name} ({seen[name]})" if name and seen[name] > 1 else name)
    return names
