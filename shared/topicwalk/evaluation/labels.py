"""From the labels in a file to topics."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

from topicwalk.batch import Documents
from topicwalk.documents import ReadOptions, Source, list_sources, read_batches
from topicwalk.documents.columns import is_number, listing
from topicwalk.documents.inputs import Inputs
from topicwalk.documents.reader import Note
from topicwalk.errors import InputError, TopicError
from topicwalk.pipeline import Pipeline

LABEL = "label"
# How R, pandas, Excel and databases write a missing value.
_MISSING = frozenset({"na", "n/a", "#n/a", "nan", "<na>", "null", "\\n"})
_SHOWN = 5


def as_table(reading: ReadOptions, sources: list[Source]) -> ReadOptions:
    """Where only a table will do, a .txt file is what Excel saves as text."""
    if reading.format is None and all(each.name.lower().endswith(".txt") for each in sources):
        return replace(reading, format="tsv")
    return reading


def read_labelled(
    inputs: Inputs, reading: ReadOptions, field: str | None, pipeline: Pipeline, note: Note | None
) -> Iterator[Documents]:
    """Batches that suit the pipeline. `kept[LABEL]` holds each label, or "" where there is none."""
    sources = list_sources(inputs)
    batches = read_batches(
        sources,
        replace(as_table(reading, sources), keep=(field,)) if field else reading,
        max_bytes=pipeline.batch_bytes,
        max_documents=pipeline.batch_documents,
        note=note,
    )
    try:
        for documents, _ in batches:
            values = documents.kept[field] if field else [None] * len(documents)
            labels = [_label(value, documents, row) for row, value in enumerate(values)]
            yield replace(documents, kept={LABEL: labels})
    except InputError as error:
        raise InputError(str(error).replace("for --keep", "for --label-field")) from error


def _label(value: Any, documents: Documents, row: int) -> str:
    if isinstance(value, list) and len(value) <= 1:
        value = value[0] if value else None
    if isinstance(value, list | dict):
        raise InputError(
            f"the label of document {documents.ids[row]!r} is not one name: {str(value)[:80]}. "
            "Give each document its main label, and name a nested one as in --label-field meta.name"
        )
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    label = "" if value is None else " ".join(str(value).split())
    return "" if label.lower() in _MISSING else label


def label_key(name: str) -> str:
    """What all spellings of a label share."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().replace("_", " ").split())


def labels_as_topics(labels: Counter[str]) -> list[str]:
    """Each label once, in its commonest spelling."""
    if all(is_number(label) or label_key(label) in ("true", "false") for label in labels):
        raise TopicError(
            f"the labels are codes ({listing(sorted(labels)[:_SHOWN])}), which name no subject. "
            "Use --label-field for a column of names, or --topics for a file that defines each code"
        )
    spellings: dict[str, str] = {}
    for label, _ in labels.most_common():
        spellings.setdefault(label_key(label), label)
    return [spellings[key] for key in sorted(spellings)]


def match_labels(labels: Counter[str], topics: list[str]) -> dict[str, int]:
    """The position of each label's topic. Case and spacing count only to tell topics apart."""
    exact = {topic: position for position, topic in enumerate(topics)}
    alike = defaultdict(list)
    for topic in topics:
        alike[label_key(topic)].append(topic)
    matched, unknown = {}, []
    for label, _ in labels.most_common():
        found = [label] if label in exact else alike.get(label_key(label), [])
        if len(found) > 1:
            raise TopicError(f"the label {label!r} could be {listing(found)}: rename a topic")
        if found:
            matched[label] = exact[found[0]]
        else:
            unknown.append(label)
    if unknown:
        shown = ", ".join(_described(label, labels[label], alike) for label in unknown[:_SHOWN])
        more = f" and {len(unknown) - _SHOWN:,} more" if len(unknown) > _SHOWN else ""
        raise TopicError(
            f"some labels are no topic: {shown}{more}. The topics are {listing(topics)}. Add the "
            "labels with --topic, or give no topics, and the file's labels become the topics"
        )
    return matched


def _described(label: str, count: int, alike: dict[str, list[str]]) -> str:
    near = get_close_matches(label_key(label[:100]), alike, n=1, cutoff=0.75)
    hint = f"; is it {alike[near[0]][0]!r}?" if near else ""
    return f"{label[:60]!r} ({count:,} {'row' if count == 1 else 'rows'}{hint})"
