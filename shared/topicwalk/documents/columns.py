"""Which columns hold the text and the id."""

from collections.abc import Callable, Iterable, Sequence

import msgspec

from topicwalk.documents.options import ReadOptions
from topicwalk.documents.records import Records
from topicwalk.errors import InputError

FILE_COLUMN = "file"
TEXT_NAMES = frozenset(
    {"text", "body", "content", "contents", "document", "doc", "article", "abstract", "summary"}
    | {"title", "headline", "description", "message", "comment", "review", "feedback", "post"}
    | {"tweet", "sentence", "paragraph", "passage", "question", "answer", "fulltext", "transcript"}
)
ID_NAMES = frozenset({"id", "uid", "uuid", "guid", "identifier", "pageid", "rowid", "recordid"})
_SAMPLE = 200
_LISTED = 40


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


def is_number(cell: str) -> bool:
    return cell.strip().lstrip("+-").replace(".", "").replace(",", "").isdigit()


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
        raise InputError(
            f"no column {name!r} for {option}; the columns are {listing(sample.columns)}"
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
    columns = listing(sample.columns)
    candidates = [
        name for name in sample.columns if fold(name) in TEXT_NAMES or _holds_prose(sample, name)
    ]
    if len(candidates) > 1:
        raise InputError(
            f"the text could be in {listing(candidates)}: choose with --text-field, and repeat it "
            f"to join several; the columns are {columns}"
        )
    if not candidates:
        raise InputError(f"no text column: name it with --text-field; the columns are {columns}")
    if fold(candidates[0]) not in TEXT_NAMES and _is_data(sample.columns):
        raise InputError(
            f"the first row looks like data, not like names of columns: {columns}; add a header, "
            "name the column with --text-field, or use --lines for a text on each line"
        )
    note(f"the text is taken from the column {candidates[0]!r}")
    return candidates[0]


def _is_data(names: Sequence[str]) -> bool:
    return any(is_number(name) or len(name.split()) > 2 for name in names)


def _holds_prose(sample: Records, column: str) -> bool:
    values = [row.get(column) for row in sample.rows[:_SAMPLE]]
    texts = [value[:200] for value in values if isinstance(value, str) and value]
    words = sum(word[0].isalpha() for text in texts for word in text.split())
    return bool(texts) and words > 3 * len(texts)


def _id_column(sample: Records, text: Sequence[str], note: Callable[[str], None]) -> str | None:
    if column := find_column(sample.columns, "id"):
        _check_unique(sample, column)
        return column
    names = ID_NAMES | {f"{name}id" for name in TEXT_NAMES}
    candidates = [name for name in sample.columns if fold(name) in names and name not in text]
    if len(candidates) > 1:
        raise InputError(
            f"the id could be in {listing(candidates)}: choose with --id-field; "
            f"the columns are {listing(sample.columns)}"
        )
    if not candidates and (others := [c for c in sample.columns if _ends_like_id(c)]):
        note(f"the ids are row numbers; --id-field takes them from one of {listing(others)}")
    return candidates[0] if candidates else None


def _ends_like_id(name: str) -> bool:
    return name.rstrip().endswith(("_id", " id", "Id", "ID"))
