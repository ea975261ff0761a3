"""A process that takes tasks on standard input and reports on standard output, as JSON lines.

It serves the local pool and long splits, and ends when its input does, so it outlives no parent.
"""

from __future__ import annotations

import math
import os
import queue
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from typing import TYPE_CHECKING

import msgspec

from topicwalk_services.jobs.messages import Event, Report, Task

if TYPE_CHECKING:
    from topicwalk_services.settings import Settings


class Child:
    """The parent's handle."""

    def __init__(self, settings: Settings, warm: bool = False) -> None:
        command = [sys.executable, "-P", "-m", __name__, settings.store, settings.log_level]
        self._process = subprocess.Popen(
            command + ["warm"] * warm, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self._deadline = math.inf
        threading.Thread(target=self._end_if_hung, name="watchdog", daemon=True).start()

    def is_alive(self) -> bool:
        return self._process.poll() is None

    def run(self, task: Task, report: Report) -> Event:
        """Pass on the task's news, and return its outcome."""
        tasks, events = self._process.stdin, self._process.stdout
        assert tasks is not None and events is not None
        self._deadline = time.monotonic() + task.patience
        try:
            with suppress(OSError, msgspec.DecodeError):
                os.write(tasks.fileno(), msgspec.json.encode(task) + b"\n")
                for line in events:
                    event = msgspec.json.decode(line, type=Event)
                    if event.is_outcome:
                        return event
                    self._deadline = time.monotonic() + task.patience
                    report(event)
            self.kill()
            return Event(task.ticket, "stalled" if time.monotonic() > self._deadline else "crashed")
        finally:
            self._deadline = math.inf

    def _end_if_hung(self) -> None:
        while self.is_alive():
            if time.monotonic() > self._deadline:
                self.kill()
            time.sleep(0.5)

    def kill(self) -> None:
        """Safe at any moment, since every write to the store is atomic."""
        self._process.kill()
        self._process.wait()


class LongSplits:
    """Each runs in a process of its own, so that it blocks no chunk and shares no crash."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.children: dict[str, Child] = {}

    def start(self, task: Task, report: Report) -> None:
        child = self.children[task.ticket] = Child(self._settings)

        def relay() -> None:
            outcome = child.run(task, report)
            child.kill()
            if task.ticket in self.children:
                report(outcome)
                self.children.pop(task.ticket, None)

        threading.Thread(target=relay, name="split", daemon=True).start()

    def close(self) -> None:
        children, self.children = self.children, {}
        for child in list(children.values()):
            child.kill()


def _serve(place: str, log_level: str, warm: str = "") -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    events = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a library prints must not get among the events.
    tasks: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def listen() -> None:
        for line in sys.stdin.buffer:
            tasks.put(line)
        os._exit(0)

    def report(event: Event) -> None:
        events.write(msgspec.json.encode(event) + b"\n")
        events.flush()

    threading.Thread(target=listen, daemon=True).start()

    from topicwalk_services.jobs.store import open_store
    from topicwalk_services.logs import start_logging
    from topicwalk_services.workers.steps import perform

    start_logging(log_level)
    store = open_store(place)
    if warm:
        import topicwalk.pipeline  # noqa: F401
    while True:
        task = msgspec.json.decode(tasks.get(), type=Task)
        outcome = perform(store, task, task.steps, None, {}, report)
        assert isinstance(outcome, Event)
        report(outcome)


if __name__ == "__main__":
    _serve(*sys.argv[1:])
