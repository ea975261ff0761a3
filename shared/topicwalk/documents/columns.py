"""Which columns hold the text and the id."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import msgspec

from topicwalk.documents.options import ReadOptions
from topicwalk.documents.records import Records
from topicwalk.errors import ChoiceError, InputError

FILE_COLUMN = "file"
TEXT_NAMES = frozenset(
    {"text", "body", "content", "contents", "document", "doc", "article", "abstract", "summary"}
    | {"title", "headline", "description", "message", "comment", "review", "feedback", "post"}
    | {"tweet", "sentence", "paragraph", "passage", "question", "answer", "fulltext", "transcript"}
)
ID_NAMES = frozenset({"id", "uid", "uuid", "guid", "identifier", "pageid", "rowid", "recordid"})
_SAMPLE = 200
_LISTED = 40
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u9fff]")  # Thai, Japanese and Chinese.
_VALUE = re.compile(r"[\W\d]*\d[\W\dTZ]*(?:[AP]M)?|\S+@\S+|\S+://\S+")
# A list as pandas writes it into a cell, or addresses as Annif does.
_ITEM = re.compile(r"""'([^']+)'|"([^"]+)"|<(\w+:[^<> ]+)>""")
_LIST = re.compile(rf"\[(?:(?:{_ITEM.pattern}),? ?)*\]|(?:<\w+:[^<> ]+> ?)+")


class Fields(msgspec.Struct, frozen=True):
    """Columns, spelled as in the file. `keep` has one for each name that was asked for."""

    text: tuple[str, ...]
    id: str | None
    keep: tuple[str, ...]

    def names(self) -> list[str]:
        return list(dict.fromkeys([*self.text, *([self.id] if self.id else []), *self.keep]))


def fold(name: str) -> str:
    """A name without its case, padding and separators."""
    return "".join(filter(str.isalnum, name.casefold())) or name.strip()


def find_column(columns: Iterable[str], *names: str) -> str | None:
    """The column for the first of `names` that has one. The closest spelling wins."""
    columns = list(columns)
    spellings: list[Callable[[str], str]] = [str, lambda name: name.strip().casefold(), fold]
    for name in names:
        for spell in spellings:
            for column in columns:
                if spell(column) == spell(name):
                    return column
    return None


def listing(columns: Sequence[str]) -> str:
    shown = ", ".join(repr(column[:60]) for column in columns[:_LISTED])
    return shown + (f" and {len(columns) - _LISTED} more" if len(columns) > _LISTED else "")


def listed_items(cell: str) -> list[str] | None:
    """None if the cell is not written as a list."""
    items = (match[match.lastindex or 0] for match in _ITEM.finditer(cell))
    return list(items) if _LIST.fullmatch(cell) else None


def is_number(cell: str) -> bool:
    return cell.strip().lstrip("+-").replace(".", "").replace(",", "").isdigit()


def is_value(cell: str) -> bool:
    """A number, date or address, which is seldom the name of a column."""
    return _VALUE.fullmatch(cell[:100].strip()) is not None


def is_prose(values: Iterable[Any]) -> bool:
    texts = [value[:200] for value in values if isinstance(value, str) and value]
    words = sum(word[0].isalpha() for text in texts for word in text.split())
    words += sum(len(_UNSPACED.findall(text)) for text in texts if not text.isascii()) // 2
    return words > 3 * len(texts)


def choose_fields(sample: Records, options: ReadOptions, note: Callable[[str], None]) -> Fields:
    """Follow the options, and find what they leave open. Doubt is an error, never a guess."""
    if sample.text_fields and sample.columns == ["id", "text"]:  # Not a table.
        keep = tuple(find_column(sample.columns, name) or name for name in options.keep)
        return Fields(sample.text_fields, "id", keep)
    named = tuple(_named(sample, name, "--text-field") for name in options.text_fields)
    text = named or sample.text_fields or (_text_column(sample, note),)
    if options.id_field is None:
        id_column = _id_column(sample, text, note)
    else:
        id_column = _named(sample, options.id_field, "--id-field")
    return Fields(text, id_column, tuple(_named(sample, name, "--keep") for name in options.keep))


def _named(sample: Records, name: str, option: str) -> str:
    column = find_column(sample.columns, name)
    if column is None:
        outer = find_column(sample.columns, name.partition(".")[0])
        nested = any(isinstance(row.get(outer or ""), dict) for row in sample.rows)
        if nested or (option == "--keep" and name == FILE_COLUMN):
            return name
        hint = "; --no-header numbers them" * bool(name.isdigit() and sample.header)
        raise ChoiceError(
            f"no column {name!r} for {option}; the columns are {listing(sample.columns)}{hint}",
            option[2:].replace("-", "_"),
            sample.columns,
        )
    _check_unique(sample, column)
    return column


def _check_unique(sample: Records, column: str) -> None:
    if f"{column} (2)" in sample.columns:
        raise InputError(f"two columns are called {column!r}; rename one of them")


def _text_column(sample: Records, note: Callable[[str], None]) -> str:
    if column := find_column(sample.columns, "text"):
        _check_unique(sample, column)
        return column
    columns, choice = listing(sample.columns), ("text_field", sample.columns)
    candidates = text_candidates(sample)
    if len(candidates) > 1:
        raise ChoiceError(
            f"the text could be in {listing(candidates)}: choose with --text-field, and repeat it "
            f"to join several; the columns are {columns}",
            *choice,
        )
    if not candidates and sample.columns == ["1"]:  # All that a table without a header has.
        return "1"
    if not candidates:
        raise ChoiceError(
            f"no text column: name it with --text-field; the columns are {columns}", *choice
        )
    if sample.header and _header_is_data(sample, candidates[0]):
        raise ChoiceError(
            f"the first row could be a header or data: {columns}; if it is the header, name the "
            "text's column with --text-field, and if not, add --no-header",
            *choice,
        )
    note(f"the text is taken from the column {candidates[0]!r}")
    return candidates[0]


def _header_is_data(sample: Records, text: str) -> bool:
    """A name above numbers, dates or addresses proves a header, even if it asks long questions."""
    if fold(text) in TEXT_NAMES:
        return False
    cells = {name: list(filter(None, _sample(sample, name))) for name in sample.columns}
    if any(is_value(name) or name in cells[name] for name in cells):
        return True
    proven = any(column and all(map(is_value, column)) for column in cells.values())
    return len(text.split()) > 2 and not proven


def _sample(sample: Records, column: str) -> list[Any]:
    return [row.get(column) for row in sample.rows[:_SAMPLE]]


def text_candidates(sample: Records) -> list[str]:
    return [n for n in sample.columns if fold(n) in TEXT_NAMES or is_prose(_sample(sample, n))]


def _id_column(sample: Records, text: Sequence[str], note: Callable[[str], None]) -> str | None:
    if column := find_column(sample.columns, "id"):
        _check_unique(sample, column)
        return column
    names = ID_NAMES | {f"{name}id" for name in TEXT_NAMES}
    candidates = [name for name in sample.columns if fold(name) in names and name not in text]
    if len(candidates) > 1:
        raise ChoiceError(
            f"the id could be in {listing(candidates)}: choose with --id-field; "
            f"the columns are {listing(sample.columns)}",
            "id_field",
            sample.columns,
        )
    if not candidates and (others := [c for c in sample.columns if _ends_like_id(c)]):
        note(f"the ids are row numbers; --id-field takes them from one of {listing(others)}")
    return candidates[0] if candidates else None


def _ends_like_id(name: str) -> bool:
    return name.rstrip().endswith(("_id", " id", "Id", "ID"))
