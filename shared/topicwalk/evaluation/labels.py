"""From the labels in a file to topics."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

from topicwalk.batch import Documents
from topicwalk.documents import ReadOptions, Source, list_sources, read_batches
from topicwalk.documents.columns import is_number, listed_items, listing
from topicwalk.documents.inputs import Inputs
from topicwalk.documents.reader import Note
from topicwalk.errors import InputError, TopicError
from topicwalk.options import MAX_TOPICS
from topicwalk.pipeline import Pipeline
from topicwalk.results import PATH_SEPARATOR
from topicwalk.topics.nesting import path_of
from topicwalk.topics.tree import Tree

LABEL = "label"
BETWEEN = "\t"  # No label has one.
MOST_SPELLINGS = 10 * MAX_TOPICS
_SEPARATOR = re.compile("[;|]")
_END = re.compile(r"^(\w+://.*[/#])(.+)$")
# How R, pandas, Excel and databases write a missing value.
_MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "<na>", "null", "\\n"})
_SHOWN = 5


def as_table(reading: ReadOptions, sources: list[Source]) -> ReadOptions:
    """Where only a table will do, a .txt file is what Excel saves as text."""
    if reading.format is None and all(each.name.lower().endswith(".txt") for each in sources):
        return replace(reading, format="tsv")
    return reading


@contextmanager
def naming_label_field() -> Iterator[None]:
    """Labels are read as a kept column, but a message must name the option that was given."""
    try:
        yield
    except InputError as error:
        raise InputError(str(error).replace("for --keep", "for --label-field")) from error


def read_labelled(
    inputs: Inputs, reading: ReadOptions, field: str | None, pipeline: Pipeline, note: Note | None
) -> Iterator[Documents]:
    """Batches that suit the pipeline. `kept[LABEL]` has each row's labels, `BETWEEN` apart."""
    sources, options = list_sources(inputs), pipeline.options
    given = options.topics is not None or options.topic or options.model
    names = [topic.name for topic in pipeline.chosen.topics] if given else []
    topics = set(spellings_of(names, pipeline.tree if given else None))
    batches = read_batches(
        sources,
        replace(as_table(reading, sources), keep=(field,)) if field else reading,
        max_bytes=pipeline.batch_bytes,
        max_documents=pipeline.batch_documents,
        note=note,
    )
    with naming_label_field():
        for documents, _ in batches:
            values = documents.kept[field] if field else [None] * len(documents)
            labels = [_cell(value, topics, documents, row) for row, value in enumerate(values)]
            yield replace(documents, kept={LABEL: labels})


def _cell(value: Any, topics: set[str], documents: Documents, row: int) -> str:
    try:
        return BETWEEN.join(labels_in(value, topics))
    except InputError as error:
        raise InputError(
            f"document {documents.ids[row]!r}: {error}. Name a nested one as in "
            "--label-field meta.name"
        ) from None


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
    if (listed := listed_items(cell)) is not None:
        return listed
    if all(label_key(part) in topics for part in cell.split(",")):
        cell = cell.replace(",", ";")
    parts = (part.strip() for part in _SEPARATOR.split(cell))
    return [part for part in parts if part.lower() not in _MISSING]


def label_key(name: str) -> str:
    """What all spellings of a label share."""
    key = " ".join(unicodedata.normalize("NFKC", name).casefold().replace("_", " ").split())
    return key.rstrip(".") or key


def labels_as_topics(labels: Counter[str]) -> list[str]:
    """Each label once, in its commonest spelling."""
    if all(is_number(label) or label_key(label) in ("true", "false") for label in labels):
        raise TopicError(
            f"the labels are codes ({listing(sorted(labels)[:_SHOWN])}), which name no subject. "
            "Use --label-field for a column of names, or --topics for a file that defines each code"
        )
    return distinct_labels(label for label, _ in labels.most_common())


def distinct_labels(labels: Iterable[str]) -> list[str]:
    """Each label once, in the spelling that comes first."""
    spellings: dict[str, str] = {}
    for label in labels:
        spellings.setdefault(label_key(label), label)
    return [spellings[key] for key in sorted(spellings)]


def spellings_of(topics: list[str], tree: Tree | None) -> dict[str, list[int]]:
    """Topics by the key of each name that a label may give them, the surest names only.

    In a tree those are its id, its path, the end of its path, and the end of its address.
    """
    kinds: list[list[tuple[str, int]]] = [[(name, at) for at, name in enumerate(topics)]]
    if tree:
        ids, paths = list(enumerate(tree.ids)), list(enumerate(tree.paths))
        kinds = [
            [(id, at) for at, id in ids],
            [(PATH_SEPARATOR.join(path), at) for at, path in paths],
            [(PATH_SEPARATOR.join(p[n:]), at) for at, p in paths for n in range(1, len(p))],
            [(_END.sub(end, id), at) for at, id in ids for end in (r"\2", r"medtop:\2")],
        ]
    spellings: dict[str, list[int]] = {}
    for kind in reversed(kinds):
        found = defaultdict(list)
        for name, at in dict.fromkeys(kind):
            found[label_key(name)].append(at)
        spellings |= found
    return spellings


def match_labels(
    labels: Counter[str], topics: list[str], tree: Tree | None = None
) -> dict[str, int]:
    """The position of each label's topic. Case and spacing count only to tell topics apart."""
    exact = {topic: position for position, topic in enumerate(tree.ids if tree else topics)}
    places, topics = spellings_of(topics, tree), tree.columns(0) if tree else topics
    alike = {key: [topics[at] for at in found] for key, found in places.items()}
    matched, unknown = {}, []
    for label, _ in labels.most_common():
        key = label_key(PATH_SEPARATOR.join(path_of(label)) if tree else label)
        found = [exact[label]] if label in exact else places.get(key, [])
        if len(found) > 1:
            remedy = "give its id or path" if tree else "rename a topic"
            raise TopicError(f"the label {label!r} could be {listing(alike[key])}: {remedy}")
        if found:
            matched[label] = found[0]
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
