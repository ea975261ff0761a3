"""Which gateway drives which unfinished job.

A lease is an object leases/OWNER.ID.EPOCH that names its holder. Taking over means creating the
next epoch, which only one gateway can do. Leases only save work: were two gateways to drive one
job, its rows would be the same.
"""

import secrets
import time

from topicwalk_services.jobs.store import Store


def knows_gateway(store: Store, name: str) -> bool:
    """Whether this is the store of that gateway."""
    return store.stat(f"gateways/{name}") is not None


class Leases:
    def __init__(self, store: Store, lost_after: float, name: str) -> None:
        self._store = store
        self._lost_after = lost_after
        self._name = name
        self._epochs: dict[str, int] = {}
        self._holders: dict[str, str] = {}
        self._last_change: dict[str, tuple[bytes, float]] = {}

    @staticmethod
    def _key(job: str, epoch: int) -> str:
        return f"leases/{job.replace('/', '.')}.{epoch}"

    def beat(self) -> None:
        self._store.put(f"gateways/{self._name}", secrets.token_hex(8).encode())

    def leave(self) -> None:
        """Let other gateways take over at once."""
        self._store.remove(f"gateways/{self._name}")

    def latest(self) -> dict[str, int]:
        """The highest epoch of each unfinished job."""
        epochs: dict[str, int] = {}
        for name in self._store.names("leases"):
            owner, job_id, epoch = name.split(".")
            job = f"{owner}/{job_id}"
            epochs[job] = max(epochs.get(job, 0), int(epoch))
        return epochs

    def take(self, job: str, epoch: int = 0) -> bool:
        taken = self._store.put(self._key(job, epoch), self._name.encode(), once=True)
        if taken:
            self._epochs[job] = epoch
        return taken

    def release(self, job: str) -> None:
        for epoch in range(self._epochs.pop(job, 0) + 1):
            self._store.remove(self._key(job, epoch))

    def review(self) -> dict[str, bool]:
        """Take over the jobs of silent gateways. Say for each unfinished job whether it is ours."""
        latest = self.latest()
        keys = {job: self._key(job, epoch) for job, epoch in latest.items()}
        self._holders = {
            key: self._holders.get(key) or (self._store.get(key) or b"").decode()
            for key in keys.values()
        }
        others = set(self._holders.values()) - {self._name, ""}
        silent = {holder for holder in others if self._is_silent(holder)}
        ours = {}
        for job, key in keys.items():
            if self._holders[key] == self._name:
                self._epochs[job] = latest[job]
                ours[job] = True
            else:
                self._epochs.pop(job, None)
                ours[job] = self._holders[key] in silent and self.take(job, latest[job] + 1)
        for holder in silent:
            self._store.remove(f"gateways/{holder}")
        self._last_change = {k: v for k, v in self._last_change.items() if k in others}
        return ours

    def _is_silent(self, holder: str) -> bool:
        """Judged by our own clock alone, so the hosts' clocks need not agree."""
        beat = self._store.get(f"gateways/{holder}")
        if beat is None:
            return True
        if self._last_change.get(holder, (None,))[0] != beat:
            self._last_change[holder] = beat, time.monotonic()
        return time.monotonic() - self._last_change[holder][1] > self._lost_after
