"""Requests and answers. They check what comes in, and the OpenAPI document is made from them."""

import dataclasses
from datetime import datetime
from typing import Any, Literal, get_type_hints

from pydantic import BaseModel, ConfigDict, Field, create_model, model_validator

from topicwalk.documents import ReadOptions
from topicwalk.documents.options import Format
from topicwalk.errors import OptionsError
from topicwalk.output import FORMATS
from topicwalk_services.jobs import kinds
from topicwalk_services.jobs.catalog import ID_PATTERN

MAX_WAIT_SECONDS = 60


class Request(BaseModel):
    """A misspelt option is refused, since ignoring it would give other results than were meant."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


def _options_model(kind: str) -> type[Request]:
    """The fields of the library's dataclass, so that the two cannot drift apart."""
    hints = get_type_hints(kinds.OPTIONS[kind])
    fields: dict[str, Any] = {}
    for field in dataclasses.fields(kinds.OPTIONS[kind]):
        default = field.default_factory() if callable(field.default_factory) else field.default
        fields[field.name] = hints[field.name], ... if default is dataclasses.MISSING else default
    return create_model(f"{kind.title()}Options", __base__=Request, **fields)


OPTIONS = {kind: _options_model(kind) for kind in kinds.OPTIONS}
LIST_FIELDS = ("topic", "text_field", "keep")
SWITCHES = ("explain", "entities", "check", "lines", "no_header", "partial", "bom", "adapt")


class Reading(Request):
    text_field: list[str] = Field([], max_length=1_000)
    id_field: str | None = None
    keep: list[str] = Field([], max_length=1_000)
    lines: bool = False
    input_format: Format | None = None
    encoding: str | None = None
    sheet: str | None = None
    no_header: bool = False

    def options(self) -> ReadOptions:
        return ReadOptions(
            tuple(self.text_field),
            self.id_field,
            tuple(self.keep),
            self.lines,
            self.input_format,
            self.encoding,
            self.sheet,
            self.no_header,
        )


class Submission(Request):
    kind: Literal[(*kinds.OPTIONS, kinds.LEARN, kinds.DISCOVER)] = kinds.CLASSIFY  # type: ignore[valid-type]
    filename: str | None = Field(None, max_length=255, description="Its ending tells the format.")
    source: str | None = Field(
        None, max_length=4096, description="A file, folder or glob under the input root."
    )
    overwrites: str | None = Field(
        None,
        pattern=r"^[0-9]{1,20}:-?[0-9]{1,30}:",
        max_length=1024,
        description="SIZE:MTIME_NS:NAME of a file that the rows will replace. "
        "The job is refused if `source` includes it.",
    )


Label = str | int | float | bool | list[str | int | float] | None


class Example(BaseModel):
    text: str
    label: Label

    @model_validator(mode="before")
    @classmethod
    def _from_pair(cls, given: Any) -> Any:
        is_pair = isinstance(given, list) and len(given) == 2
        given = {"text": given[0], "label": given[1]} if is_pair else given
        if not (isinstance(given, dict) and {"text", "label"} <= given.keys()):
            raise ValueError('each is an object with a "text" and a "label"')
        return given


class LearningOptions(Request):
    adapt: bool = Field(False, description="Learn from a sample of the input, then classify it.")
    seed: int = Field(0, ge=0, lt=1 << 32, description="It chooses the sample.")
    name: str | None = Field(None, description="With the kind `learn`: the new model's name.")
    label_field: str | None = Field(
        None, min_length=1, description="With the kind `learn`: rows with a label are examples."
    )
    examples: list[Example] | None = Field(None, description="With the kind `learn`.")
    count: int | None = Field(None, description="With the kind `discover`: how many topics.")


class StatusQuery(Request):
    wait: float = Field(
        0, ge=0, description=f"Seconds to wait for the job's end; {MAX_WAIT_SECONDS} at most."
    )


class ListQuery(Request):
    limit: int = Field(50, ge=1, le=1_000)
    before: str | None = Field(None, pattern=f"^{ID_PATTERN}$", description="A page's `next`.")


class ResultsQuery(Request):
    format: Literal[FORMATS] = "jsonl"  # type: ignore[valid-type]
    offset: int = Field(0, ge=0)
    limit: int | None = Field(None, ge=0)
    partial: bool = Field(False, description="Give the rows that there are so far.")
    bom: bool = Field(False, description="Start CSV or TSV with a byte-order mark, for Excel.")


class TopicsQuery(Request):
    pack: str | None = None
    q: str | None = Field(None, max_length=300, description="Search the categories.")
    limit: int = Field(20, ge=1, le=200)


class TopicsFileQuery(Request):
    filename: str = Field(max_length=255, description="Its ending tells the format.")
    pack: str | None = None


# Spotlight's parameters that are only taken at their defaults, with the reason.
_NOT_HONOURED = {
    "url": ("", "this gateway fetches no page. Send its text"),
    "sparql": ("", "this gateway runs no query. Filter the answer"),
    "types": ("", "the pack knows no DBpedia types. Filter the answer"),
    "spotter": ("default", "there is only the spotter Default"),
    "disambiguator": ("default", "there is only the disambiguator Default"),
    "coreferenceResolution": ("true", "a surname always takes the article of the full name"),
}


class SpotlightQuery(Request):
    text: str = Field(pattern=r"\S")
    confidence: float = Field(0.5, ge=0, le=1, description="The least score of a link.")
    support: int = Field(0, description="The fewest links that its article must have.")
    policy: Literal["whitelist", "blacklist"] = Field(
        "whitelist", description="It is of a filter on types, and so changes nothing."
    )

    @model_validator(mode="before")
    @classmethod
    def _without_defaults(cls, given: dict[str, str]) -> dict[str, str]:
        for name in filter(given.__contains__, _NOT_HONOURED):
            default, reason = _NOT_HONOURED[name]
            if given.pop(name).lower() != default:
                raise OptionsError(f"{name} cannot be honoured: {reason}")
        return given


class Counts(BaseModel):
    done: int
    ok: int
    no_evidence: int
    error: int


JobState = Literal["queued", "running", "succeeded", "failed", "cancelled"]


class Choice(BaseModel):
    option: str
    choices: list[str]


class JobStatus(BaseModel):
    id: str
    kind: str
    name: str
    state: JobState
    learning: bool = Field(description="It is learning its model, and has no rows yet.")
    counts: Counts
    total: int | None = Field(description="Known once the whole input has been read.")
    progress: float | None = Field(description="From 0 to 1; an estimate until `total` is known.")
    rate: float | None = Field(description="Documents a second.")
    seconds_left: float | None
    waiting: str | None = Field(description="What holds the job up. It goes on by itself.")
    error: str | None = Field(description="Why the job failed.")
    choice: Choice | None = Field(description="The sheets or columns, if naming one would help.")
    notes: list[str] = Field(description="What the reader noticed about the input.")
    unknown: dict[str, int] = Field(description="Names that a stage was given and did not know.")
    created: datetime
    finished: datetime | None
    options: dict[str, Any]
    pack: str | None = Field(description="The pack's content id.")


class JobList(BaseModel):
    jobs: list[JobStatus]
    next: str | None


class ExampleDocument(BaseModel):
    id: str
    score: float
    text: str


class SampledDocument(ExampleDocument):
    topic: str = Field(description="The first one, in a tree with its parents. It may be empty.")


class TopicSummary(BaseModel):
    name: str
    documents: int = Field(description="The rows that rank it first.")
    share: float = Field(description="`documents` as a share of the rows that are ok.")
    score: float = Field(description="The sum of its scores in all rows.")
    paths: int = Field(0, description="With the method `paths`: the sum of its paths.")
    examples: list[ExampleDocument]
    id: str = Field("", description="In a tree, if some row gives this very topic.")
    topics: list["TopicSummary"] = Field(
        [], description="In a tree: its branches, which it adds up."
    )


class Summary(BaseModel):
    id: str
    state: JobState
    counts: Counts
    topics: list[TopicSummary]
    languages: dict[str, int] = Field(description="The rows in each language, the most first.")
    sample: list[SampledDocument] = Field(description="Some rows at random, to check.")
    report: dict[str, Any] = Field(
        default={}, description="What the job learned or found, once it has."
    )


class ModelInfo(BaseModel):
    name: str
    pack: str
    topics: list[str]
    examples: int = Field(description="The labelled texts that it was learned from.")
    texts: int = Field(description="The unlabelled ones.")
    words: int
    bytes: int


class ModelList(BaseModel):
    models: list[ModelInfo]


class Problem(BaseModel):
    title: str
    status: int
    detail: str
