"""From which nodes to search, where searching from all of them would take too long."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from topicwalk.errors import OptionsError

# Work is counted in nodes and edges visited, not in seconds, so any machine gives the same result.
WORK = 400_000_000
FEWEST_SOURCES = 32


@dataclass(frozen=True)
class Sampling:
    """By default a measure searches from random nodes until it has done `work`.

    `sources` fixes their number instead, and `exact` takes every node.
    """

    seed: int = 0
    sources: int | None = None
    exact: bool = False
    work: int = WORK

    def __post_init__(self) -> None:
        if self.exact and self.sources is not None:
            raise OptionsError("exact searches from every node: leave out sources, or exact")
        if self.sources is not None and self.sources < 2:
            raise OptionsError(f"sources must be 2 or more, not {self.sources}")
        if self.seed < 0:
            raise OptionsError(f"seed must be 0 or more, not {self.seed}")

    def search(
        self,
        nodes: np.ndarray,
        step: Callable[[np.ndarray], int],
        width: int,
        progress: Callable[[float], None],
    ) -> int:
        """Give `step` the sources, `width` at a time, and return how many there were.

        `step` returns the work that it did.
        """
        bounded = not self.exact and self.sources is None
        order = np.random.default_rng(self.seed).permutation(nodes)[: self.sources]
        done = work = 0
        while done < len(order):
            sources = order[done : done + width]
            work += step(sources)
            done += len(sources)
            spent = min(work / max(self.work, 1), done / FEWEST_SOURCES) if bounded else 0
            progress(min(max(spent, done / len(order)), 1))
            if spent >= 1:
                break
        return done
