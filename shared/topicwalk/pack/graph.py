"""The category graph as the vectorizers see it."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from topicwalk.csr import Csr
from topicwalk.pack.names import Names
from topicwalk.strings import Strings


@dataclass(frozen=True, eq=False)
class Graph:
    """The pack's own categories come first, then those inherited from the starter, then `outside`.

    No edge joins the inherited categories to the others, and only words belong to them. `outside`
    holds categories that only an outside service knows. `identity` names the content for caches.
    """

    own: Names
    inherited: Names
    parents: Csr
    children: Csr
    maintenance: np.ndarray
    identity: str
    outside: list[str] = field(default_factory=list)

    @property
    def size(self) -> int:
        return self.parents.size

    def name(self, category: int) -> str:
        beyond = category - len(self.own)
        if beyond < 0:
            return self.own[category]
        if beyond < len(self.inherited):
            return self.inherited[beyond]
        return self.outside[beyond - len(self.inherited)]

    def is_inherited(self, category: int) -> bool:
        return 0 <= category - len(self.own) < len(self.inherited)

    def find(self, name: str) -> list[int]:
        """The category of that name, and the inherited one, as far as they exist."""
        own, inherited = self.own.find(name), self.inherited.find(name)
        if name in self._outside_ids:
            own = self._outside_ids[name]
        return [own] * (own >= 0) + [len(self.own) + inherited] * (inherited >= 0)

    def find_all(self, names: list[str]) -> np.ndarray:
        """The id of each exact name, or -1. Inherited categories are not looked at."""
        ids = self.own.find_all(Strings.from_list(names))
        for missing in np.flatnonzero(ids < 0).tolist():
            ids[missing] = self._outside_ids.get(names[missing], -1)
        return ids

    def lacking(self, categories: np.ndarray) -> np.ndarray:
        """Those of the pack's categories that a graph from elsewhere does not have, once each."""
        return categories[:0]

    def present(self, categories: Csr) -> Csr:
        """The table without the targets that are `lacking`."""
        lacking = self.lacking(categories.targets)
        return (
            categories.where(~np.isin(categories.targets, lacking)) if len(lacking) else categories
        )

    @cached_property
    def _outside_ids(self) -> dict[str, int]:
        return {name: at for at, name in enumerate(self.outside, self.size - len(self.outside))}
