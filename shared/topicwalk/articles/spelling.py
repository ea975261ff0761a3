"""What the spelling of a title or a category's name tells, as hashed features in any script.

Stored models hold these keys, so a change here needs new versions of their formats.
"""

import functools
from collections.abc import Sequence

import numpy as np

from topicwalk.csr import Csr, offsets_of
from topicwalk.jit import inner, leaf
from topicwalk.text import alphabet as kind
from topicwalk.text.alphabet import Alphabet, current_alphabet
from topicwalk.text.tokens import mix

# The kinds of feature, which the lowest four bits of a key hold.
WORD, PREFIX, SUFFIX, LOWER_WORD, PAIR, DECADE, HEAD, ENDS, NAME = range(9)
FIRST, LAST, SHAPE, ENDING = range(9, 13)  # These tell a name's form more than its subject.

MAX_NAME = 255  # MediaWiki's own limit. Any further characters are not read.
PREPOSITIONS = ("in", "of", "from", "by", "at", "for", "to", "on", "with", "about", "involving")

_BASE = np.uint64(kind.BASE)
_NUMBER = np.uint64(1)
_NONE = np.uint64(0)
_STEM, _SUFFIX = 5, 4
_KEYS_PER_WORD, _KEYS_PER_NAME = 5, 8


@inner
def _key(feature: int, value: np.uint64) -> np.uint64:
    return mix(value + np.uint64(feature) * _BASE) << np.uint64(4) | np.uint64(feature)


@leaf
def _hash(codes: np.ndarray, start: int, end: int, alphabet: Alphabet) -> np.uint64:
    value = _NONE
    for at in range(start, end):
        value = value * alphabet.factors[codes[at]] + alphabet.terms[codes[at]]
    return value


@inner
def _word_end(codes: np.ndarray, start: int, end: int, kinds: np.ndarray) -> int:
    """A number is a word by itself, and so is each character of a script without spaces."""
    first = kinds[codes[start]]
    same = 0 if first & kind.SOLO else kind.DIGIT if first & kind.DIGIT else kind.DIGIT - 1
    at = start + 1
    while at < end and kinds[codes[at]] & (same | kind.MARK):
        at += 1
    return at


@inner
def _hash_name(
    codes: np.ndarray, alphabet: Alphabet, prepositions: np.ndarray, keys: np.ndarray, size: int
) -> int:
    """Write the keys of one name from `keys[size]` on, and return the new size."""
    at, end = 0, len(codes)
    first = previous = head = decade = shape = _NONE
    while at < end:
        case = alphabet.kinds[codes[at]]
        if not case & (kind.LETTER | kind.SOLO):
            shape = shape * _BASE + np.uint64(codes[at])
            at += 1
            continue
        stop = _word_end(codes, at, end, alphabet.kinds)
        word = _NUMBER if case & kind.DIGIT else _hash(codes, at, stop, alphabet)
        shape = shape * _BASE + np.uint64(case)
        keys[size] = _key(WORD, word)
        size += 1
        if word != _NUMBER:
            keys[size] = _key(PREFIX, _hash(codes, at, min(stop, at + _STEM), alphabet))
            keys[size + 1] = _key(SUFFIX, _hash(codes, max(at, stop - _SUFFIX), stop, alphabet))
            size += 1 + (stop - at > _STEM)
        elif stop - at == 4:
            decade = _hash(codes, at, stop - 1, alphabet)
        if case & kind.LOWER:
            keys[size] = _key(LOWER_WORD, word)
            size += 1
        if first == _NONE:
            first = word
        else:
            keys[size] = _key(PAIR, mix(previous) + word)
            size += 1
            for preposition in prepositions:
                if head == _NONE and word == preposition:
                    head = previous
        previous, at = word, stop
    for feature, value in (
        (NAME, _hash(codes, 0, end, alphabet)),
        (HEAD, previous if head == _NONE else head),
        (DECADE, _NONE if decade == _NONE else mix(decade) + previous),
        (ENDS, _NONE if first == previous else mix(first) + previous),
        (FIRST, first),
        (LAST, previous),
        (SHAPE, shape),
        (ENDING, _hash(codes, max(0, end - 2), end, alphabet)),
    ):
        keys[size] = _key(feature, value)
        size += value != _NONE
    return size


@leaf
def _hash_names(names: Csr, alphabet: Alphabet, prepositions: np.ndarray, keys: Csr) -> None:
    for name in range(len(names.offsets) - 1):
        start = names.offsets[name]
        codes = names.targets[start : min(names.offsets[name + 1], start + MAX_NAME)]
        size = keys.offsets[name]
        keys.offsets[name + 1] = _hash_name(codes, alphabet, prepositions, keys.targets, size)


def _code_points(names: Sequence[str]) -> Csr:
    codes = np.frombuffer("".join(names).encode("utf-32-le", "replace"), np.uint32)
    lengths = np.fromiter(map(len, names), np.int64, len(names))
    return Csr(offsets_of(lengths), np.minimum(codes, kind.LAST))


@functools.cache
def _prepositions() -> np.ndarray:
    words = [_code_points([word]).targets for word in PREPOSITIONS]
    return np.array([_hash(word, 0, len(word), current_alphabet()) for word in words], np.uint64)


def hash_features(names: Sequence[str]) -> Csr:
    """The 64-bit keys of each name's features."""
    codes = _code_points(names)
    room = _KEYS_PER_WORD * len(codes.targets) + _KEYS_PER_NAME * len(names)
    keys = Csr(np.zeros(len(names) + 1, np.int64), np.empty(room, np.uint64))
    _hash_names(codes, current_alphabet(), _prepositions(), keys)
    return keys.head(len(names))


def kinds_of(keys: np.ndarray) -> np.ndarray:
    return (keys & np.uint64(15)).astype(np.uint8)
