"""From the labels of examples to topics."""

import re
from collections import Counter
from dataclasses import replace
from typing import Any

from topicwalk.errors import InputError, TopicError
from topicwalk.evaluation.labels import label_key
from topicwalk.options import Options
from topicwalk.pack import Pack
from topicwalk.pipeline import Pipeline

_SEPARATOR = re.compile("[;|]")
# How R, pandas, Excel and databases write a missing value.
_MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "<na>", "null", "\\n"})


def labels_in(value: Any, topics: set[str]) -> list[str]:
    """A cell may have several, as a list or between ; or |. `topics` are known by their keys."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, list | tuple | set | frozenset):
        return [label for each in value for label in labels_in(each, topics)]
    if isinstance(value, dict):
        raise InputError(f"a label is a name or a list of names, not {str(value)[:80]}")
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    cell = "" if value is None else " ".join(str(value).split())
    if label_key(cell) in topics:
        return [cell]
    if all(label_key(part) in topics for part in cell.split(",")):
        cell = cell.replace(",", ";")
    parts = (part.strip() for part in _SEPARATOR.split(cell))
    return [part for part in parts if part.lower() not in _MISSING]


def with_labels(options: Options, labels: Counter[str]) -> Options:
    """With no topics given, the labels are the topics, each in its commonest spelling."""
    if options.topics is not None or options.topic or not labels:
        return options
    spellings: dict[str, str] = {}
    for label, _ in sorted(labels.items(), key=lambda item: (-item[1], item[0])):
        spellings.setdefault(label_key(label), label)
    return replace(options, topic=[spellings[key] for key in sorted(spellings)])


def unnamed_among(options: Options, labels: Counter[str], pack: Pack) -> list[str]:
    """The topics whose examples say all: "Other", a code, or what looks like a typo and is none."""
    keys, unnamed = set(map(label_key, labels)), []
    for topic in Pipeline(options, pack).chosen.topics:
        if label_key(topic.name) not in keys:
            continue
        try:
            if topic.other or topic.name.isdigit():
                unnamed.append(topic.name)
            elif topic.is_name_alone() and len(keys) <= 500:
                Pipeline(Options(topic=[topic.name]), pack).topics  # noqa: B018
        except TopicError:
            unnamed.append(topic.name)
    return unnamed
