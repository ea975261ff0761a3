"""Telling by their content what the files under `--from` are, and whether they are enough."""

import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from topicwalk.errors import InputError
from topicwalk.files.compression import inner_name, open_compressed
from topicwalk.pack.tables import COLUMNS
from topicwalk.sources import cirrus, mediawiki, rdf, sql
from topicwalk.sources.page_store import PageFile
from topicwalk.sources.report import Report
from topicwalk.sources.roots import language_of
from topicwalk.sources.site import Site
from topicwalk.sources.sql_tables import TABLES, TARGET_COLUMNS, SqlFile, missing_linktarget

_HEAD_BYTES = 1 << 16
_SPREADSHEETS = (".csv", ".xlsx", ".xls", ".ods")
# In a folder, such a file is not passed over in silence: it may be a part that failed to download.
_DUMP_NAME = re.compile(r"\.(sql|xml|ttl|nt|rdf)\b|\.json\.(gz|bz2)$")
_DATE = re.compile(r"[-_](20\d\d)(?:-?([01]\d)-?([0-3]\d))?(?!\d)")
_KNOWN = (
    "a MediaWiki SQL or XML dump, a CirrusSearch dump, RDF, IPTC's JSON, Annif's subjects, "
    "or a tab-separated table such as categories.tsv"
)


@dataclass
class Inputs:
    sql: dict[str, SqlFile] = field(default_factory=dict)
    pages: list[PageFile] = field(default_factory=list)
    triples: list[rdf.RdfFile] = field(default_factory=list)
    tables: dict[str, Path] = field(default_factory=dict)

    @property
    def dumps(self) -> list[Path]:
        """Every file but the plain tables."""
        return [file.path for file in self.sql.values()] + [
            *(file.path for file in self.pages),
            *(file.path for file in self.triples),
        ]

    @property
    def wikis(self) -> dict[str, Path]:
        """Each database that the files name, and one file that does."""
        named = {file.header.database: file.path for file in self.sql.values()}
        named |= {file.site.dbname: file.path for file in self.pages}
        return {name: path for name, path in named.items() if name}

    @property
    def language(self) -> str:
        """Nothing, if the files do not say."""
        names = [*self.wikis, *(path.name.partition("-")[0] for path in self.dumps)]
        said = [*(file.site.language for file in self.pages), *map(language_of, names)]
        return (
            next(filter(None, said), "").lower().replace("en-simple", "en").replace("simple", "en")
        )

    @property
    def dates(self) -> list[str]:
        found = (_DATE.search(path.name) for path in self.dumps)
        return sorted({"-".join(filter(None, date.groups())) for date in found if date})

    def describe(self) -> str:
        kinds = {
            "SQL": self.sql,
            "XML": any(file.is_xml for file in self.pages),
            "CirrusSearch": any(not file.is_xml for file in self.pages),
            "RDF": self.triples,
            "tables": self.tables,
        }
        described = ", ".join(kind for kind, given in kinds.items() if given)
        return " ".join([*self.wikis, described])


def recognise(paths: Iterable[Path], report: Report) -> Inputs:
    inputs = Inputs()
    for path, named in sorted(_files(paths), key=lambda file: _table_by_name(file[0]) is None):
        is_copy = not (named or _table_by_name(path) or _DUMP_NAME.search(path.name))
        if is_copy and _stem(path) in inputs.tables:
            report.note(f"Skipped {path}: {inputs.tables[_stem(path)].name} is used")
        elif not _add(inputs, path, report):
            if _stem(path) in COLUMNS and path.suffix.lower() in _SPREADSHEETS:
                raise InputError(f"Save {path} as {_stem(path)}.tsv, with a tab between cells.")
            if named or (_DUMP_NAME.search(path.name) and ".txt" not in path.name):
                problem = "is not" if path.stat().st_size else "is empty. It should be"
                raise InputError(f"{path} {problem} {_KNOWN}.")
            report.note(f"Skipped {path}: it is no dump or table")
    _check_one_wiki(inputs)
    _check_complete(inputs)
    return inputs


def _files(paths: Iterable[Path]) -> Iterator[tuple[Path, bool]]:
    """Each file once, and whether the user named it or only its folder."""
    seen = set()
    for given in paths:
        if not given.exists():
            raise InputError(f"{given} does not exist.")
        if not (given.is_dir() or given.is_file()):
            raise InputError(
                f"{given} is a pipe or device. A build reads its input twice: save it."
            )
        inside = (p for p in sorted(given.glob("*")) if p.is_file() and not p.name.startswith("."))
        for path in inside if given.is_dir() else [given]:
            if path.resolve() not in seen:
                seen.add(path.resolve())
                yield path, path == given


def _add(inputs: Inputs, path: Path, report: Report) -> bool:
    if table := _table_by_name(path):
        _add_table(inputs, table, path)
        return True
    with open_compressed(path) as stream:
        head = stream.read(_HEAD_BYTES)
    if mediawiki.looks_like(head):
        with open_compressed(path) as stream:
            inputs.pages.append(PageFile(path, mediawiki.XmlDump(stream, str(path)).site, True))
    elif cirrus.looks_like(head):
        with open_compressed(path) as stream:
            first = next(cirrus.read_pages(stream, str(path)), cirrus.CirrusPage(""))
        inputs.pages.append(PageFile(path, Site(first.language, first.wiki), False))
    elif triples := rdf.recognise(path, head):
        inputs.triples.append(triples)
    elif header := sql.read_header(head):
        if len(head) < _HEAD_BYTES:  # The whole file is at hand, so its faults can be told now.
            list(sql.read_batches(io.BytesIO(head), str(path), header, {}))
        _add_sql(inputs, SqlFile(path, header), report)
    elif table := _table_by_header(head):
        if inner_name(path.name) != path.name and path.suffix.lower() != ".gz":
            raise InputError(f"Unpack {path}: a table is plain, or compressed with gzip.")
        _add_table(inputs, table, path)
    else:
        return False
    return True


def _stem(path: Path) -> str:
    return path.name.lower().partition(".")[0]


def _table_by_name(path: Path) -> str | None:
    name = _stem(path)
    return (
        name if name in COLUMNS and path.name.lower()[len(name) :] in (".tsv", ".tsv.gz") else None
    )


def _table_by_header(head: bytes) -> str | None:
    first = head.decode("utf-8-sig", "replace").lstrip().partition("\n")[0]
    cells = {cell.strip().lower() for cell in first.split("\t")}
    return next((name for name, columns in COLUMNS.items() if cells == set(columns)), None)


def _add_table(inputs: Inputs, name: str, path: Path) -> None:
    if name in inputs.tables:
        raise InputError(f"{inputs.tables[name]} and {path} are both the table {name}. Keep one.")
    inputs.tables[name] = path


def _add_sql(inputs: Inputs, file: SqlFile, report: Report) -> None:
    name = file.header.table
    if name not in TABLES:
        report.note(f"Skipped {file.path}: packs have no use for the table `{name}`")
    elif name in inputs.sql:
        raise InputError(
            f"{inputs.sql[name].path} and {file.path} both hold the table `{name}`. "
            "Give the files of one dump of one wiki."
        )
    else:
        inputs.sql[name] = file


def _check_one_wiki(inputs: Inputs) -> None:
    if len(inputs.wikis) > 1:
        listed = ", ".join(f"{path.name} is from {wiki}" for wiki, path in inputs.wikis.items())
        raise InputError(f"The files are from different wikis: {listed}. A pack holds one wiki.")


def _check_complete(inputs: Inputs) -> None:
    """Say all that is missing at once, before any long step."""
    if not (inputs.dumps or inputs.tables):
        raise InputError(f"Found nothing to build from. Give {_KNOWN}.")
    problems = []
    if not (
        "categorylinks" in inputs.sql
        or "categories" in inputs.tables
        or inputs.pages
        or inputs.triples
    ):
        problems.append(
            "There is no category graph: add the SQL table `categorylinks`, or an XML dump."
            if inputs.dumps
            else "There is no category graph: add categories.tsv (columns: child, parent)."
        )
    if inputs.sql and "page" not in inputs.sql and not inputs.pages:
        problems.append("SQL tables name pages only by id, so they need the `page` table.")
    for name, (title, _) in TARGET_COLUMNS.items():
        file = inputs.sql.get(name)
        if file and not file.has(title) and "linktarget" not in inputs.sql:
            problems.append(missing_linktarget(file))
    if problems:
        raise InputError("\n".join(problems))
