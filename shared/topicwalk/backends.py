"""What each stage asks of a back end, and the back ends that there are."""

from importlib import import_module
from typing import Any, Protocol

from topicwalk.batch import Categorized, Mentions
from topicwalk.pack import Pack
from topicwalk.pack.graph import Graph
from topicwalk.strings import Strings


class Annotator(Protocol):
    """Made from the pack, the topics' keywords, and the options."""

    def annotate(self, texts: Strings) -> Mentions: ...


class Extractor(Protocol):
    """Made from the pack."""

    def extract(self, mentions: Mentions) -> Categorized: ...


class GraphSource(Protocol):
    """Made from the pack. The same object comes back for as long as the graph is the same."""

    def graph(self) -> Graph: ...


class PackGraph:
    def __init__(self, pack: Pack) -> None:
        self._pack = pack

    def graph(self) -> Graph:
        return self._pack.graph


_BACK_ENDS = {
    ("annotator", "pack"): "annotate.pack.PackAnnotator",
    ("annotator", "spotlight"): "annotate.spotlight.SpotlightAnnotator",
    ("extractor", "pack"): "extract.pack.PackExtractor",
    ("extractor", "sparql"): "extract.sparql.SparqlExtractor",
    ("vectorizer", "pack"): "backends.PackGraph",
    ("vectorizer", "neo4j"): "vectorize.neo4j.Neo4jGraph",
}

# The bytes and documents in a chunk that such a back end finishes within seconds.
CHUNK_SIZES = {"pack": (4 << 20, 20_000), "spotlight": (32 << 10, 32), "sparql": (1 << 20, 2_000)}


def back_end(stage: str, name: str) -> Any:
    """The class, imported only now."""
    module, _, kind = _BACK_ENDS[stage, name].rpartition(".")
    return getattr(import_module(f"topicwalk.{module}"), kind)
