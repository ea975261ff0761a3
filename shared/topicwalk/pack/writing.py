"""Compiling tables into a pack's folder, which stays whole meanwhile."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

import msgspec
from filelock import FileLock

from topicwalk.files.drafts import write_whole
from topicwalk.pack import manifest
from topicwalk.pack.arrays import ArrayWriter
from topicwalk.pack.folders import pack_folder
from topicwalk.pack.pack import Pack
from topicwalk.pack.steps.compiler import Compiler
from topicwalk.pack.tables import Tables
from topicwalk.pack.vectors import VectorTable

Progress = Callable[[str], None]


@dataclass
class Origin:
    """The part of a manifest that the tables cannot tell."""

    language: str
    source: str
    date: str
    notes: list[str]
    recipe: str = ""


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
    vocabulary: Pack | VectorTable | None = None,
    min_reach: float = 0.0,
    progress: Progress | None = None,
) -> Pack:
    draft = folder.with_name(f".{folder.name}.draft")
    try:
        with draft.open("wb") as file:
            writer = ArrayWriter(file)
            compiler = Compiler(Tables(tables), writer, origin.language, vocabulary, progress)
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
