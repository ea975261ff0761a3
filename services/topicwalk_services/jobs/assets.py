"""Packs and models travel through the store, under their content ids."""

import secrets
import shutil
import time
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from pathlib import Path

import msgspec
from filelock import FileLock

from topicwalk.errors import PackError
from topicwalk.home import home
from topicwalk.pack import Pack, manifest
from topicwalk_services.jobs.job import Job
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


def publish(job: Job, assets: Collection[Asset], patience: float) -> None:
    """Put a new job's assets into the store, where they stay while the job holds a lease.

    The job claims them and then looks for a removal. A removal announces itself and then looks
    for claims. So one of the two always sees the other.
    """
    store = job.store
    job.claim([asset.content_id for asset in assets])
    for asset in assets:
        deadline = time.monotonic() + patience  # Past it, whoever was removing it has died.
        while store.names(f"removing/{asset.content_id}") and time.monotonic() < deadline:
            time.sleep(0.05)
        store.remove(f"unused/{asset.content_id}")
        for name, content in asset.files.items():
            key = f"assets/{asset.content_id}/{name}"
            if (found := store.stat(key)) and found.size:  # A cut write can leave an empty object.
                continue
            if isinstance(content, bytes):
                store.put(key, content)
            else:
                store.copy_in(key, content)


def remove_unused(store: Store, unfinished: Callable[[], Iterable[str]], seconds: float) -> None:
    """Remove the assets that no job has needed for `seconds`. `unfinished` lists jobs' paths."""

    def claimed() -> set[str]:
        return {content_id for path in unfinished() for content_id in Job(store, path).claims()}

    for content_id in store.names("removing"):  # What a gateway left when it died.
        for name in store.names(f"removing/{content_id}"):
            if time.time() - float(name.partition("-")[0]) > seconds:
                store.remove(f"removing/{content_id}/{name}")
    stored, needed = store.names("assets"), claimed()
    for content_id in stored:
        mark = f"unused/{content_id}"
        if content_id in needed:
            store.remove(mark)
        elif (since := store.get(mark)) is None:
            store.put(mark, str(time.time()).encode())
        elif time.time() - float(since) >= seconds:
            notice = f"removing/{content_id}/{int(time.time())}-{secrets.token_hex(4)}"
            store.put(notice, b"")
            try:
                if content_id not in claimed():
                    store.remove_all(f"assets/{content_id}")
                store.remove(mark)
            finally:
                store.remove(notice)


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
