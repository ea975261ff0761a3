"""The split of one section or part: how far it is, and what to do when it stops."""

from msgspec.structs import replace

from topicwalk_services.jobs.messages import Event, Origin, Task
from topicwalk_services.jobs.records import Address, Split
from topicwalk_services.jobs.window import TRIES, pause_after


class Splitting:
    activity = "reading the input after these rows"

    def __init__(self, address: Address, long: bool = False) -> None:
        self.address = address
        self.state = Split()
        self.long = long
        self.ticket: str | None = None
        self.problem: str | None = None
        self._not_before = 0.0
        self._delays = 0
        self._crashes = 0  # Since it last advanced.
        self._opened = ""
        self._skip: tuple[str, ...] = ()

    def is_due(self, now: float) -> bool:
        return not self.state.finished and self.ticket is None and now >= self._not_before

    def start(self, ticket: str, job: str) -> Task:
        self.ticket, self._opened = ticket, ""
        trace = self._crashes > 0
        origin = Origin(self.address)
        return Task(
            ticket, job, ("split",), origin=origin, long=self.long, trace=trace, skip=self._skip
        )

    def apply(self, event: Event, now: float) -> None:
        if event.split and _count(event.split) >= _count(self.state):
            if _count(event.split) > _count(self.state) or event.split.finished:
                self._crashes, self._delays, self.problem = 0, 0, None
            self.state = event.split
            self.long |= event.split.is_stream
        if event.is_outcome:
            self.ticket = None
        if event.what == "opened":
            self._opened = event.message
        elif event.what == "delayed":
            self._delays += 1
            self._not_before, self.problem = now + pause_after(self._delays), event.message
        elif event.what == "failed":
            self._give_up(event.message)
        elif event.what == "crashed":
            self._crashed()

    def _crashed(self) -> None:
        """A file that keeps crashing the reader becomes an error row, if it can be told which."""
        self._crashes += 1
        if self._crashes >= TRIES and self._opened and self._opened not in self._skip:
            self._skip += (self._opened,)
            self._crashes = 1
        elif self._crashes >= 2 * TRIES:
            self._give_up(
                f"{self.activity} crashed a worker {self._crashes} times: "
                "see the annotator's log, and its memory limit"
            )

    def _give_up(self, error: str) -> None:
        """The rows before the fault are still classified."""
        self.state = replace(self.state, finished=True, error=error)


def _count(split: Split) -> int:
    return split.chunks + split.parts
