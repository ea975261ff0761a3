"""The broker of a gateway that has none: local processes, each running a chunk's whole chain."""

import queue
import threading

from topicwalk_services.jobs.broker import Broker
from topicwalk_services.jobs.messages import QUEUES, Event, Report, Task
from topicwalk_services.logs import log_exception
from topicwalk_services.settings import Settings
from topicwalk_services.workers.child import Child, LongSplits


class LocalPool(Broker):
    """Not a ProcessPoolExecutor, in which one death fails every task and hides the guilty one."""

    def __init__(self, settings: Settings, observe: Report) -> None:
        super().__init__(observe)
        self.slots = settings.concurrency
        self.workers = dict.fromkeys(QUEUES, self.slots)
        self._settings = settings
        self._tasks: queue.SimpleQueue[Task] = queue.SimpleQueue()
        self._splits = LongSplits(settings)
        self._closed = False
        # The last one to finish is the next to be used, so a light load needs only one process.
        self._idle = [Child(settings, warm=True)]
        self._children = set(self._idle)
        for _ in range(self.slots):
            threading.Thread(target=self._feed, name="pool", daemon=True).start()

    def send(self, task: Task, reply: Report) -> None:
        self._replies[task.ticket] = reply
        self._tasks.put(task)

    def depths(self) -> dict[str, int]:
        return {**dict.fromkeys(QUEUES.values(), 0), "annotate": self._tasks.qsize()}

    def close(self) -> None:
        self._closed = True
        self._replies.clear()
        self._splits.close()
        for child in list(self._children):
            child.kill()

    def _feed(self) -> None:
        while True:
            task = self._tasks.get()
            if self._closed or task.ticket not in self._replies:
                continue
            try:
                if task.long:
                    self._splits.start(task, self._deliver)
                else:
                    child = self._free_child()
                    outcome = child.run(task, self._deliver)
                    self._idle.append(child)
                    self._deliver(outcome)
            except OSError as error:
                log_exception("cannot start a process")
                self._deliver(Event(task.ticket, "delayed", f"cannot start a process: {error}"))

    def _free_child(self) -> Child:
        while True:
            try:
                child = self._idle.pop()
            except IndexError:
                child = Child(self._settings)
                self._children.add(child)
                return child
            if child.is_alive():
                return child
            self._children.discard(child)
