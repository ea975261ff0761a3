"""Building a pack from files, or from the newest dump of a wiki."""

import re
import shutil
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

import pyarrow as pa

from topicwalk.errors import OptionsError
from topicwalk.pack.build import build_pack
from topicwalk.pack.pack import Pack
from topicwalk.pack.tables import COLUMNS
from topicwalk.sources.catalogue import Dump
from topicwalk.sources.conversion import Conversion
from topicwalk.sources.inputs import Inputs, recognise
from topicwalk.sources.mirror import Mirror
from topicwalk.sources.report import Report
from topicwalk.sources.roots import find_root
from topicwalk.sources.workspace import Workspace, open_workspace

MIN_REACH = 0.1


@dataclass(frozen=True)
class BuildOptions:
    root: str | None = None
    language: str | None = None
    text: bool = True
    """Whether to take anchors, phrases, words and links from the pages' text."""
    inherit: bool = True
    min_reach: float | None = None
    """By default `MIN_REACH`, or none for plain tables, which are as their maker wants them."""
    keep: bool = False
    """Whether downloads and tables stay after a good build. After a failed one they always do."""

    def __post_init__(self) -> None:
        if self.min_reach is not None and not 0 <= self.min_reach <= 1:
            raise OptionsError(f"min_reach is a share from 0 to 1, not {self.min_reach}.")
        if self.language is not None and not re.fullmatch(
            r"(?i)[a-z]{2,3}([-_]\w+)*", self.language
        ):
            raise OptionsError(f"The language is a code such as en or de, not {self.language!r}.")


def build_from_files(
    name: str,
    paths: Iterable[Path | str],
    options: BuildOptions | None = None,
    report: Report | None = None,
) -> Pack:
    options, report = options or BuildOptions(), report or Report()
    with open_workspace(name, report) as workspace:
        inputs, own = recognise(map(Path, paths), report), workspace.folder.resolve()
        if any(p.resolve().is_relative_to(own) for p in (*inputs.dumps, *inputs.tables.values())):
            options = replace(options, keep=True)  # What an earlier build kept is input now.
        return _build(name, inputs, workspace, options)


def build_from_dump(
    name: str, mirror: Mirror, dump: Dump, options: BuildOptions, report: Report
) -> Pack:
    with open_workspace(name, report) as workspace:
        paths = mirror.download(dump.files, workspace.folder / "downloads", report)
        return _build(name, recognise(paths, report), workspace, options)


@dataclass
class _Prepared:
    tables: Path
    language: str
    root: str | None
    notes: list[str]


def _build(name: str, inputs: Inputs, workspace: Workspace, options: BuildOptions) -> Pack:
    prepared = _prepare(inputs, workspace, options)
    pa.default_memory_pool().release_unused()
    usual_reach = MIN_REACH if inputs.dumps else 0.0
    pack = build_pack(
        prepared.tables,
        name,
        root=prepared.root,
        language=prepared.language,
        source=inputs.describe(),
        date=min(inputs.dates, default=""),
        notes=prepared.notes,
        inherit=options.inherit,
        min_reach=usual_reach if options.min_reach is None else options.min_reach,
        progress=workspace.report.step,
    )
    if options.keep:
        workspace.report.note(f"The tables are kept in {prepared.tables}")
    else:
        shutil.rmtree(workspace.folder, ignore_errors=True)
    return pack


def _prepare(inputs: Inputs, workspace: Workspace, options: BuildOptions) -> _Prepared:
    language = options.language or inputs.language
    notes: list[str] = []
    told: list[str] = []
    tables = _own_folder(inputs)
    if tables is None:
        conversion = Conversion(inputs, workspace, language, options.text)
        tables = conversion.run()
        language, notes, told = conversion.language, conversion.notes, conversion.told_roots()
    if inputs.dumps and not language:
        notes.append("The files name no language, so English was assumed. --language sets it.")
    if len(inputs.dates) > 1:
        notes.append(f"The files are from dumps of different dates: {', '.join(inputs.dates)}.")
    language = (language or "en").lower().replace("_", "-")
    root = options.root.replace("_", " ") if options.root and inputs.dumps else options.root
    # A taxonomy may well have a category "Article", which is the root only of a French wiki.
    is_wiki = inputs.dumps and not (inputs.triples and told)
    edition = "simple" if "simplewiki" in inputs.wikis else language if is_wiki else ""
    return _Prepared(tables, language, root or find_root(tables, edition, told), notes)


def _own_folder(inputs: Inputs) -> Path | None:
    """The user's folder, if the input is all the tables in it, under their proper names."""
    folder = next(iter(inputs.tables.values()), Path()).parent
    if inputs.dumps:
        return None
    present = {path.name.lower(): path for path in folder.iterdir()}
    proper = {
        name: present[file]
        for name in COLUMNS
        for file in (f"{name}.tsv", f"{name}.tsv.gz")
        if file in present
    }
    return folder if proper == inputs.tables else None
