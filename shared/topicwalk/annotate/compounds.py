"""The words inside a token that the pack does not know: #ClimateChange, #climatechange, drupal7.

They are added behind the text's own tokens, so the whole can still be a keyword.
"""

from typing import NamedTuple

import numpy as np

from topicwalk.jit import inner
from topicwalk.pack.pack import TELLING, WORD
from topicwalk.text.alphabet import Alphabet
from topicwalk.text.index import find
from topicwalk.text.lexicon import Lexicon
from topicwalk.text.tokens import COMPOUND, STOP_GAP, WORDLIKE, Tokens, first_key, mix

PIECE = 8192  # The shape of such a word.

_LONGEST = 48
_SHORTEST_MEAN = 3.5  # Shorter pieces are those of a code, and words only by chance.
_SHORTEST_MEAN_IN_HASHTAG = 2.5
_LOWER, _UPPER, _DIGIT, _OTHER = range(4)


class Splitter(NamedTuple):
    """`cuts` has, for the end of each piece, where it starts. `costs` is room for the search."""

    frequencies: np.ndarray
    cuts: np.ndarray
    costs: np.ndarray

    @staticmethod
    def of(frequencies: np.ndarray) -> "Splitter":
        return Splitter(frequencies, np.empty(_LONGEST + 1, np.int64), np.empty(_LONGEST + 1))


@inner
def _kind(byte: int) -> int:
    if 97 <= byte <= 122:
        return _LOWER
    return _UPPER if 65 <= byte <= 90 else _DIGIT if 48 <= byte <= 57 else _OTHER


@inner
def _hash(token: np.ndarray, start: int, end: int, alphabet: Alphabet) -> np.uint64:
    value = np.uint64(0)
    for byte in token[start:end]:
        value = value * alphabet.factors[byte] + alphabet.terms[byte]
    return value


@inner
def _cut_by_case(token: np.ndarray, cuts: np.ndarray) -> bool:
    """Returns whether there is more than one piece."""
    start = 0
    for at in range(1, len(token)):
        before, kind = _kind(token[at - 1]), _kind(token[at])
        opens = kind == _UPPER and at + 2 < len(token) and _kind(token[at + 1]) == _LOWER
        if opens or (kind != before and (before != _UPPER or kind == _DIGIT)):
            cuts[at], start = start, at
    cuts[len(token)] = start
    return start > 0


@inner
def _cut_by_words(token: np.ndarray, alphabet: Alphabet, lexicon: Lexicon, room: Splitter) -> bool:
    """Into the likeliest run of known words. Returns whether there is one."""
    room.costs[:] = np.inf
    room.costs[0] = 0
    for start in range(len(token)):
        for end in range(start + 2, len(token) + 1) if room.costs[start] < np.inf else range(0):
            word = find(lexicon.table, mix(_hash(token, start, end, alphabet)))
            if word >= 0 and lexicon.flags[word] & WORD:
                rated = len(room.frequencies) and lexicon.flags[word] & TELLING
                cost = room.costs[start] + (9 - room.frequencies[word] if rated else 3)
                if cost < room.costs[end]:
                    room.costs[end], room.cuts[end] = cost, start
    return room.costs[len(token)] < np.inf


@inner
def _count_pieces(token: np.ndarray, cuts: np.ndarray, shortest_mean: float) -> int:
    """0 if those of letters are too short."""
    pieces, words, letters, end = 0, 0, 0, len(token)
    while end:
        pieces += 1
        if _kind(token[end - 1]) != _DIGIT:
            words, letters = words + 1, letters + end - cuts[end]
        end = cuts[end]
    return pieces if letters >= shortest_mean * words else 0


@inner
def add_pieces(
    text: np.ndarray, alphabet: Alphabet, lexicon: Lexicon, room: Splitter, tokens: Tokens,
    count: int,
) -> int:  # fmt: skip
    """Returns the new count of tokens."""
    total, byte, point = count, 0, 0
    for whole in range(count):
        if not tokens.shapes[whole] & COMPOUND:
            continue
        known = find(lexicon.table, first_key(tokens, whole))
        size = tokens.ends[whole] - tokens.starts[whole]
        if size > _LONGEST or (known >= 0 and lexicon.flags[known] >= WORD):
            continue
        while point < tokens.starts[whole] or text[byte] & 0xC0 == 0x80:
            point += text[byte] & 0xC0 != 0x80
            byte += 1
        token, plain = text[byte : byte + size], True
        for each in token:
            plain &= _kind(each) != _OTHER
        hashtag = byte > 0 and text[byte - 1] == 0x23
        if not plain or not (
            _cut_by_case(token, room.cuts)
            or (hashtag and _cut_by_words(token, alphabet, lexicon, room))
        ):
            continue
        shortest = _SHORTEST_MEAN_IN_HASHTAG if hashtag else _SHORTEST_MEAN
        pieces, end = _count_pieces(token, room.cuts, shortest), np.int64(size)
        for at in range(total + pieces - 1, total - 1, -1):
            start = room.cuts[end]
            tokens.hashes[at] = _hash(token, start, end, alphabet)
            tokens.shapes[at] = PIECE | STOP_GAP * (start == 0)
            tokens.starts[at], tokens.ends[at] = point + start, point + end
            end = start
        total += pieces
        if pieces:
            tokens.shapes[whole] &= ~WORDLIKE  # It is no sign of a foreign text.
    return total
