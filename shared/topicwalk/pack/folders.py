"""Where a pack of some name is kept."""

from pathlib import Path

from topicwalk.errors import PackError
from topicwalk.home import home, is_name


def pack_folder(name: str) -> Path:
    if not is_name(name):
        raise PackError(f"{name!r} cannot name a pack: use letters, digits, '.', '-' and '_'")
    return home() / "packs" / name
