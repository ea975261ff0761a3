"""Reading the plain tables: tab-separated, a header row, no quoting, plain or gzipped."""

import codecs
import io
from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from topicwalk.errors import PackError
from topicwalk.strings import Strings

COLUMNS = {
    "categories": ("child", "parent"),
    "articles": ("article", "category"),
    "anchors": ("phrase", "article", "links"),
    "phrases": ("phrase", "pages"),
    "redirects": ("title", "article"),
    "hidden": ("category",),
    "links": ("source", "target"),
    "words": ("phrase", "category", "weight"),
    "texts": ("article", "text"),
    "pages": ("article", "id", "disambiguation"),
    "wikidata": ("article", "item"),
    "kinds": ("article", "kind"),
    "langlinks": ("category", "language", "title"),
    "aliases": ("alias", "category"),
    "concepts": ("category", "id", "description"),
}
_MAY_BE_EMPTY = {
    "words": {"category"},
    "texts": {"text"},
    "pages": {"id", "disambiguation"},
    "articles": {"category"},
    "categories": {"parent"},
    "langlinks": {"title"},
    "concepts": {"id", "description"},
}
ITEM = r"^[Qq][1-9][0-9]{0,8}$"
_BLOCK = 16 << 20
_TRUTH = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False, "": False}


class Batch:
    """Some rows of one table, with the cells trimmed."""

    def __init__(self, path: Path, table: pa.Table) -> None:
        self._path = path
        self.table = table

    def __len__(self) -> int:
        return self.table.num_rows

    def strings(self, column: str) -> Strings:
        return Strings.from_arrow(self.table[column])

    def numbers(self, column: str) -> np.ndarray:
        """An empty cell is 0."""
        cells = self.table[column]
        try:
            values = pc.if_else(pc.equal(cells, ""), "0", cells).cast(pa.float64()).to_numpy()
        except pa.ArrowInvalid as error:
            raise PackError(f"{self._path}: column {column!r} needs numbers: {error}") from error
        wrong = values[~np.isfinite(values) | (values < 0)]
        if len(wrong):
            raise PackError(f"{self._path}: column {column!r} needs 0 or more, not {wrong[0]}")
        return values

    def truths(self, column: str) -> np.ndarray:
        return self.choices(column, _TRUTH, "1 or 0")

    def choices(self, column: str, values: Mapping[str, object], wanted: str = "") -> np.ndarray:
        """The value that each cell names, in any letter case."""
        cells = pc.utf8_lower(self.table[column])
        places = pc.index_in(cells, pa.array(list(values)))
        if places.null_count:
            wrong, wanted = cells.filter(places.is_null())[0], wanted or " or ".join(values)
            raise PackError(f"{self._path}: column {column!r} needs {wanted}, not '{wrong}'")
        return np.array(list(values.values()))[places.to_numpy()]

    def items(self, column: str) -> np.ndarray:
        """The numbers of Wikidata's items."""
        cells = self.table[column]
        if len(wrong := cells.filter(pc.invert(pc.match_substring_regex(cells, ITEM)))):
            raise PackError(
                f"{self._path}: column {column!r} needs ids such as Q42, not '{wrong[0]}'"
            )
        return pc.utf8_slice_codeunits(cells, 1).cast(pa.int32()).to_numpy()


class Tables:
    def __init__(self, folder: Path) -> None:
        if not folder.is_dir():
            raise PackError(f"{folder} is not a folder of tables")
        self._paths: dict[str, Path] = {}
        for path in sorted(folder.iterdir()):
            name, _, ending = path.name.lower().partition(".")
            if name in COLUMNS and ending in ("tsv", "tsv.gz"):
                if name in self._paths:
                    raise PackError(f"{self._paths[name]} and {path} are the same table: keep one")
                self._paths[name] = path
        if "categories" not in self._paths:
            raise PackError(f"{folder} has no categories.tsv (columns: child, parent)")

    def __contains__(self, name: str) -> bool:
        return name in self._paths

    def read(self, name: str) -> Iterator[Batch]:
        """Stream a table. One that is absent has no rows."""
        if name not in self._paths:
            return
        path = self._paths[name]
        try:
            with io.BufferedReader(pa.input_stream(path), _BLOCK) as stream:
                yield from (_clean(path, name, part) for part in _parse(path, name, stream))
        except (pa.ArrowInvalid, UnicodeDecodeError) as error:
            raise PackError(f"{path} must be UTF-8, with a tab between cells: {error}") from error
        except OSError as error:
            raise PackError(f"{path} is cut off or damaged: {error}") from error


def _parse(path: Path, name: str, stream: io.BufferedReader) -> Iterator[pa.RecordBatch]:
    lines = (line.removeprefix(codecs.BOM_UTF8).decode() for line in stream)
    first = next((line for line in lines if line.strip()), "")
    if "\r" in first.strip():
        raise PackError(f"{path} ends its lines with CR alone: save it with LF or CRLF")
    header = [cell.strip().lower() for cell in first.split("\t")]
    if any(header.count(column) != 1 for column in COLUMNS[name]):
        raise PackError(
            f"{path} must start with a header row of {', '.join(COLUMNS[name])}, once each and "
            f"separated by tabs, but starts with {first.strip()[:80]!r}"
        )
    if not stream.peek(1):
        return
    yield from csv.open_csv(
        stream,
        csv.ReadOptions(column_names=header, block_size=_BLOCK, use_threads=False),
        csv.ParseOptions(
            delimiter="\t",
            quote_char=False,
            invalid_row_handler=lambda row: "error" if row.text.strip() else "skip",
        ),
        csv.ConvertOptions(
            include_columns=COLUMNS[name], column_types=dict.fromkeys(header, pa.large_string())
        ),
    )


def _tidy(cells: pa.Array, column: str) -> pa.Array:
    """Trimmed, and with composed accents, so that a title is spelled alike in every table."""
    cells = pc.utf8_trim_whitespace(cells)
    if column == "text":
        return cells
    accented = pc.invert(pc.string_is_ascii(cells))
    if not accented.true_count:
        return cells
    return pc.replace_with_mask(cells, accented, pc.utf8_normalize(cells.filter(accented), "NFC"))


def _clean(path: Path, name: str, part: pa.RecordBatch) -> Batch:
    table = pa.table({column: _tidy(part[column], column) for column in COLUMNS[name]})
    filled = {column: pc.binary_length(table[column]).to_numpy() > 0 for column in COLUMNS[name]}
    wanted = np.logical_or.reduce(list(filled.values()))
    for column in sorted(filled.keys() - _MAY_BE_EMPTY.get(name, set())):
        for row in np.flatnonzero(wanted & ~filled[column])[:1].tolist():
            raise PackError(f"{path}: the row {table.slice(row, 1).to_pylist()[0]} has no {column}")
    return Batch(path, table if wanted.all() else table.filter(wanted))
