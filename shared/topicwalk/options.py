"""The options of a classification, the same in Python, on the command line and over HTTP."""

from dataclasses import dataclass, field
from typing import Any, Literal, get_args

from topicwalk.errors import OptionsError
from topicwalk.language_codes import checked_code

Method = Literal["weighted", "paths"]
AnnotatorName = Literal["pack", "spotlight"]
ExtractorName = Literal["pack", "sparql"]
VectorizerName = Literal["pack", "neo4j"]

STARTER = "starter"
MAX_TOPICS = 5_000
MAX_TREE_TOPICS = 50_000
MAX_DISCOVERED = 500
MAX_LEVELS = 100
MAX_CATEGORIES = 1_000


@dataclass(frozen=True)
class Options:
    """Plain JSON values only, so that a job can store them and any worker can follow them.

    `topics` is the name of a set or the contents of a topics file, never a path. `topic` adds
    names one by one. With neither, the topics are the set `default`. `model` names a learned
    model, which brings its own. `depth` cuts a tree of topics below that level; 0 keeps it whole.
    `language` is that of all texts. Without it, each text's own is told.
    """

    pack: str = STARTER
    topics: str | list[Any] | dict[str, Any] | None = None
    topic: list[str] = field(default_factory=list)
    method: Method = "weighted"
    levels: int = 1
    top: int = 3
    explain: bool = False
    min_relevance: float = 0.0
    categories: int = 0
    annotator: AnnotatorName = "pack"
    extractor: ExtractorName = "pack"
    vectorizer: VectorizerName = "pack"
    model: str | None = None
    depth: int | None = None
    language: str | None = None
    entities: bool = False

    @property
    def with_entities(self) -> bool:
        return self.entities or self.explain

    def __post_init__(self) -> None:
        self._check_choice("method", Method)
        self._check_choice("annotator", AnnotatorName)
        self._check_choice("extractor", ExtractorName)
        self._check_choice("vectorizer", VectorizerName)
        self._check_range("levels", 1, MAX_LEVELS)
        self._check_range("top", 0, 2**31 - 1)
        self._check_range("min_relevance", 0.0, 1.0)
        self._check_range("categories", 0, MAX_CATEGORIES)
        if self.depth is not None:
            self._check_range("depth", 0, MAX_LEVELS)
        if self.language is not None:
            object.__setattr__(self, "language", checked_code(self.language))
        if self.method == "weighted" and self.levels != 1:
            raise OptionsError("levels belongs to the method 'paths': choose that, or leave it out")
        if self.model is not None and (self.topics is not None or self.topic):
            raise OptionsError("a model brings its own topics: give one of the two")
        if self.model is not None and self.method != "weighted":
            raise OptionsError("a model needs the method 'weighted'")
        if self.method == "paths" and self.min_relevance:
            raise OptionsError("the method 'paths' has no relevance: use 'weighted' to filter")

    def check_for_discovery(self, count: int | None) -> None:
        if self.topics is not None or self.topic or self.model:
            raise OptionsError("discovery finds its own topics: give no topics and no model")
        if self.method != "weighted":
            raise OptionsError("discovered topics need the method 'weighted'")
        if count is not None and not (isinstance(count, int) and 1 <= count <= MAX_DISCOVERED):
            raise OptionsError(
                f"count must be a whole number from 1 to {MAX_DISCOVERED}, not {count!r}"
            )

    def _check_choice(self, name: str, choices: object) -> None:
        value = getattr(self, name)
        if value not in get_args(choices):
            raise OptionsError(f"{name} must be {' or '.join(get_args(choices))}, not {value!r}")

    def _check_range(self, name: str, low: float, high: float) -> None:
        value = getattr(self, name)
        if not (isinstance(value, (int, type(low))) and low <= value <= high):
            kind = "a whole number" if isinstance(low, int) else "a number"
            raise OptionsError(f"{name} must be {kind} from {low} to {high}, not {value!r}")
