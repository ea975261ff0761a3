"""How an export tells its progress."""

from collections.abc import Callable

# Called with how much is done, and how much there is in all.
Progress = Callable[[int, int], None]


def unwatched(done: int, total: int) -> None:
    """The progress that nobody sees."""
