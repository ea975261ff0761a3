"""The packs under the home folder."""

import shutil
from pathlib import Path

from topicwalk.errors import PackError
from topicwalk.home import home
from topicwalk.options import STARTER
from topicwalk.pack import manifest
from topicwalk.pack.folders import pack_folder
from topicwalk.pack.pack import Pack
from topicwalk.pack.starter import open_starter


def list_packs() -> list[str]:
    """The starter is always there, compiled or not."""
    built = {path.parent.name for path in (home() / "packs").glob(f"*/{manifest.FILE}")}
    return [STARTER, *sorted(built - {STARTER})]


def open_pack(pack: str | Path = STARTER) -> Pack:
    """A string is always a name, so that a request cannot reach outside the home folder."""
    if isinstance(pack, Path):
        if not (pack / manifest.FILE).is_file():
            raise PackError(f"{pack} is not a pack: it has no {manifest.FILE}")
        return Pack(pack)
    if pack == STARTER:
        return open_starter()
    return Pack(_existing(pack))


def remove_pack(name: str) -> None:
    if name == STARTER:
        raise PackError("the starter is part of topicwalk and cannot be removed")
    shutil.rmtree(_existing(name))


def _existing(name: str) -> Path:
    folder = pack_folder(name)
    if not (folder / manifest.FILE).is_file():
        raise PackError(
            f"no pack named {name!r}: choose from {', '.join(list_packs())}, "
            "or make it with 'topicwalk pack build'"
        )
    return folder
