"""How the coordinator reaches workers: through Redis, or in a local pool."""

import secrets
from abc import ABC, abstractmethod

from topicwalk_services.jobs.messages import WORKER_OF_STEP, Event, Report, Task


class Broker(ABC):
    """Every task that is sent gets one outcome, even if it is only "lost", unless forgotten.

    `name` is the gateway's. `workers` counts the processes that serve each kind of worker, and
    `slots` all processes.
    """

    def __init__(self, observe: Report) -> None:
        self.name = secrets.token_hex(8)
        self.workers: dict[str, int] = {}
        self.slots = 0
        self.problem: str | None = None
        self._observe = observe
        self._replies: dict[str, Report] = {}

    @abstractmethod
    def send(self, task: Task, reply: Report) -> None: ...

    @abstractmethod
    def depths(self) -> dict[str, int]:
        """How many tasks wait in each queue."""

    @abstractmethod
    def close(self) -> None: ...

    def forget(self, ticket: str) -> None:
        self._replies.pop(ticket, None)

    def obstacle(self, steps: tuple[str, ...]) -> str | None:
        """Why these steps cannot run now, for a job's status."""
        kinds = dict.fromkeys(WORKER_OF_STEP[step] for step in steps)
        missing = [kind for kind in kinds if not self.workers.get(kind)]
        if self.problem or not missing:
            return self.problem
        command = f"topicwalk worker {missing[0] if len(missing) == 1 else 'all'}"
        return f"no {' or '.join(missing)} worker is running: start `{command}`"

    def _deliver(self, event: Event) -> None:
        find = self._replies.pop if event.is_outcome else self._replies.get
        if reply := find(event.ticket, None):
            self._observe(event)
            reply(event)
