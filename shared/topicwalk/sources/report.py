"""How a build tells its caller what is going on."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import TypeVar

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


class Report:
    """Says nothing. Override `step`, `advance` and `note` to show progress."""

    def step(self, description: str, total_bytes: int | None = None) -> None:
        """A step starts, and the one before it is over."""

    def advance(self, size: int) -> None:
        """So many more of the step's bytes are done. Any thread may call this."""

    def note(self, text: str) -> None:
        """Something that the user should know."""


class Stopped(Exception):
    """Ends a thread whose sibling has failed."""


def in_threads(
    work: Callable[[_Item, Callable[[int], None]], _Result],
    items: Sequence[_Item],
    threads: int,
    report: Report,
) -> list[_Result]:
    """Call `work(item, advance)` for each item.

    After a failure or Ctrl-C, the other threads stop when they next call `advance`.
    """
    stop = threading.Event()

    def advance(size: int) -> None:
        if stop.is_set():
            raise Stopped
        report.advance(size)

    with ThreadPoolExecutor(threads) as pool:
        futures = [pool.submit(work, item, advance) for item in items]
        try:
            for future in as_completed(futures):
                future.result()
        finally:
            stop.set()
            pool.shutdown(cancel_futures=True)
    return [future.result() for future in futures]


def size_text(size: int) -> str:
    for unit, scale in (("GB", 1e9), ("MB", 1e6), ("kB", 1e3)):
        if size >= scale:
            return f"{size / scale:.1f} {unit}"
    return f"{size} bytes"
