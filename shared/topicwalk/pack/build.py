"""The one builder, from plain tables to a pack."""

import datetime
import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

import msgspec
from filelock import FileLock

from topicwalk.errors import PackError
from topicwalk.files.drafts import write_whole
from topicwalk.options import STARTER
from topicwalk.pack import manifest
from topicwalk.pack.arrays import ArrayWriter
from topicwalk.pack.home import open_pack, pack_folder
from topicwalk.pack.pack import Pack
from topicwalk.pack.steps.compiler import Compiler
from topicwalk.pack.tables import Tables

Progress = Callable[[str], None]


@dataclass
class Origin:
    """The part of a manifest that the tables cannot tell."""

    language: str
    source: str
    date: str
    notes: list[str]
    recipe: str = ""


def build_pack(
    tables: Path,
    name: str,
    *,
    root: str | None = None,
    language: str = "en",
    source: str = "",
    date: str = "",
    notes: Sequence[str] = (),
    inherit: bool = True,
    min_reach: float = 0.0,
    progress: Progress | None = None,
) -> Pack:
    """Build the pack `name`. One of that name stays whole until the new one is.

    An English pack takes over the starter's vocabulary, unless `inherit` is false. The build is
    refused if less than the share `min_reach` of the categories, or of their articles, reaches the
    root.
    """
    if name.lower() == STARTER:
        raise PackError(f"the name {STARTER!r} is taken by the built-in pack: choose another")
    language = language.lower()
    origin = Origin(language, source or "tables", date or str(datetime.date.today()), list(notes))
    starter = open_pack(STARTER) if inherit and language in ("en", "simple") else None
    if starter:
        origin.recipe = starter.manifest.recipe
        origin.notes.append("It includes the starter pack's model-labelled vocabulary.")
    with building(name) as folder:
        return write_pack(Path(tables), folder, origin, root, starter, min_reach, progress)


@contextmanager
def building(name: str) -> Iterator[Path]:
    """The folder of a pack, for one builder at a time."""
    folder = pack_folder(name)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_name(f".{name}.lock")):
        yield folder


def write_pack(
    tables: Path,
    folder: Path,
    origin: Origin,
    root: str | None = None,
    starter: Pack | None = None,
    min_reach: float = 0.0,
    progress: Progress | None = None,
) -> Pack:
    draft = folder.with_name(f".{folder.name}.draft")
    try:
        with draft.open("wb") as file:
            writer = ArrayWriter(file)
            compiler = Compiler(Tables(tables), writer, origin.language, starter, progress)
            facts = compiler.run(root, min_reach)
            content_id = hashlib.sha256(f"{writer.finish()} {origin.language}".encode())
        described = manifest.Manifest(
            format=manifest.FORMAT,
            content_id=content_id.hexdigest()[:32],
            size=draft.stat().st_size,
            **asdict(origin),
            **facts,
        )
        _install(draft, described, folder)
    finally:
        draft.unlink(missing_ok=True)
    return Pack(folder)


def _install(draft: Path, described: manifest.Manifest, folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    draft.replace(folder / described.data_file)
    write_whole(folder / manifest.FILE, [msgspec.json.format(msgspec.json.encode(described))])
    for stale in set(folder.glob("*.arrays")) - {folder / described.data_file}:
        stale.unlink()
