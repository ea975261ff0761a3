"""The jobs of a store as a whole: ids, listing, idempotency keys, deletion and expiry."""

import hashlib
import re
import secrets
import time
from collections.abc import Iterator
from contextlib import suppress

from topicwalk.errors import OptionsError, ServiceError
from topicwalk_services.jobs.job import Job, JobGoneError
from topicwalk_services.jobs.store import Store
from topicwalk_services.logs import log

ID_PATTERN = "[0-9a-f]{24}"
_TOMBSTONE_SECONDS = 3600


def new_job(store: Store, owner: str) -> Job:
    """Ids start with the time, so they sort by age."""
    return Job(store, f"{owner}/{time.time_ns() // 1_000_000:012x}{secrets.token_hex(6)}")


def find_job(store: Store, owner: str, job_id: str) -> Job:
    """The owner is part of the path, so another owner's job cannot be named at all."""
    if not re.fullmatch(ID_PATTERN, job_id):
        raise JobGoneError("there is no job with that id")
    return Job(store, f"{owner}/{job_id}")


def list_jobs(store: Store, owner: str, before: str | None = None) -> Iterator[Job]:
    """Newest first. It includes uploads under way, which have no record yet."""
    for job_id in reversed(store.names(f"jobs/{owner}")):
        if before is None or job_id < before:
            yield Job(store, f"{owner}/{job_id}")


class IdempotencyKey:
    """Ties a client's key to the first job that was submitted with it, while that job exists."""

    def __init__(self, store: Store, owner: str, key: str) -> None:
        self._store = store
        self._key = f"keys/{owner}/{hashlib.sha256(key.encode(errors='replace')).hexdigest()}"

    def _earlier(self) -> tuple[Job, str] | None:
        path, _, fingerprint = (self._store.get(self._key) or b"").decode().partition(" ")
        job = Job(self._store, path)
        return (job, fingerprint) if path and job.exists() else None

    def is_used(self) -> bool:
        return self._earlier() is not None

    def settle(self, job: Job, fingerprint: str) -> Job:
        """Return `job` if it is the first with this key, and otherwise the one that was."""
        entry = f"{job.path} {fingerprint}".encode()
        if not self._store.put(self._key, entry, once=True):
            if earlier := self._earlier():
                if earlier[1] != fingerprint:
                    raise OptionsError("this Idempotency-Key was used for a different request")
                return earlier[0]
            self._store.put(self._key, entry)
        self._store.put(job.key("key"), self._key.encode())
        return job


def delete_job(job: Job) -> None:
    """The tombstone lets `sweep` finish the work if this process, or a late writer, dies."""
    key = job.store.get(job.key("key"))
    with suppress(ServiceError):  # A full disk must not prevent the deletion that frees it.
        job.store.put(f"deleted/{job.path.replace('/', '.')}.{int(time.time())}", b"")
    job.wipe()
    if key:
        job.store.remove(key.decode())
    log("job deleted", job=job.id)


def sweep(store: Store, retention_days: float | None) -> None:
    for name in store.names("deleted"):
        owner, job_id, deleted = name.split(".")
        Job(store, f"{owner}/{job_id}").wipe()
        if time.time() - int(deleted) > _TOMBSTONE_SECONDS:
            store.remove(f"deleted/{name}")
    if retention_days is not None:
        limit = time.time() - retention_days * 86400
        for owner in store.names("jobs"):
            for job in list_jobs(store, owner, before=f"{max(0, int(limit * 1000)):012x}"):
                ending = job.ending()
                if ending and ending.time < limit:
                    delete_job(job)
