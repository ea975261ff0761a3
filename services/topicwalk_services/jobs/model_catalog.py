"""The learned models of one owner: their files, as they are, under models/OWNER/NAME."""

import hashlib
import threading
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from cachetools import LRUCache, cached

from topicwalk.errors import InputError, OptionsError
from topicwalk.home import is_model_name
from topicwalk.model_files import TOPIC_MODELS
from topicwalk.topics.learned import LearnedModel
from topicwalk_services.jobs.store import Store

_HEAD_BYTES = 128  # A model file states its checksum within so many.
_MAX_NAME_BYTES = 240
_SAVING = threading.Lock()


class NoSuchModelError(OptionsError):
    """The owner has no model of that name, whether or not another one has."""


class ModelConflictError(OptionsError):
    """The owner has too many models, or the name is that of one in the home folder."""


def revision_of(content: bytes) -> str:
    """The same for a model's file and for its head."""
    return hashlib.sha256(content[:_HEAD_BYTES]).hexdigest()


def _is_name(name: object) -> bool:
    return isinstance(name, str) and is_model_name(name) and len(name.encode()) <= _MAX_NAME_BYTES


class ModelCatalog:
    def __init__(self, store: Store, owner: str, most: int, sees_home: bool = False) -> None:
        """The owner is part of every key, so another owner's model cannot be named at all.

        The home folder is only read. A name that it has cannot be stored, so where both have a
        name, the home folder's model is the later one, and counts.
        """
        self.owner = owner
        self._store, self._most, self._sees_home = store, most, sees_home

    def revision(self, name: str) -> str:
        return revision_of(self._read(name, _HEAD_BYTES))

    def read(self, name: str) -> bytes:
        return self._read(name, None)

    def describe(self, name: str) -> dict[str, Any]:
        return {"name": name, **_summary(self, name, self.revision(name))}

    def descriptions(self) -> Iterator[dict[str, Any]]:
        """By name. It leaves out a file that is damaged, or was removed just now."""
        at_home = TOPIC_MODELS.names() if self._sees_home else []
        for name in sorted(filter(_is_name, {*self._stored(), *at_home})):
            with suppress(NoSuchModelError, InputError):
                yield self.describe(name)

    def check_room(self, name: str) -> None:
        self._check_not_at_home(name)
        if len(stored := self._stored()) >= self._most and name not in stored:
            raise ModelConflictError(
                f"you have {len(stored):,} models, and the limit is {self._most:,}: "
                "delete one, or replace one"
            )

    def save(self, name: str, content: bytes) -> None:
        key = self._key(name)
        if self._at_home(name, None) != content:
            with _SAVING:
                self.check_room(name)
                self._store.put(key, content)

    def remove(self, name: str) -> None:
        self._check_not_at_home(name)
        self.revision(name)
        self._store.remove(self._key(name))

    def _stored(self) -> list[str]:
        return self._store.names(f"models/{self.owner}")

    def _key(self, name: str) -> str:
        if not _is_name(name):
            raise OptionsError(
                "on a gateway, a model goes by a name of up to 100 letters, digits, _ and -, and "
                "never by a path: `topicwalk jobs models upload` gives a file one"
            )
        return f"models/{self.owner}/{name}"

    def _read(self, name: str, size: int | None) -> bytes:
        key = self._key(name)
        content = self._at_home(name, size)
        if content is None:
            content = self._store.get(key, (0, size) if size else None)
        if content is None:
            raise NoSuchModelError(
                f"you have no model named {name!r} on this gateway: upload one, or submit a job "
                "of the kind `learn`; GET /v1/models lists yours"
            )
        return content

    def _at_home(self, name: str, size: int | None) -> bytes | None:
        if self._sees_home:
            with suppress(FileNotFoundError, IsADirectoryError):  # noqa: SIM117
                with TOPIC_MODELS.locate(name).open("rb") as file:
                    return file.read(size)
        return None

    def _check_not_at_home(self, name: str) -> None:
        self._key(name)
        if self._at_home(name, 0) is not None:
            raise ModelConflictError(
                f"the model {name!r} is in the gateway's home folder, which no request changes: "
                "use another name, or remove it there with `topicwalk models`"
            )


@cached(LRUCache(1024), lambda catalog, *rest: (catalog.owner, *rest), threading.Lock())
def _summary(catalog: ModelCatalog, name: str, revision: str) -> dict[str, Any]:
    content = catalog.read(name)
    return LearnedModel.from_bytes(content, name).summary() | {"bytes": len(content)}
