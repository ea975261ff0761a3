"""Scoring filled-in sheets at the thesis's two levels."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import msgspec

from topicwalk.documents import ReadOptions, Source, find_column, list_sources, read_records
from topicwalk.documents.columns import listing
from topicwalk.documents.inputs import Inputs
from topicwalk.errors import InputError
from topicwalk.evaluation.labels import as_table, label_key
from topicwalk.evaluation.metrics import mean_scores
from topicwalk.evaluation.sheet import CHOICES
from topicwalk.evaluation.study import RANDOM, STEPS, Entry, Key
from topicwalk.measures import Measures, ratio

# The lowest step at which a topic counts as right.
LEVELS = {"L1": 4, "L2": 3}
RANKS = {1: "first", 2: "second", 3: "third", RANDOM: "random"}
_RATINGS = {
    spelling: number
    for number, (step, choice) in enumerate(zip(STEPS, CHOICES, strict=True), 1)
    for spelling in (str(number), step, choice)
}

# One rater's ratings of one text, in the order of its topics.
Judgment = tuple[Entry, list[int]]


@dataclass(frozen=True)
class Level(Measures):
    """`accuracy` is the share of judgments that accept the first topic. No answer is wrong."""

    accuracy: float


class Group(msgspec.Struct):
    label: str
    judgments: int
    L1: Level
    L2: Level


class StudyScores(msgspec.Struct):
    """`unfinished` counts the texts left out because a rater gave only some of their ratings.

    `ratings` counts each step, for the topics of each rank. `labels` and their `mean` are there
    if the study had labels.
    """

    sheets: int
    texts: int
    judgments: int
    unfinished: int
    L1: Level
    L2: Level
    ratings: dict[str, dict[str, int]]
    labels: list[Group]
    mean: dict[str, Measures]


def score_sheets(inputs: Inputs, key: Key, reading: ReadOptions | None = None) -> StudyScores:
    """Each file is one rater's sheet. Their judgments are pooled."""
    sources = list_sources(inputs)
    begun = [each for source in sources for each in _read(source, key, reading)]
    judgments = [(entry, ratings) for entry, ratings in begun if all(ratings)]
    if not judgments:
        raise InputError("no text has all its ratings yet: fill in the column 'rating'")
    counts = {rank: dict.fromkeys(STEPS, 0) for rank in RANKS.values()}
    by_label = defaultdict(list)
    for entry, ratings in judgments:
        by_label[entry.label].append((entry, ratings))
        for rank, rating in zip(entry.ranks, ratings, strict=True):
            counts[RANKS[rank]][STEPS[rating - 1]] += 1
    groups = [
        Group(label, len(own), **_levels(own)) for label, own in sorted(by_label.items()) if label
    ]
    means = {name: mean_scores([getattr(group, name) for group in groups]) for name in LEVELS}
    return StudyScores(
        sheets=len(sources),
        texts=len(key.texts),
        judgments=len(judgments),
        unfinished=len(begun) - len(judgments),
        ratings=counts,
        labels=groups,
        mean=means if groups else {},
        **_levels(judgments),
    )


def _levels(judgments: list[Judgment]) -> dict[str, Level]:
    """The first topic is the prediction, and every shown topic that is accepted is relevant."""
    firsts = [ratings[entry.ranks.index(1)] for entry, ratings in judgments if 1 in entry.ranks]
    levels = {}
    for name, lowest in LEVELS.items():
        right = sum(rating >= lowest for rating in firsts)
        relevant = sum(rating >= lowest for _, ratings in judgments for rating in ratings)
        own = Measures.of(right, len(firsts), relevant)
        levels[name] = Level(own.precision, own.recall, own.f1, ratio(right, len(judgments)))
    return levels


def _read(source: Source, key: Key, reading: ReadOptions | None) -> list[Judgment]:
    """The texts that have any rating. A missing rating is 0."""
    places = {item: (text, place) for item, text, place in key.items()}
    rated: dict[int, list[int]] = {}
    for where, item, cell in _cells(source, reading):
        if item not in places:
            raise InputError(
                f"{where}: {item[:40]!r} is no item of this key, whose items start with "
                f"{key.study!r}. Give the key that was written with the sheet, and leave the "
                "column 'item' as it is"
            )
        rating = _rating(cell)
        if rating is None:
            raise InputError(f"{where}: the rating {cell[:40]!r} is none of {', '.join(CHOICES)}")
        text, place = places[item]
        ratings = rated.setdefault(text, [0] * len(key.texts[text].topics))
        if ratings[place]:
            raise InputError(f"{where}: {item} is rated twice. Give each rater a file of their own")
        ratings[place] = rating
    return [(key.texts[text], ratings) for text, ratings in rated.items()]


def _cells(source: Source, reading: ReadOptions | None) -> Iterator[tuple[str, str, str]]:
    """The place, item and rating of each rated row, without case or padding."""
    for records in read_records([source], as_table(reading or ReadOptions(), [source])):
        for problem in records.errors.values():
            raise InputError(f"{source.name}: {problem}")
        columns = [_column(records.columns, name, source) for name in ("item", "rating")]
        for index, row in enumerate(records.rows):
            item, rating = (_tidy(row.get(column)) for column in columns)
            if rating:
                yield f"{source.name}, {records.place(index)}", item, rating


def _column(columns: list[str], name: str, source: Source) -> str:
    column = find_column(columns, name)
    if column is None:
        raise InputError(
            f"{source.name} is no rating sheet: it has no column {name!r}, only {listing(columns)}"
        )
    if f"{column} (2)" in columns:
        raise InputError(f"{source.name} has two columns {name!r}: give each rater their own file")
    return column


def _tidy(cell: object) -> str:
    return "" if cell is None else label_key(str(cell))


def _rating(cell: str) -> int | None:
    with suppress(ValueError):  # However the spreadsheet formats its numbers.
        cell = f"{float(cell.replace(',', '.')):g}"
    return _RATINGS.get(cell)
