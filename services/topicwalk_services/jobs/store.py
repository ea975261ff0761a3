"""What jobs need of a folder or a bucket. Keys are paths with forward slashes."""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from typing import BinaryIO, Protocol

from topicwalk_services.jobs.records import File


class Store(Protocol):
    """Every write is atomic: a reader sees all of an object or none. Faults raise ServiceError."""

    place: str

    def __hash__(self) -> int: ...

    def guard(self) -> AbstractContextManager[None]:
        """Raise this store's faults as ServiceError. Wrap it around the use of an open file."""

    def get(self, key: str, span: tuple[int, int] | None = None) -> bytes | None: ...

    def stat(self, key: str) -> File | None: ...

    def put(self, key: str, *parts: bytes, once: bool = False) -> bool:
        """With `once`, leave an existing object as it is and return False."""

    def reader(self, key: str) -> BinaryIO: ...

    def writer(self, key: str) -> AbstractContextManager[BinaryIO]:
        """The object appears when the block ends without an exception."""

    def copy_in(self, key: str, path: Path) -> None:
        """Add a file that will never change."""

    def local_folder(self, prefix: str) -> Path | None:
        """Where the objects under `prefix` can be opened in place, if anywhere."""

    def names(self, prefix: str) -> list[str]:
        """What lies directly under `prefix`, sorted."""

    def walk(self, prefix: str) -> Iterator[File]:
        """Everything under `prefix`, in no particular order."""

    def remove(self, key: str) -> None: ...

    def remove_all(self, prefix: str) -> None: ...


def open_store(place: str) -> Store:
    if place.startswith("s3://"):
        from topicwalk_services.jobs.s3_store import S3Store

        return S3Store(place)
    from topicwalk_services.jobs.folder_store import FolderStore

    return FolderStore(place)
