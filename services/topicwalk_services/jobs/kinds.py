"""The kinds of job. `classify` has three stages, and the article kinds have one."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from topicwalk.articles import kinds as articles
from topicwalk.batch import Documents
from topicwalk.documents import Checkpoint, ReadOptions, Source, read_batches
from topicwalk.options import Options
from topicwalk.output import Layout
from topicwalk_services.jobs.assets import MODEL_FILE, Asset
from topicwalk_services.jobs.records import Plan, Record

if TYPE_CHECKING:
    from topicwalk.pack import Pack
    from topicwalk.pipeline import Pipeline
    from topicwalk.topics.learned import LearnedModel

    Engine = Pipeline | articles.Predictor

CLASSIFY = "classify"
LEARN = "learn"
"""To clients, a job of the kind `classify` that learns a model and keeps it under a name."""
DISCOVER = "discover"
"""Likewise, one that first finds its topics."""
OPTIONS: dict[str, type] = {CLASSIFY: Options, **articles.KINDS}
_ARTICLE_CHUNK_BYTES = 4 << 20
_MOST_ENTRIES = 1_000_000
_EXPLAINED_ENTRY = 10  # An entry with its evidence is about so many times as large.


def steps_of(kind: str) -> tuple[str, ...]:
    return ("annotate", "extract", "vectorize") if kind == CLASSIFY else ("predict",)


def _options(plan: Plan) -> Any:
    return OPTIONS[plan.kind](**plan.options)


def _engine(options: Any, folders: dict[str, Path], learned: bytes | None) -> Engine:
    from topicwalk.pack import open_pack
    from topicwalk.pipeline import Pipeline
    from topicwalk.topics.learned import LearnedModel

    pack = open_pack(folders["pack"]) if "pack" in folders else None
    model = folders["model"] / MODEL_FILE if "model" in folders else None
    if not isinstance(options, Options):
        return articles.open_predictor(options, pack, model)
    if options.model is None:
        return Pipeline(options, pack)
    # Never without the model itself: the pipeline would take its name for a path on this machine.
    content = model.read_bytes() if model else learned or b""
    return Pipeline(options, pack, LearnedModel.from_bytes(content, "the model's file"))


def prepare(
    kind: str, options: Any, learned: bytes | None = None
) -> tuple[Engine, Plan, dict[str, Asset]]:
    """On the gateway: check the options against its packs and models, and say what workers need.

    `learned` is the file of the topic model that the options name.
    """
    engine = _engine(options, {}, learned)
    values = asdict(options)
    assets = {"pack": Asset.of_pack(engine.pack)} if engine.pack else {}
    if isinstance(engine, articles.Predictor):
        if engine.model_id and engine.model_file:
            assets["model"] = Asset(engine.model_id, {MODEL_FILE: engine.model_file})
        sizes = _ARTICLE_CHUNK_BYTES, engine.batch_documents, 0
    else:
        if learned:
            engine.vectorizer  # noqa: B018  It refuses a model that does not fit the pack.
            values["pack"] = engine.pack.name
            content_id = hashlib.sha256(learned).hexdigest()[:32]
            assets["model"] = Asset(content_id, {MODEL_FILE: learned})
        sizes = engine.batch_bytes, engine.batch_documents, len(engine.topics)
    tree = not isinstance(engine, articles.Predictor) and bool(engine.tree)
    content_ids = {role: asset.content_id for role, asset in assets.items()}
    return engine, _bounded(Plan(kind, values, content_ids, *sizes, tree=tree)), assets


def learned_plan(plan: Plan, pack: Pack, model: LearnedModel) -> Plan:
    """How a job classifies with the model that it has learned, which may have other topics."""
    from topicwalk.pipeline import Pipeline

    options: dict[str, Any] = plan.options | {"topics": None, "topic": [], "model": "learned"}
    learned = Pipeline(Options(**options), pack, model)
    count, tree = len(learned.topics), bool(learned.tree)
    return _bounded(replace(plan, options=options, topic_count=count, tree=tree))


def discovered_plan(plan: Plan, content: dict[str, Any]) -> Plan:
    options = plan.options | {"topics": content}
    return _bounded(replace(plan, options=options, topic_count=len(content["topics"]), tree=False))


def _bounded(plan: Plan) -> Plan:
    rows = most_rows(plan) // (_EXPLAINED_ENTRY if plan.options["explain"] else 1)
    return replace(plan, chunk_documents=min(plan.chunk_documents, max(rows, 1)))


def most_rows(plan: Plan) -> int:
    """How many rows may be in memory at once. A row with thousands of topics is large."""
    top = plan.options["top"]
    width = min(top or plan.topic_count, plan.topic_count) if plan.kind == CLASSIFY else top
    return _MOST_ENTRIES // max(1, width + plan.options.get("categories", 0))


def open_engine(plan: Plan, folders: dict[str, Path], learned: bytes | None = None) -> Engine:
    """On a worker, from the assets that it fetched, and any model that the job has learned."""
    return _engine(_options(plan), folders, learned)


def read_chunks(
    plan: Plan,
    reading: ReadOptions,
    sources: list[Source],
    start: Checkpoint | None = None,
    note: Callable[[str], None] | None = None,
) -> Iterator[tuple[Documents, Checkpoint]]:
    common: dict[str, Any] = {"start": start, "note": note}
    common |= {"max_bytes": plan.chunk_bytes, "max_documents": plan.chunk_documents}
    if plan.kind == CLASSIFY:
        return read_batches(sources, reading, **common)
    return articles.read_batches(sources, reading=reading, **common)


def layout_of(record: Record) -> Layout:
    options = _options(record.plan)
    if isinstance(options, Options):
        return Layout.of(options, record.plan.topic_count, record.reading["keep"], record.plan.tree)
    return articles.layout_of(options)
