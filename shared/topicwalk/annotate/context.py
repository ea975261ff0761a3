"""The subject of the words around a name, and how well an article fits it."""

from typing import NamedTuple

import numpy as np

from topicwalk.jit import inner, prefetch, whole_dot
from topicwalk.pack import Pack
from topicwalk.pack.vectors import DIMENSIONS, SENSE_DIMENSIONS, SENSE_UNIT
from topicwalk.text.occurrences import Found

_REACH = 24  # So many words on each side.
_PRIOR = 0.5  # Added to the square of their sum, so that one word proves little.
_UNIT = 256
_AHEAD = 6
_LOW, _HIGH, _NEAR = range(3)


class Context(NamedTuple):
    """The pack's tables, and a window that slides over one text's words.

    `sums` is the window's vector, `own` that without the name, and `direction` the same in whole
    numbers, whose products `shrink` makes cosines. `window` has its first word, its end, and the
    first word of the name.
    """

    values: np.ndarray
    scales: np.ndarray
    senses: np.ndarray
    subject_words: np.ndarray
    sums: np.ndarray
    own: np.ndarray
    direction: np.ndarray
    shrink: np.ndarray
    window: np.ndarray

    @staticmethod
    def of(pack: Pack) -> "Context":
        sums, own = np.empty((2, SENSE_DIMENSIONS), np.float32)
        room = sums, own, np.zeros(SENSE_DIMENSIONS, np.int16), np.empty(1), np.empty(3, np.int64)
        return Context(
            pack.vectors.values, pack.vectors.scales, pack.senses, pack.subject_words, *room
        )


@inner
def _add(context: Context, word: int, sign: float, sums: np.ndarray) -> None:
    vector, factor = context.values[word], np.float32(sign) * context.scales[word]
    for axis in range(SENSE_DIMENSIONS):
        sums[axis] += factor * np.float32(vector[axis])


@inner
def begin(context: Context, first_word: int) -> None:
    context.window[:] = first_word
    context.sums[:] = 0


@inner
def move(context: Context, words: Found, text: int, start: int, end: int) -> None:
    """To the name at this span, which is never before the last."""
    low, high, near = context.window[_LOW], context.window[_HIGH], context.window[_NEAR]
    last = words.offsets[text + 1]
    while near < last and words.spans[near, 1] <= start:
        near += 1
    if high < near - _REACH:
        begin(context, near - _REACH)
        low = high = near - _REACH
    while high < min(near + _REACH, last):
        coming = words.ids[min(high + _AHEAD, last - 1)]
        prefetch(context.values, coming * DIMENSIONS)
        prefetch(context.scales, coming)
        _add(context, words.ids[high], 1.0, context.sums)
        high += 1
    while low < near - _REACH:
        _add(context, words.ids[low], -1.0, context.sums)
        low += 1
    context.window[_LOW], context.window[_HIGH], context.window[_NEAR] = low, high, near
    own = context.own
    for axis in range(SENSE_DIMENSIONS):
        own[axis] = context.sums[axis]
    while near < high and words.spans[near, 0] < end:  # A name has no vote on itself.
        _add(context, words.ids[near], -1.0, own)
        near += 1
    direction = context.direction
    for axis in range(SENSE_DIMENSIONS):
        direction[axis] = np.int32(own[axis] * np.float32(_UNIT))
    square = whole_dot(direction, direction, SENSE_DIMENSIONS) + _PRIOR * _UNIT**2
    context.shrink[0] = 1 / (np.sqrt(square) * SENSE_UNIT)


@inner
def fit(context: Context, article: int) -> float:
    """The cosine, shrunk if the words say little."""
    product = whole_dot(context.direction, context.senses[article], SENSE_DIMENSIONS)
    return product * context.shrink[0]


@inner
def likeness(context: Context, first: int, second: int) -> float:
    """The cosine between two articles."""
    return (
        whole_dot(context.senses[first], context.senses[second], SENSE_DIMENSIONS) / SENSE_UNIT**2
    )
