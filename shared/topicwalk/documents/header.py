"""Finding the header of a table that people made, and matching rows to it."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from topicwalk.documents.columns import ID_NAMES, TEXT_NAMES, fold, is_number
from topicwalk.documents.options import ReadOptions
from topicwalk.documents.records import Records

SAMPLE_ROWS = 100
_HEADER_ROWS = 30
ASKED, _FAMILIAR = 4, 1


class Header(NamedTuple):
    """`row` is its index in the sample, and `score` how sure its names make us."""

    row: int
    names: list[str]
    score: int

    @property
    def columns(self) -> list[str]:
        return [name for name in self.names if name]

    def add(self, records: Records, number: int, cells: Sequence[str]) -> None:
        """Add a row of cells, unless it is empty."""
        if not any(cell and not cell.isspace() for cell in cells):
            return
        if len(cells) == 1 and cells[0].strip() == "```":  # Copied from a chat with its fence.
            return
        width = len(self.names)
        row = dict(zip(self.names, cells, strict=False))
        row.pop("", None)
        if len(cells) > width and "".join(cells[width:]).strip():
            problem = f"{len(cells)} cells under a header of {width}; put the text in quotes"
            records.add_error(number, problem, {self.names[0]: cells[0]})
        else:
            records.add(number, row)


def find_header(rows: Sequence[Sequence[str]], options: ReadOptions) -> Header | None:
    """The first full row, unless one nearby has names that we know better. None if all is empty.

    That passes over titles, details of an export, and names of groups of columns.
    """
    filled = {index: count for index, row in enumerate(rows) if (count := _filled(row))}
    if not filled:
        return None
    usual = max(Counter(filled.values()).items(), key=lambda item: item[::-1])[0]
    first_full = next(index for index, count in filled.items() if count >= usual)
    if any(map(is_number, rows[first_full])):  # Data already: the header has an unnamed column.
        first_full = max((index for index in filled if index < first_full), default=first_full)
    scores = {
        index: _score(rows, index, options, sure=index <= first_full)
        for index in [first_full, *list(filled)[:_HEADER_ROWS]]
        if index == first_full or _could_be_header(rows, index, first_full, filled)
    }
    best = max(scores, key=lambda index: scores[index])
    return Header(best, _names(rows[best]), scores[best])


def _filled(row: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _could_be_header(
    rows: Sequence[Sequence[str]], index: int, first_full: int, filled: dict[int, int]
) -> bool:
    if index < first_full:  # A lone word above the table is its title.
        return filled[index] > 1 or (index + 1 == first_full and len(rows[index]) > 1)
    set_apart = index - 1 not in filled or filled[index] > filled[first_full]
    names = {fold(cell) for cell in rows[index]}
    plain = not names.isdisjoint(ID_NAMES) and not names.isdisjoint(TEXT_NAMES)
    return (set_apart or plain) and not any(map(is_number, rows[index]))


def _score(rows: Sequence[Sequence[str]], index: int, options: ReadOptions, sure: bool) -> int:
    asked = {fold(name) for name in (*(options.text_fields or ["text"]), options.id_field or "id")}
    score = 0
    for column, cell in enumerate(rows[index]):
        name = fold(cell[:200])
        if name in asked or name in TEXT_NAMES or name in ID_NAMES:
            repeats = any(row[column : column + 1] == [cell] for row in rows[index + 1 :])
            if sure or not repeats:  # What repeats below is a value, such as a type "text".
                score += ASKED if name in asked else _FAMILIAR
    return score


def _names(cells: Sequence[str]) -> list[str]:
    seen: Counter[str] = Counter()
    names = []
    for cell in cells:
        name = cell.strip().strip("\ufeff")
        seen[name] += 1
        names.append(f"{name} ({seen[name]})" if name and seen[name] > 1 else name)
    return names
