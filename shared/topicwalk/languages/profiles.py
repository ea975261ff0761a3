"""How common each word is in each language, and from that the likeliest languages of a text.

The package ships both tables as they are used, so they take no time to open, and only the pages
that are touched take memory. A plainly English text touches only the small one.
"""

import functools
from typing import Any, NamedTuple

import numpy as np

from topicwalk.jit import inner, leaf, prefetch
from topicwalk.language_codes import CODES, IN_ENGLISH, READ, UNTOLD
from topicwalk.languages.tables import FOLDER, ZIPF_STEPS
from topicwalk.pack.arrays import Arrays
from topicwalk.strings import Strings
from topicwalk.text.alphabet import Alphabet
from topicwalk.text.tokens import (
    CAPITAL,
    HAS_LOWER,
    WORDLIKE,
    Tokens,
    first_key,
    is_name,
    tokenize_into,
)

FILE = "profiles.arrays"
FLOOR = 2.0  # The Zipf frequency of a word in a language that does not list it.
# A slot holds the top of a word's key, then a language, then its frequency above the floor.
LANGUAGE_BITS, GAIN_BITS = 7, 6

_TAG_SHIFT = LANGUAGE_BITS + GAIN_BITS
_FIRST_MARKED = len(READ) + 1
_WINDOWS, _WINDOW_BYTES = 3, 300  # What is read of a long text.
_PLAINLY_ENGLISH = 0.4  # The share of its words that must be far commoner in English.
_MARKED = 0.1  # And that must be the marks of a language which is only told.
_RARE = 4.0  # A mark's Zipf frequency in the language that the text seems to be in.
_NAME, _CHARACTER = 0.5, 0.6  # The weights of a name, and of a single letter or ideograph.


class Profiles(NamedTuple):
    """`english` has the tags of plainly English words, and `slots` all words of all languages."""

    english: np.ndarray
    slots: np.ndarray


class Guess(NamedTuple):
    """For each text its two likeliest languages, and the log of the odds between them.

    `evidence` is how much its words say for the first, and `words` how many it has.
    """

    first: np.ndarray
    second: np.ndarray
    margin: np.ndarray
    evidence: np.ndarray
    words: np.ndarray

    def is_all_english(self) -> bool:
        is_sure = self.evidence >= np.maximum(self.words, 0.1)
        return np.count_nonzero(is_sure & (self.first == IN_ENGLISH)) == len(is_sure)


@functools.cache
def open_profiles() -> Profiles:
    arrays = Arrays(FOLDER / FILE)
    return Profiles(arrays["english"], arrays["slots"])


def english_tags(keys: np.ndarray, size: int) -> np.ndarray:
    """Of keys that share a place, the first stays."""
    places, firsts = np.unique(keys & np.uint64(size - 1), return_index=True)
    tags = np.zeros(size, np.uint16)
    tags[places] = keys[firsts] >> np.uint64(48) | np.uint64(1)
    return tags


@inner
def is_plainly_english(english: np.ndarray, tokens: Tokens, count: int) -> bool:
    words = plain = 0
    for at in range(count):
        key = first_key(tokens, at)
        words += tokens.shapes[at] & WORDLIKE != 0
        plain += english[key & np.uint64(len(english) - 1)] == key >> np.uint64(48) | np.uint64(1)
    return plain >= max(_PLAINLY_ENGLISH * words, min(words, 2), 1)


@inner
def _tag(key: np.uint64) -> np.int64:
    return np.int64(key >> np.uint64(32 + _TAG_SHIFT))


@inner
def _language(slot: int) -> np.uint32:
    return np.uint32(slot >> GAIN_BITS & (1 << LANGUAGE_BITS) - 1)


@inner
def _gain(slot: int) -> np.float32:
    return np.float32(slot & (1 << GAIN_BITS) - 1) * np.float32(1 / ZIPF_STEPS)


@leaf
def fill_slots(slots: np.ndarray, keys: np.ndarray, language: int, gains: np.ndarray) -> None:
    """`gains` are in steps above the floor."""
    mask = np.uint64(len(slots) - 1)
    for word in range(len(keys)):
        at = keys[word] & mask
        while slots[at]:
            at = at + np.uint64(1) & mask
        slots[at] = _tag(keys[word]) << _TAG_SHIFT | language << GAIN_BITS | gains[word]


@inner
def _add_tokens(slots: np.ndarray, tokens: Tokens, count: int, sums: np.ndarray) -> float:
    """Returns the number of words."""
    mask, words = np.uint64(len(slots) - 1), 0.0
    for token in range(count):
        prefetch(slots, first_key(tokens, token) & mask)
    for token in range(count):
        key, shape = first_key(tokens, token), tokens.shapes[token]
        weight = _NAME if is_name(shape) else 1.0
        if tokens.ends[token] - tokens.starts[token] == 1:
            weight = _CHARACTER
        words += weight * (shape & (WORDLIKE | CAPITAL | HAS_LOWER) != 0)
        at, tag = key & mask, _tag(key)
        while slots[at]:
            slot = np.int64(slots[at])
            # With no branch to guess wrongly.
            sums[_language(slot)] += np.float32(weight) * _gain(slot * (slot >> _TAG_SHIFT == tag))
            at = at + np.uint64(1) & mask
    return words


@inner
def _count_marks(
    slots: np.ndarray, tokens: Tokens, count: int, rival: int, sums: np.ndarray
) -> None:
    """For each language that is only told: its common words that are rare in the `rival`."""
    mask = np.uint64(len(slots) - 1)
    sums[_FIRST_MARKED:] = 0
    for token in range(count):
        at, tag = first_key(tokens, token) & mask, _tag(first_key(tokens, token))
        is_rare = not is_name(tokens.shapes[token])
        while slots[at] and is_rare:  # The marks were filled in last.
            slot = np.int64(slots[at])
            if slot >> _TAG_SHIFT == tag:
                is_rare = _language(slot) != rival or _gain(slot) < _RARE - FLOOR
                sums[_language(slot)] += _language(slot) >= _FIRST_MARKED
            at = at + np.uint64(1) & mask


@leaf
def _guess(
    data: np.ndarray, offsets: np.ndarray, rows: np.ndarray, letters: Any, slots: np.ndarray,
    priors: np.ndarray, room: Any, sums: np.ndarray, fields: Any,
) -> None:  # fmt: skip
    """Plain tuples are quicker to pass than named ones."""
    alphabet, tokens, out = Alphabet(*letters), Tokens(*room), Guess(*fields)
    for text in range(len(rows)):
        start, end, words = offsets[rows[text]], offsets[rows[text] + 1], 0.0
        windows = _WINDOWS if end - start > _WINDOWS * _WINDOW_BYTES else 1
        size = _WINDOW_BYTES if windows > 1 else end - start
        sums[:], count = 0, 0
        for window in range(windows):
            at = start + (end - start - size) * (2 * window + 1) // (2 * windows)
            while at > start and data[at] & 0xC0 == 0x80:
                at -= 1
            count = tokenize_into(data, at, at + size, alphabet, tokens)
            words += _add_tokens(slots, tokens, count, sums)
        first, second = IN_ENGLISH, UNTOLD
        for each in range(IN_ENGLISH + 1, _FIRST_MARKED):
            if not sums[each]:
                continue
            if sums[each] + priors[each] > sums[first] + priors[first]:
                first, second = each, first
            elif sums[each] + priors[each] > sums[second] + priors[second]:
                second = each
        if not sums[first] and sums[second]:  # English leads by its prior alone.
            first, second = second, first
        margin = sums[first] + priors[first] - sums[second] - priors[second]
        marks = max(_MARKED * count, 1.9)
        for each in range(_FIRST_MARKED, len(sums)):
            if sums[each] > marks:
                _count_marks(slots, tokens, count, first, sums)
                break
        for each in range(_FIRST_MARKED, len(sums)):
            if sums[each] > marks:
                first, marks, margin = each, sums[each], np.inf
        out.first[text], out.second[text], out.margin[text] = first, second, margin
        out.evidence[text], out.words[text] = sums[first], words


def guess(texts: Strings, rows: np.ndarray, alphabet: Alphabet, priors: np.ndarray) -> Guess:
    """By naive Bayes. `priors` are logs to the base 10, by the places in `CODES`."""
    size = len(rows)
    out = Guess(*np.empty((2, size), np.uint8), *np.empty((3, size), np.float32))
    tokens, sums = Tokens.room(_WINDOWS * _WINDOW_BYTES), np.empty(len(CODES), np.float32)
    slots = open_profiles().slots
    _guess(texts.data, texts.offsets, rows, (*alphabet,), slots, priors, (*tokens,), sums, (*out,))
    return out
