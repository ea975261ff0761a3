"""The checks of `topicwalk doctor`. Each says what it found, or raises with what to fix."""

import os
import secrets
import socket
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from importlib import import_module
from typing import Any, Literal

import msgspec
from redis import AuthenticationError, RedisError

from topicwalk.errors import OptionsError, ServiceError, TopicwalkError
from topicwalk.home import home
from topicwalk.outside.settings import Neo4jSettings, Service, SparqlSettings, SpotlightSettings
from topicwalk_services.jobs import celery_app
from topicwalk_services.jobs.messages import QUEUES
from topicwalk_services.jobs.store import open_store
from topicwalk_services.settings import Settings

OLDEST_REDIS = (6, 2)

# Each service, the stage that it can serve, and the module with its `check`.
_SERVICES: list[tuple[type[Service], str, str]] = [
    (SpotlightSettings, "annotator", "topicwalk.annotate.spotlight"),
    (SparqlSettings, "extractor", "topicwalk.extract.sparql"),
    (Neo4jSettings, "vectorizer", "topicwalk.vectorize.neo4j"),
]


class Finding(msgspec.Struct):
    name: str
    status: Literal["ok", "off", "failed"]
    detail: str


def check_all(settings: Settings, pack_name: str) -> Iterator[Finding]:
    from topicwalk.pack import open_pack

    pack = cache(partial(open_pack, pack_name))
    yield _run("home", _home)
    yield _run("pack", lambda: _pack(pack()))
    yield _run("store", partial(_store, settings.store))
    if settings.broker:
        yield (broker := _run("broker", partial(_broker, settings.broker)))
        if broker.status == "ok":
            yield _run("workers", partial(_workers, settings.broker))
    else:
        yield Finding("broker", "off", "TOPICWALK_BROKER is not set: jobs run in a local pool")
    for service, stage, module in _SERVICES:
        name = service.title.lower()
        if service.is_configured() or os.environ.get(f"TOPICWALK_{stage.upper()}") == name:
            yield _run(name, partial(_service, service, module, pack))
        else:
            yield Finding(name, "off", f"{service.variable()} is not set")


def check_worker(settings: Settings) -> Iterator[Finding]:
    yield _run("worker", partial(_own_worker, settings.broker))


def _run(name: str, check: Callable[[], str]) -> Finding:
    try:
        return Finding(name, "ok", check())
    except (TopicwalkError, OSError) as error:
        return Finding(name, "failed", str(error))


def _home() -> str:
    try:
        home().mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=home()).close()
    except OSError as error:
        raise OptionsError(
            f"{home()} cannot be written ({error.strerror}): set TOPICWALK_HOME to another folder"
        ) from error
    return str(home())


def _pack(pack: Any) -> str:
    from topicwalk.batch import Documents
    from topicwalk.options import Options
    from topicwalk.pipeline import Pipeline

    pipeline = Pipeline(Options(pack=pack.name), pack)
    pipeline.run(Documents.from_texts([pack.manifest.root]))
    return (
        f"{pack.name}: {pack.manifest.articles:,} articles, {pack.manifest.categories:,} "
        f"categories, {len(pipeline.topics)} topics"
    )


def _store(place: str) -> str:
    store, key = open_store(place), f"doctor-{secrets.token_hex(8)}"
    try:
        store.put(key, b"first", once=True)
        store.put(key, b"second", once=True)
        kept = store.get(key)
        store.remove(key)
    except ServiceError as error:
        raise ServiceError(f"{error}. Check TOPICWALK_STORE ({place}) and its rights") from error
    if kept != b"first":
        raise ServiceError(
            f"{place} ignores conditional writes, which jobs need: use another store"
        )
    return f"{place} takes writes"


@contextmanager
def _redis(url: str) -> Iterator[Any]:
    try:
        with celery_app.connect(url) as redis:
            yield redis
    except AuthenticationError as error:
        raise ServiceError("Redis refuses the login: check the password in the address") from error
    except (RedisError, ValueError) as error:
        raise ServiceError(
            f"Redis cannot be used ({str(error).rstrip('.')}): start it, or check TOPICWALK_BROKER"
        ) from error


def _broker(url: str) -> str:
    with _redis(url) as redis:
        facts = redis.info()
        waiting = sum(redis.llen(queue) for queue in QUEUES.values())
    version = str(facts["redis_version"])
    if tuple(map(int, version.split(".")[:2])) < OLDEST_REDIS:
        raise ServiceError(f"Redis {version} is too old: use 6.2 or later")
    if facts.get("maxmemory") and facts.get("maxmemory_policy") != "noeviction":
        raise ServiceError("Redis may evict messages: set its maxmemory-policy to noeviction")
    return f"Redis {version}, {waiting} messages waiting"


def _heartbeats(url: str) -> list[celery_app.Heartbeat]:
    with _redis(url) as redis:
        keys = [celery_app.heartbeat_key(n.decode()) for n in redis.smembers(celery_app.WORKERS)]
        beats = redis.mget(keys) if keys else []
    return [msgspec.json.decode(beat, type=celery_app.Heartbeat) for beat in beats if beat]


def _workers(url: str) -> str:
    counts = Counter(kind for beat in _heartbeats(url) for kind in beat.kinds)
    if lacking := [kind for kind in QUEUES if not counts[kind]]:
        kind = lacking[0] if len(lacking) == 1 else "all"
        raise ServiceError(
            f"no {' or '.join(lacking)} is running, so jobs wait: run 'topicwalk worker {kind}'"
        )
    return ", ".join(f"{counts[kind]} {kind}" for kind in QUEUES) + " processes"


def _own_worker(url: str | None) -> str:
    if url is None:
        raise OptionsError("workers need a broker: set TOPICWALK_BROKER")
    own = [beat for beat in _heartbeats(url) if beat.host == socket.gethostname()]
    if not own:
        raise ServiceError("no worker on this host sends heartbeats: see its log")
    return f"{len(own)} processes on this host"


def _service(service: type[Service], module: str, pack: Callable[[], Any]) -> str:
    settings = msgspec.structs.replace(service.from_environment(), retry_seconds=0)
    return f"{settings.address} {import_module(module).check(settings, pack())}"
