"""Cutting text into tokens, and chaining tokens into the key of a phrase."""

from typing import Any, NamedTuple

import numpy as np

from topicwalk.jit import inner
from topicwalk.strings import Strings
from topicwalk.text import alphabet as kind
from topicwalk.text.alphabet import Alphabet

# The shape of a token. Its two lowest bits say what stands before it.
GAP = 3
SOFT_GAP, PAUSE_GAP, STOP_GAP = 0, 1, 2
OPENS_SENTENCE = 4
OPENS_LINE = 8
INITIAL_CAPITAL = 16
INNER_CAPITAL = 32
CAPITAL = INITIAL_CAPITAL | INNER_CAPITAL
HAS_LOWER = 64
WORDLIKE = 128  # More than a number or one letter of an alphabet.
LONG = 256  # Four characters or more.
BEFORE_CLOSER = 512  # Followed by a sign that can end a name, as in "U.S." or "Yahoo!".
COMPOUND = 1024  # It may be several words: a hashtag, or mixed in case or with digits.

_BEFORE = GAP | OPENS_SENTENCE | OPENS_LINE
_BASE = np.uint64(kind.BASE)
_MIXER = np.uint64(0xD6E8FEB86659FD93)


def most_tokens(size: int) -> int:
    """The most tokens in `size` bytes. Of two in a row, one takes a second byte or a gap."""
    return size * 2 // 3 + 2


class Tokens(NamedTuple):
    """Room for the tokens of one text. Starts and ends count code points."""

    hashes: np.ndarray
    shapes: np.ndarray
    starts: np.ndarray
    ends: np.ndarray

    @staticmethod
    def room_for(texts: Strings) -> "Tokens":
        return Tokens.room(int(texts.lengths().max(initial=0)))

    @staticmethod
    def room(text_bytes: int) -> "Tokens":
        """With a token for each byte, which leaves room for the pieces of compounds."""
        size = text_bytes + 2
        return Tokens(
            np.empty(size, np.uint64),
            np.empty(size, np.int16),
            np.empty(size, np.int32),
            np.empty(size, np.int32),
        )


@inner
def mix(value: np.uint64) -> np.uint64:
    value = (value ^ value >> np.uint64(32)) * _MIXER
    return value ^ value >> np.uint64(29)


@inner
def first_key(tokens: Tokens, at: int) -> np.uint64:
    return mix(tokens.hashes[at])


@inner
def next_key(key: np.uint64, tokens: Tokens, at: int) -> np.uint64:
    """The gap counts, so "New York. Times" is not "New York Times", but "St. Louis" is found."""
    return mix((key + np.uint64(tokens.shapes[at] & GAP)) * _BASE + tokens.hashes[at])


@inner
def is_name(shape: int) -> bool:
    """Whether a token has a capital that is not only a sentence's."""
    return shape & (INITIAL_CAPITAL | OPENS_SENTENCE) == INITIAL_CAPITAL


@inner
def _item(array: np.ndarray, at: int) -> Any:
    """An unsigned index spares Numba its test for a negative one."""
    return np.int64(array[np.uint64(at)])


@inner
def decode(data: np.ndarray, at: int, end: int) -> tuple[int, int]:
    """The code point of several bytes that starts at `at`, and its length."""
    lead = _item(data, at)
    length = min(2 if lead < 0xE0 else 3 if lead < 0xF0 else 4, end - at)
    code = lead & 0x7F >> length
    for following in range(at + 1, at + length):
        code = code << 6 | _item(data, following) & 0x3F
    return min(code, kind.LAST), length


@inner
def _is_letter(data: np.ndarray, at: int, end: int, kinds: np.ndarray) -> bool:
    return at < end and data[at] < 0x80 and kinds[data[at]] & kind.LETTER != 0


@inner
def _suffix(data: np.ndarray, at: int, end: int, kinds: np.ndarray) -> tuple[int, int]:
    """The bytes and code points that still belong to a word: C++, C#, and the end of "don't"."""
    byte = data[at]
    size = points = 0
    if byte == 0x2B or byte == 0x23:
        size = points = 2 if byte == 0x2B and at + 1 < end and data[at + 1] == byte else 1
    elif data[at - 1] | 0x20 == 0x6E:
        curly = at + 2 < end and byte == 0xE2 and data[at + 1] == 0x80 and data[at + 2] == 0x99
        quote = 3 if curly else 1 if byte == 0x27 else 0
        if quote and at + quote < end and data[at + quote] | 0x20 == 0x74:
            size, points = quote + 1, 2
    return (0, 0) if size == 0 or _is_letter(data, at + size, end, kinds) else (size, points)


@inner
def _gap_shape(between: int, newlines: int) -> int:
    shape = SOFT_GAP
    if between & kind.STOP or newlines > 1:
        shape = STOP_GAP
    elif between & kind.PAUSE:
        shape = PAUSE_GAP
    if between & kind.OPENER:
        shape |= OPENS_SENTENCE
    return shape | OPENS_LINE if newlines else shape


@inner
def _letter_shape(first: int, rest: int, length: int) -> int:
    both = first | rest
    wordlike = first & (kind.SOLO | kind.UNCASED) != 0 or (length > 1 and both != kind.DIGIT)
    return (
        INITIAL_CAPITAL * (first & kind.UPPER != 0)
        | INNER_CAPITAL * (rest & kind.UPPER != 0)
        | HAS_LOWER * (both & kind.LOWER != 0)
        | WORDLIKE * wordlike
        | LONG * (length > 3)
        | COMPOUND * ((rest & kind.UPPER != 0) & (both & kind.LOWER != 0))
        | COMPOUND * ((both & kind.DIGIT != 0) & (both != kind.DIGIT))
    )


@inner
def tokenize_into(
    data: np.ndarray, start: int, end: int, alphabet: Alphabet, tokens: Tokens
) -> int:
    """Fill `tokens` from the UTF-8 in `data[start:end]`, and return how many there are."""
    kinds, factors, terms = alphabet
    count = 0
    at = start
    skew = start  # The position in bytes, less the position in code points.
    between, newlines = kind.OPENER, 1
    while at < end:
        code, size = _item(data, at), 1
        if code >= 0x80:
            code, size = decode(data, at, end)
        first = _item(kinds, code)
        begin, hashtag = at - skew, at > start and _item(data, at - 1) == 0x23
        at += size
        skew += size - 1
        if not first & (kind.LETTER | kind.SOLO):
            between |= first
            newlines += first & kind.NEWLINE != 0
            continue

        value = terms[np.uint64(code)]
        continues = kind.MARK if first & kind.SOLO else kind.MARK | kind.LETTER
        rest = 0
        while at < end:
            code, size = _item(data, at), 1
            if code >= 0x80:
                code, size = decode(data, at, end)
            following = _item(kinds, code)
            if not following & continues:
                break
            value = value * factors[np.uint64(code)] + terms[np.uint64(code)]
            rest |= following
            at += size
            skew += size - 1

        shape = _gap_shape(between, newlines) | COMPOUND * hashtag
        if at < end and code != 0x20:
            if code == 0x2E or code == 0x29 or code == 0x21:
                shape |= BEFORE_CLOSER
            elif first & (kind.UPPER | kind.LOWER):
                size, points = _suffix(data, at, end, kinds)
                if size:
                    value = value * _BASE + np.uint64((data[at + size - 1] | 0x20) * points)
                    at += size
                    skew += size - points
        if between == kind.JOINER and count and tokens.hashes[count - 1] == terms[0x6F]:
            count -= 1  # O'Neal is one name.
            begin, value = tokens.starts[count], value * _BASE + terms[0x6F]
            shape = shape & BEFORE_CLOSER | tokens.shapes[count] & _BEFORE
            rest |= first
            first = kind.UPPER if tokens.shapes[count] & INITIAL_CAPITAL else kind.LOWER
        tokens.hashes[count] = value
        tokens.shapes[count] = shape | _letter_shape(first, rest, at - skew - begin)
        tokens.starts[count] = begin
        tokens.ends[count] = at - skew
        count += 1
        between = newlines = 0
    return count
