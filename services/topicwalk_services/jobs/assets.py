"""Packs and models travel through the store, under their content ids."""

import shutil
from dataclasses import dataclass
from pathlib import Path

import msgspec
from filelock import FileLock

from topicwalk.errors import PackError
from topicwalk.home import home
from topicwalk.pack import Pack, manifest
from topicwalk_services.jobs.store import Store

MODEL_FILE = "model"


@dataclass(frozen=True)
class Asset:
    content_id: str
    files: dict[str, Path | bytes]

    @staticmethod
    def of_pack(pack: Pack) -> "Asset":
        """The manifest comes from memory, since a new build may have replaced the one on disk."""
        data = pack.manifest.data_file
        files = {data: pack.path / data, manifest.FILE: msgspec.json.encode(pack.manifest)}
        return Asset(pack.manifest.content_id, files)  # type: ignore[arg-type]


def publish(store: Store, asset: Asset) -> None:
    for name, content in asset.files.items():
        key = f"assets/{asset.content_id}/{name}"
        if (found := store.stat(key)) and found.size:  # A cut write can leave an empty object.
            continue
        if isinstance(content, bytes):
            store.put(key, content)
        else:
            store.copy_in(key, content)


def fetch(store: Store, content_id: str) -> Path:
    """The asset as a local folder. The processes of a host share one download."""
    prefix = f"assets/{content_id}"
    folder = store.local_folder(prefix) or home() / "fetched" / content_id
    if folder.is_dir():
        return folder
    names = store.names(prefix)
    if not names:
        raise PackError(f"the store has lost {prefix}: submit the job again")
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if not folder.is_dir():
            draft = folder.with_suffix(".draft")
            draft.mkdir(exist_ok=True)
            for name in names:
                with (draft / name).open("wb") as file, store.guard():  # noqa: SIM117
                    with store.reader(f"{prefix}/{name}") as source:
                        shutil.copyfileobj(source, file, 4 << 20)
            draft.rename(folder)
    return folder
