"""Products, groups and rankings of sparse tables whose weights are all above zero.

Each row is summed in its own order, so a document's figures never depend on its batch.
"""

import numpy as np

from topicwalk.csr import Csr, offsets_of
from topicwalk.jit import kernel, leaf, prefetch

_INSERTED = 256  # Up to so many are kept in order by insertion, which beats a sort.


@kernel
def _product(
    left: tuple[np.ndarray, np.ndarray, np.ndarray],
    right: tuple[np.ndarray, np.ndarray, np.ndarray],
    width: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    left_offsets, left_targets, left_weights = left
    right_offsets, right_targets, right_weights = right
    room = 1
    for row in range(len(left_offsets) - 1):
        terms = 0
        for inner in left_targets[left_offsets[row] : left_offsets[row + 1]]:
            terms += right_offsets[inner + 1] - right_offsets[inner]
        room += min(terms, width)

    offsets = np.zeros(len(left_offsets), np.int64)
    targets, weights = np.empty(room, np.int32), np.empty(room, right_weights.dtype)
    sums = np.zeros(width, right_weights.dtype)
    end = np.uint64(0)  # Unsigned indices spare Numba its test for negative ones.
    for row in range(len(left_offsets) - 1):
        for at in range(np.uint64(left_offsets[row]), np.uint64(left_offsets[row + 1])):
            inner, factor = left_targets[at], left_weights[at]
            for term in range(np.uint64(right_offsets[inner]), np.uint64(right_offsets[inner + 1])):
                column = np.uint32(right_targets[term])
                before = sums[column]
                sums[column] = after = before + factor * right_weights[term]
                targets[end] = column
                end += np.uint64(before == 0 and after > 0)
        offsets[row + 1] = end
        for at in range(np.uint64(offsets[row]), end):
            weights[at] = sums[np.uint32(targets[at])]
            sums[np.uint32(targets[at])] = 0
    return offsets, targets[:end], weights[:end]


def product(left: Csr, right: Csr, width: int) -> Csr:
    """The targets of `left` are rows of `right`, whose own targets are below `width`."""
    return Csr(*_product(tuple(left), tuple(right), width))


def added(first: Csr, second: Csr, width: int) -> Csr:
    pairs = np.arange(2 * first.size, dtype=np.int32).reshape(2, -1).T.ravel()
    both = Csr(2 * np.arange(first.size + 1), pairs, np.ones(len(pairs), np.float32))
    return product(both, first.followed_by(second), width)


@kernel
def distinct(ids: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct ids in the order in which they first come, and each one's place there."""
    size = 16
    while size < 2 * len(ids):
        size *= 2
    slots = np.zeros(size, np.int32)
    found, places = np.empty_like(ids), np.empty_like(ids)
    count = 0
    for at in range(len(ids)):
        slot = ids[at] * 0x9E3779B1 >> 12 & size - 1
        while slots[slot] and found[slots[slot] - 1] != ids[at]:
            slot = slot + 1 & size - 1
        if not slots[slot]:
            found[count] = ids[at]
            count += 1
            slots[slot] = count
        places[at] = slots[slot] - 1
    return found[:count], places


@leaf
def _sort_into(sources: np.ndarray, places: np.ndarray, order: np.ndarray) -> None:
    for at in range(len(sources)):
        prefetch(places, sources[min(at + 24, len(sources) - 1)])
        prefetch(order, places[sources[min(at + 12, len(sources) - 1)]])
        order[places[sources[at]]] = at
        places[sources[at]] += 1


def grouped(sources: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
    """The offsets of rows made from these sources, and the order that puts items into them."""
    offsets, order = offsets_of(np.bincount(sources, minlength=size)), np.empty(len(sources), "i4")
    _sort_into(sources.astype(np.int32, copy=False), offsets.copy(), order)
    return offsets, order


@kernel
def _shares(offsets: np.ndarray, values: np.ndarray) -> np.ndarray:
    shares = np.empty(len(values), np.float64)
    for row in range(len(offsets) - 1):
        total = 0.0
        for at in range(np.uint64(offsets[row]), np.uint64(offsets[row + 1])):
            total += values[at]
        for at in range(np.uint64(offsets[row]), np.uint64(offsets[row + 1])):
            shares[at] = values[at] / total
    return shares


def shares(rows: Csr) -> Csr:
    """Each row scaled to add up to 1."""
    return Csr(rows.offsets, rows.targets, _shares(rows.offsets, rows.weights))


@kernel
def _best(
    offsets: np.ndarray, targets: np.ndarray, weights: np.ndarray, count: int
) -> tuple[np.ndarray, np.ndarray]:
    kept = np.zeros(len(offsets), np.int64)
    order = np.empty(min(len(targets), count * len(offsets)) + 1, np.int64)
    for row in range(len(offsets) - 1):
        start = end = kept[row]
        least = 0.0
        for at in range(offsets[row], offsets[row + 1]):
            if weights[at] < least:
                continue
            place = end
            while place > start:
                other = order[place - 1]
                if (weights[other], -targets[other]) > (weights[at], -targets[at]):
                    break
                order[place] = other
                place -= 1
            order[place] = at
            end = min(end + 1, start + count)
            if end - start == count:
                least = weights[order[end - 1]]
        kept[row + 1] = end
    return kept, order[: kept[-1]]


def best(rows: Csr, count: int) -> tuple[np.ndarray, np.ndarray]:
    """New offsets, and the positions of each row's `count` heaviest. 0 keeps all."""
    if not 0 < count <= _INSERTED:
        count = min(count or len(rows.targets), int(rows.lengths().max(initial=1)))
    return _best(*rows, count) if count <= _INSERTED else rows.ranked(count)


@kernel
def _best_columns(
    table: np.ndarray, beside: np.ndarray, count: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    counts, columns = np.zeros(len(table), np.int64), np.empty(len(table) * count + 1, np.int32)
    values, others = np.empty(len(columns), np.float32), np.empty(len(columns), np.float32)
    end = 0
    for row in range(len(table)):
        start, least = end, np.float32(0)
        for column in range(table.shape[1]):
            value = table[row, column]
            if value > least:
                place = end
                while place > start and values[place - 1] < value:
                    columns[place], values[place] = columns[place - 1], values[place - 1]
                    place -= 1
                columns[place], values[place] = column, value
                end = min(end + 1, start + count)
                if end - start == count:
                    least = values[end - 1]
        for place in range(start, end):
            others[place] = beside[row, columns[place]]
        counts[row] = end - start
    return counts, columns[:end], values[:end], others[:end]


def best_columns(table: np.ndarray, beside: np.ndarray, count: int) -> tuple[np.ndarray, ...]:
    """As `best`, for a dense table: how many each row keeps, their columns, and both values."""
    count = min(count or table.shape[1], table.shape[1])
    if count <= _INSERTED:
        return _best_columns(table, beside, count)
    order = np.argsort(-table, axis=1, kind="stable")[:, :count]
    values, others = (np.take_along_axis(each, order, axis=1) for each in (table, beside))
    kept = values > 0
    return kept.sum(axis=1), order[kept].astype(np.int32), values[kept], others[kept]
