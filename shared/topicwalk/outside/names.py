"""Turning the names that a service sends into the ids of a batch."""

from collections.abc import Callable

import numpy as np

from topicwalk.strings import Strings


def numbered(
    names: list[str], find_all: Callable[[Strings], np.ndarray]
) -> tuple[np.ndarray, list[str]]:
    """The id of each name, and the names that the pack lacks: the one at `n` has the id `~n`."""
    places = {name: place for place, name in enumerate(dict.fromkeys(names))}
    distinct = Strings.from_list(places)
    ids = find_all(distinct)
    unknown = np.flatnonzero(ids < 0)
    ids[unknown] = ~np.arange(len(unknown))
    repeats = np.fromiter(map(places.__getitem__, names), np.int64, len(names))
    return ids[repeats], distinct.take(unknown).to_list()


def named(ids: np.ndarray, known: Strings, unknown: list[str]) -> list[str]:
    """The reverse of `numbered`."""
    titles = iter(known.take(ids[ids >= 0]))
    return [next(titles) if number >= 0 else unknown[~number] for number in ids.tolist()]
