"""Whole answers of a SPARQL endpoint, kept in the process and, where there is one, in Redis."""

import functools
import hashlib
import logging
import os
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from math import ceil
from threading import Lock
from typing import Any

import msgspec
from cachetools import TTLCache

from topicwalk.extract.sparql_client import Page
from topicwalk.outside.settings import SparqlSettings

LOCAL_PAGES = 200_000
LOCAL_SECONDS = 600
# Pages share this many keys, the last to come taking the place. The broker must never evict, so
# a cache that lives beside it has to bound itself.
REDIS_KEYS = 1 << 19

_FORMAT = 1
_REDIS_TIMEOUT = 2
_REDIS_REST_SECONDS = 30
_ENTRY = msgspec.msgpack.Decoder(tuple[str, str, Page])

log = logging.getLogger(__name__)


class PageCache:
    """That the endpoint lacks a page is remembered only briefly, and only in this process."""

    def __init__(self, settings: SparqlSettings, prefix: str, redis_url: str) -> None:
        self._seconds = settings.cache_seconds
        source = repr((_FORMAT, settings.url, settings.graph, prefix))
        self._source = hashlib.sha256(source.encode()).hexdigest()[:12]
        self._local: TTLCache[str, Page] = TTLCache(LOCAL_PAGES, min(self._seconds, LOCAL_SECONDS))
        self._lock = Lock()
        self._redis = _connect(redis_url) if redis_url and self._seconds else None
        self._redis_rests_until = 0.0

    def get(self, names: list[str]) -> dict[str, Page]:
        with self._lock, self._local.timer:  # Inside `timer`, the cache's clock stands still.
            found = {name: self._local[name] for name in names if name in self._local}
        shared = self._get_shared([name for name in names if name not in found])
        self._put_local(shared)
        return found | shared

    def put(self, pages: dict[str, Page]) -> None:
        self._put_local(pages)
        if redis := self._usable_redis():
            with self._tolerating_faults(), redis.pipeline(transaction=False) as batch:
                for name, page in pages.items():
                    if page:
                        entry = msgspec.msgpack.encode((self._source, name, page))
                        batch.set(self._key(name), entry, ex=ceil(self._seconds))
                batch.execute()

    def _put_local(self, pages: dict[str, Page]) -> None:
        with self._lock:
            self._local.update(pages)

    def _get_shared(self, names: list[str]) -> dict[str, Page]:
        found = {}
        if names and (redis := self._usable_redis()):
            with self._tolerating_faults():
                for name, entry in zip(names, redis.mget(map(self._key, names)), strict=True):
                    source, held, page = _ENTRY.decode(entry) if entry else ("", "", Page())
                    if (source, held) == (self._source, name):
                        found[name] = page
        return found

    def _key(self, name: str) -> str:
        slot = zlib.crc32(f"{self._source}{name}".encode()) % REDIS_KEYS
        return f"topicwalk:sparql{_FORMAT}:{slot}"

    def _usable_redis(self) -> Any:
        return self._redis if time.monotonic() >= self._redis_rests_until else None

    @contextmanager
    def _tolerating_faults(self) -> Iterator[None]:
        """Without the cache, answers are slower and just as right."""
        from redis import RedisError

        try:
            yield
        except (RedisError, msgspec.DecodeError) as error:
            self._redis_rests_until = time.monotonic() + _REDIS_REST_SECONDS
            log.warning("going on without the SPARQL cache in Redis (%s)", type(error).__name__)


def _connect(url: str) -> Any:
    from redis import Redis

    return Redis.from_url(
        url, socket_timeout=_REDIS_TIMEOUT, socket_connect_timeout=_REDIS_TIMEOUT, retry=None
    )


def cache_url(settings: SparqlSettings) -> str:
    return settings.cache or os.environ.get("TOPICWALK_BROKER", "")


@functools.lru_cache(8)
def shared_cache(settings: SparqlSettings, prefix: str, redis_url: str) -> PageCache:
    """One for all the jobs of a process, whatever their topics."""
    return PageCache(settings, prefix, redis_url)
