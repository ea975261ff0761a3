"""The category graph that a Neo4j database holds.

It is read whole, once for all the processes of a host, and walked as the pack's own is. So no
document costs a query. Every few seconds one cheap query tells whether anything was written.
"""

import time
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

import numpy as np

from topicwalk.cache import cached_file
from topicwalk.outside import bolt
from topicwalk.outside.calls import Fault, retrying
from topicwalk.outside.settings import Neo4jSettings
from topicwalk.pack import Pack
from topicwalk.pack.graph import Graph
from topicwalk.vectorize.neo4j_graph import OutsideGraph, aligned, load, save
from topicwalk.vectorize.neo4j_reader import read_snapshot, read_version

if TYPE_CHECKING:
    from neo4j import Session

_FORMAT = 1
_READINGS = 3
_REST = 4  # After reading for a second, rest for this many, however often the database changes.


class Neo4jGraph:
    def __init__(self, pack: Pack, settings: Neo4jSettings | None = None) -> None:
        self._pack = pack
        self._settings = settings or Neo4jSettings.from_environment()
        self._lock = Lock()
        self._graph: Graph | None = None
        self._version = ""
        self._fresh_until = 0.0

    def graph(self) -> Graph:
        """Raises ServiceError when Neo4j cannot vouch for the graph, even if one is at hand."""
        return retrying(self._settings, self._current)

    def _current(self) -> Graph:
        with self._lock:
            if self._graph is not None and time.monotonic() < self._fresh_until:
                return self._graph
            with bolt.session(self._settings) as session:
                version = read_version(session, self._settings.timeout)
                started = time.monotonic()
                graph = self._graph if version == self._version else None
                graph = graph or self._fetch(session, version)
            pause = self._settings.refresh_seconds
            if pause and self._graph is not None:
                pause = max(pause, _REST * (time.monotonic() - started))
            self._graph, self._version, self._fresh_until = graph, version, time.monotonic() + pause
            return graph

    def _fetch(self, session: "Session", version: str) -> Graph:
        """A write that left the categories alone keeps the graph, and all that was derived."""

        def write(path: Path) -> None:
            save(self._read_steadily(session, version), path)

        key = f"neo4j {_FORMAT} {self._pack.manifest.content_id} {version}"
        graph = load(cached_file(key, write), self._pack)
        return self._graph if self._graph and self._graph.identity == graph.identity else graph

    def _read_steadily(self, session: "Session", version: str) -> OutsideGraph:
        """Neo4j has no snapshots: a reading is whole if no write met it, or if the next agrees."""
        previous = None
        for _ in range(_READINGS):
            graph = aligned(read_snapshot(session, self._settings.timeout), self._pack)
            before, version = version, read_version(session, self._settings.timeout)
            if version == before or graph.identity == previous:
                return graph
            previous = graph.identity
        raise Fault("holds a graph that changes too often to be read: wait for the edits to end")


def check(settings: Neo4jSettings, pack: Pack) -> str:
    """What `topicwalk doctor` says of a working database."""
    graph = Neo4jGraph(pack, settings).graph()
    total = len(pack.categories)
    shared = total - len(graph.lacking(np.arange(total)))
    return f"has {shared:,} of the pack's {total:,} categories, and {len(graph.outside):,} others"
