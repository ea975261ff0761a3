"""A page's categories as one sparse vector, and the linear scores of such vectors."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from topicwalk.articles.spelling import hash_features
from topicwalk.csr import Csr, offsets_of
from topicwalk.jit import leaf
from topicwalk.text.index import Numbering


class PageFeatures(NamedTuple):
    """Each page's categories, and each distinct category's known features."""

    categories: Csr
    features: Csr


def page_features(
    pages: Sequence[Sequence[str]], vocabulary: Numbering, grow: bool
) -> PageFeatures:
    places: dict[str, int] = {}
    ids = [places.setdefault(name, len(places)) for name in chain.from_iterable(pages)]
    lengths = np.fromiter(map(len, pages), np.int64, len(pages))
    keys = hash_features(list(places))
    features = vocabulary.add(keys.targets) if grow else vocabulary.find(keys.targets)
    return PageFeatures(
        Csr(offsets_of(lengths), np.array(ids, np.int32)),
        Csr(keys.offsets, features).where(features >= 0),
    )


@leaf
def _prominence(position: int) -> float:
    """Editors tend to list the defining category first."""
    return 1 + 2 / (1 + position)


@leaf
def _count(hashed: PageFeatures, page: int, counts: np.ndarray, found: np.ndarray) -> int:
    """Add the page's features to `counts`, list the distinct ones in `found`, and say how many."""
    categories, features = hashed
    size = 0
    for at in range(categories.offsets[page], categories.offsets[page + 1]):
        category, weight = categories.targets[at], _prominence(at - categories.offsets[page])
        for entry in range(features.offsets[category], features.offsets[category + 1]):
            feature = features.targets[entry]
            found[size] = feature
            size += counts[feature] == 0
            counts[feature] += weight
    return size


@leaf
def _weigh(hashed: PageFeatures, rarity: np.ndarray, counts: np.ndarray, vectors: Csr) -> None:
    for page in range(len(vectors.offsets) - 1):
        start = vectors.offsets[page]
        end = start + _count(hashed, page, counts, vectors.targets[start:])
        length = 1e-12
        for at in range(start, end):
            feature = vectors.targets[at]
            vectors.weights[at] = np.sqrt(counts[feature]) * rarity[feature]
            length += vectors.weights[at] ** 2
            counts[feature] = 0
        scale = 1 / np.sqrt(length)
        for at in range(start, end):
            vectors.weights[at] *= scale
        vectors.offsets[page + 1] = end


def vectorize(hashed: PageFeatures, rarity: np.ndarray) -> Csr:
    """Vectors of length 1: damped counts, times each feature's rarity."""
    size = hashed.categories.size
    room = int(hashed.features.lengths()[hashed.categories.targets].sum()) + 1
    vectors = Csr(np.zeros(size + 1, np.int64), np.empty(room, np.int32), np.empty(room, "f4"))
    _weigh(hashed, rarity, np.zeros(len(rarity), np.float32), vectors)
    return vectors.head(size)


@leaf
def add_margins(vectors: Csr, weights: Csr, margins: np.ndarray) -> None:
    """`margins += vectors @ weights`"""
    for page in range(len(margins)):
        row = margins[page]
        for at in range(vectors.offsets[page], vectors.offsets[page + 1]):
            feature, value = vectors.targets[at], vectors.weights[at]
            start, end = weights.offsets[feature], weights.offsets[feature + 1]
            types, values = weights.targets[start:end], weights.weights[start:end]
            if end - start == len(row):  # A full row needs no indices, and runs in SIMD.
                for entry in range(len(row)):
                    row[entry] += value * values[entry]
            else:
                for entry in range(len(types)):
                    row[np.uint32(types[entry])] += value * values[entry]


@leaf
def _weight(weights: Csr, feature: int, type_: int) -> float:
    """Types ascend within a row, so this one stands at its own number or before."""
    start = weights.offsets[feature]
    at = min(weights.offsets[feature + 1] - 1, start + type_)
    while at >= start and weights.targets[at] > type_:
        at -= 1
    return weights.weights[at] if at >= start and weights.targets[at] == type_ else 0.0


@leaf
def find_reasons(
    hashed: PageFeatures, rarity: np.ndarray, weights: Csr, answers: np.ndarray, reasons: np.ndarray
) -> None:
    """For each (page, type), the positions of the categories that alone speak most for the type.

    `reasons` starts as -1. Each row is filled strongest first.
    """
    categories, features = hashed
    for answer in range(len(answers)):
        page, type_ = answers[answer, 0], answers[answer, 1]
        best = second = third = 0.0
        row = reasons[answer]
        for position in range(categories.offsets[page + 1] - categories.offsets[page]):
            category, pull = categories.targets[categories.offsets[page] + position], 0.0
            for entry in range(features.offsets[category], features.offsets[category + 1]):
                feature = features.targets[entry]
                pull += rarity[feature] * _weight(weights, feature, type_)
            if pull > best:
                best, second, third = pull, best, second
                row[0], row[1], row[2] = position, row[0], row[1]
            elif pull > second:
                second, third = pull, second
                row[1], row[2] = position, row[1]
            elif pull > third:
                third, row[2] = pull, position
