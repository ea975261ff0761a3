"""RDF files: DBpedia's triples about a Wikipedia, or any SKOS vocabulary."""

import codecs
import re
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from math import inf
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from topicwalk.errors import InputError
from topicwalk.files.encoding import decode, text_stream
from topicwalk.files.streams import Pulled, Stream, buffered, damaged, head_of
from topicwalk.sources import thesaurus, vocabularies
from topicwalk.sources.files import ROWS_AT_ONCE, Advance, open_input, write_table, writing_table
from topicwalk.sources.roots import writing_graph
from topicwalk.sources.site import without_prefix
from topicwalk.sources.skos import SKOS, Vocabulary
from topicwalk.sources.vocabularies import Triple

_COMMENTS = rb"(?:\xef\xbb\xbf)?(?:\s|#[^\n]*\n)*+"
_SYNTAXES = {
    **vocabularies.STARTS,
    "rdf": re.compile(rb"(?:\xef\xbb\xbf)?\s*<[?!\w].*?<(?:\w+:)?RDF\s|<rdf:RDF\s", re.S),
    "jsonld": re.compile(rb'(?:\xef\xbb\xbf)?\s*[{\[].*"@(?:context|graph|id)"', re.S),
    "nq": re.compile(_COMMENTS + rb'(?:<[^<>\s]*> +){2}(?:<[^<>\s]*>|".*"\S*) +<[^<>\s]*> *\.'),
    # TriG includes Turtle, which includes N-Triples.
    "trig": re.compile(
        _COMMENTS + rb"(?:@?(?i:prefix\s+[^\s:]*:|base)\s*<|(?:<[^<>\s]*>|_:\S+)\s+(?:<\w+:|a\s))"
    ),
}
_RESOURCE = re.compile(r"https?://(?:([a-z-]+)\.)?dbpedia\.org/resource/")
# In any language, a namespace is followed by a colon and no space; "Alien: Covenant" has one.
# An article such as "Re:Zero" shows what it is by having categories.
_PREFIXED = re.compile(r"[^\W\d]{2,}:\S")
_DECLARATION = re.compile(rb"\s*<\?xml[^>]*encoding=[\"']([\w.-]+)[^>]*>")
_BASE = "file:///vocabulary/"
_ONTOLOGY = "http://dbpedia.org/ontology/"
_DBPEDIA_TABLES = {
    f"{SKOS}broader": "categories",
    "http://purl.org/dc/terms/subject": "articles",
    f"{SKOS}subject": "articles",
    f"{_ONTOLOGY}wikiPageRedirects": "redirects",
    f"{_ONTOLOGY}wikiPageWikiLink": "links",
    f"{_ONTOLOGY}wikiPageDisambiguates": "pages",
}
LANGUAGE_FILE = "language.txt"


@dataclass(frozen=True)
class RdfFile:
    path: Path
    syntax: str
    has_footer: bool
    """DBpedia's files say when they started, and when they were completed."""


def recognise(path: Path, head: bytes) -> RdfFile | None:
    if head.startswith(b"PK\x03\x04") and path.suffix.lower() == ".zip":
        return RdfFile(path, "zip", False) if any(_members(path)) else None
    syntax = next((name for name, start in _SYNTAXES.items() if start.match(head)), None)
    return RdfFile(path, syntax, head.startswith(b"# started ")) if syntax else None


def _members(path: Path) -> Iterator[tuple[RdfFile, Stream]]:
    """The RDF files in an archive."""
    with damaged("archive", str(path)), zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            with archive.open(name) as member:
                stream = buffered(Pulled(member.read))
                if not name.lower().endswith(".zip") and (
                    file := recognise(path / name, head_of(stream))
                ):
                    yield file, stream


def read_rdf(files: list[RdfFile], language: str, folder: Path, advance: Advance) -> None:
    """Triples about DBpedia's resources describe a wiki. Without those, it is a vocabulary."""
    vocabulary = Vocabulary()

    def open_table(name: str) -> Callable[..., None]:
        table = writing_graph(folder, []) if name == "categories" else writing_table(folder, name)
        return stack.enter_context(table)

    with ExitStack() as stack:
        wiki = _Wiki(open_table)
        for file in files:
            for subject, predicate, value in triples(file, advance):
                if resource := _RESOURCE.match(subject):
                    wiki.add(resource, predicate, value.value)
                else:
                    vocabulary.add(subject, predicate, value)
        wiki.finish()
    names = ", ".join(file.path.name for file in files)
    if "categories" in wiki.writers:
        write_table(folder, "pages", *wiki.disambiguation_columns())
    elif wiki.writers:
        raise InputError(
            f"{names}: DBpedia's triples hold no category graph (skos:broader). "
            "Add its file of SKOS categories."
        )
    else:
        concepts, wiki.language = vocabulary.concepts(language, names)
        thesaurus.write_tables(concepts, wiki.language, folder)
    (folder / LANGUAGE_FILE).write_text(wiki.language, encoding="utf-8")


class _Wiki:
    def __init__(self, open_table: Callable[[str], Callable[..., None]]) -> None:
        self._open_table = open_table
        self._pending: dict[str, list[tuple[str, str]]] = defaultdict(list)
        self._disambiguations: set[str] = set()
        self._prefixed_articles: set[str] = set()
        self._prefixed_redirects: list[tuple[str, str]] = []
        self.writers: dict[str, Callable[..., None]] = {}
        self.language = ""

    def add(self, subject: re.Match[str], predicate: str, value: str) -> None:
        table = _DBPEDIA_TABLES.get(predicate)
        if table is None or (resource := _RESOURCE.match(value)) is None:
            return
        self.language = subject[1] or "en"
        source, target = _title(subject), _title(resource)
        if table == "pages":
            self._disambiguations.add(source)
        elif table == "categories":
            self._keep(table, without_prefix(source), without_prefix(target))
        elif table == "articles":
            if _PREFIXED.match(source):
                self._prefixed_articles.add(source)
            self._keep(table, source, without_prefix(target))
        elif not (_PREFIXED.match(source) or _PREFIXED.match(target)):
            self._keep(table, source, target)
        elif table == "redirects":
            self._prefixed_redirects.append((source, target))

    def finish(self) -> None:
        for source, target in self._prefixed_redirects:
            if target in self._prefixed_articles or not _PREFIXED.match(target):
                self._keep("redirects", source, target)
        self._flush()

    def _keep(self, table: str, source: str, target: str) -> None:
        if source and target:
            self._pending[table].append((source, target))
            if len(self._pending[table]) >= ROWS_AT_ONCE:
                self._flush()

    def _flush(self) -> None:
        for table, rows in self._pending.items():
            if table not in self.writers:
                self.writers[table] = self._open_table(table)
            self.writers[table](*map(list, zip(*rows, strict=True)))
        self._pending.clear()

    def disambiguation_columns(self) -> tuple[list[str], list[int], list[int]]:
        titles = sorted(self._disambiguations)
        return titles, [0] * len(titles), [1] * len(titles)


def _title(resource: re.Match[str]) -> str:
    return unquote(resource.string[resource.end() :]).replace("_", " ").strip()


def triples(file: RdfFile, advance: Advance, most_bytes: float = inf) -> Iterator[Triple]:
    """Subjects and predicates are text, and objects have a `value`."""
    if file.syntax != "zip":
        with open_input(file.path, advance) as stream:
            yield from _parsed(file, stream, most_bytes)
        return
    for member, stream in _members(file.path):
        with damaged("archive", str(file.path)):
            yield from _parsed(member, stream, most_bytes)
    advance(file.path.stat().st_size)


def _in_utf8(stream: Stream, name: Path) -> Stream:
    """The parser reads nothing else, whatever an XML file declares."""
    if stream.peek(3).startswith(codecs.BOM_UTF8):
        stream.read(3)
    if not (declared := _DECLARATION.match(head_of(stream))):
        return stream
    stream.read(declared.end())
    try:
        return text_stream(stream, declared[1].decode())
    except LookupError:
        raise InputError(f"{name} declares an unknown encoding, {declared[1].decode()}") from None


def _parsed(file: RdfFile, stream: Stream, most_bytes: float) -> Iterator[Triple]:
    import pyoxigraph

    watched: Any = _Ending(_in_utf8(stream, file.path), file.path, most_bytes)
    if reader := vocabularies.READERS.get(file.syntax):
        yield from reader(
            decode(b"".join(iter(partial(watched.read, 1 << 20), b""))), str(file.path)
        )
        return
    syntax: Any = pyoxigraph.RdfFormat.from_extension(file.syntax)
    try:
        for subject, predicate, value, _ in pyoxigraph.parse(
            watched, syntax, base_iri=_BASE, lenient=True
        ):
            yield subject.value, predicate.value, value
    except SyntaxError as error:
        problem = "is cut off or" if watched.reached else "is"
        raise InputError(f"{file.path} {problem} not valid {syntax.name}: {error.msg}") from error
    if file.syntax == "rdf" and not re.search(rb"RDF\s*>", watched.last):
        raise InputError(f"{file.path} is cut off: it ends before </rdf:RDF>. Download it again.")
    if file.has_footer and b"# completed" not in watched.last:
        raise InputError(
            f"{file.path} is cut off: it has DBpedia's '# started' line, but no '# completed' "
            "line. Download it again."
        )


class _Ending:
    """Remembers how a stream ended, and refuses one that is too long."""

    def __init__(self, stream: Any, path: Path, most_bytes: float) -> None:
        self._stream, self._path, self._most, self._size = stream, path, most_bytes, 0
        self.last, self.reached = b"", False

    def read(self, size: int = -1) -> bytes:
        block = self._stream.read(size)
        self._size += len(block)
        if self._size > self._most:
            raise InputError(f"{self._path} is larger than {self._most // 2**20:,} MiB, unpacked")
        self.last, self.reached = (self.last + block)[-2000:], not block
        return block
