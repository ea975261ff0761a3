"""What each code point is, and what it adds to the hash of its token.

Letter case, compatibility forms and the way that accents are composed are folded away here, so
the text itself is never rewritten and offsets stay the user's own. A pack stores the alphabet
that it was built with, since Unicode changes from one Python to the next.
"""

import functools
import unicodedata
from typing import Any, NamedTuple

import numpy as np

from topicwalk.strings import frozen

# Inside a token.
UPPER = 1
LOWER = 2
UNCASED = 4
DIGIT = 8
LETTER = UPPER | LOWER | UNCASED | DIGIT
SOLO = 16  # Of a script without spaces: a token by itself.
MARK = 32  # Belongs to the character before it.
# Between tokens.
SPACE = 64
JOINER = 128
NEWLINE = 256
STOP = 512
PAUSE = 1024
OPENER = 2048  # A capital after it may be only the start of a sentence.

LAST = 0x323FF  # Past the last ideograph. It stands for every higher code point.
BASE = 0x9E3779B97F4A7C15

_MASK = 2**64 - 1
_IDEOGRAPHS = ((0x3400, 0x4DBF), (0x4E00, 0x9FFF), (0x20000, 0x2F7FF), (0x30000, LAST - 1))
_UNSPACED = (
    (0x0E00, 0x0EFF),  # Thai, Lao
    (0x1000, 0x109F),  # Myanmar
    (0x1100, 0x115F),  # the first letter of a Hangul syllable, since particles take no space
    (0x1780, 0x17FF),  # Khmer
    (0x3005, 0x312F),  # kana, Bopomofo
    (0xF900, 0xFAFF),  # compatibility ideographs
    *_IDEOGRAPHS,
)
_SEPARATORS = {
    **dict.fromkeys("\u200b\r\u30fb\uff65\u0f0b", SPACE),
    **dict.fromkeys("-\u2010\u2011\u2013_'\u2019\u02bc", JOINER),
    **dict.fromkeys("\n\x0b\x0c\x85\u2028\u2029", NEWLINE | OPENER),
    **dict.fromkeys(".!?\u2026\u3002\uff01\uff1f\u0964\u061f", STOP | OPENER),
    **dict.fromkeys(':"\u201c\u201e\u00ab\u2014\u2022*>|', PAUSE | OPENER),
}
# Turkish pairs İ with i and I with ı, so the dot cannot count if case does not.
_DOTS = {0x0131: "i", 0x0307: None}


class Alphabet(NamedTuple):
    """A character turns the hash `h` into `h * factors[c] + terms[c]`."""

    kinds: np.ndarray
    factors: np.ndarray
    terms: np.ndarray


def _kind(character: str, folded: str) -> int:
    if character in _SEPARATORS:
        return _SEPARATORS[character]
    if character.isspace():
        return SPACE
    category = unicodedata.category(character)
    if not folded or category == "Cf" or category[0] == "M":
        return MARK
    if category[0] != "L" and category not in ("Nd", "Nl"):
        return PAUSE
    first = ord(folded[0])
    if unicodedata.category(folded[0])[0] == "M" or 0x1160 <= first <= 0x11FF:
        return MARK
    if category == "Nd":
        return DIGIT
    if first >= 0x0E00 and any(low <= first <= high for low, high in _UNSPACED):
        return SOLO
    return {"Lu": UPPER, "Lt": UPPER, "Ll": LOWER}.get(category, UNCASED)


def _fold(character: str) -> str:
    if unicodedata.category(character) == "Cf" or "\ufe00" <= character <= "\ufe0f":
        return ""
    lowered = unicodedata.normalize("NFKD", character).casefold()
    return unicodedata.normalize("NFKD", lowered).translate(_DOTS)


def _scatter(codes: Any) -> Any:
    """Spread code points, one or an array of them, over 64 bits."""
    spread = (codes + 1) * 0xD6E8FEB86659FD93 & _MASK
    return (spread ^ spread >> 32) * 0xD6E8FEB86659FD93 & _MASK


def _step(folded: str) -> tuple[int, int]:
    """Accents are only added in, so their order on a letter does not matter."""
    factor, term = 1, 0
    for character in folded:
        if not unicodedata.combining(character):
            factor, term = factor * BASE, term * BASE
        term += _scatter(ord(character))
    return factor & _MASK, term & _MASK


@functools.cache
def current_alphabet() -> Alphabet:
    """The alphabet of this Python's Unicode."""
    kinds = np.full(LAST + 1, PAUSE, np.uint16)
    factors = np.full(LAST + 1, BASE, np.uint64)
    terms = _scatter(np.arange(LAST + 1, dtype=np.uint64))
    for low, high in _IDEOGRAPHS:  # Two thirds of Unicode, with nothing to fold.
        kinds[low : high + 1] = SOLO
    for code in np.flatnonzero(kinds != SOLO).tolist():
        character = chr(code)
        if unicodedata.category(character) not in ("Cn", "Co", "Cs"):
            folded = _fold(character)
            kinds[code] = _kind(character, folded)
            if folded != character or kinds[code] == MARK:
                factors[code], terms[code] = _step(folded)
    return Alphabet(frozen(kinds), frozen(factors), frozen(terms))


def with_folds(alphabet: Alphabet, folds: list[str]) -> Alphabet:
    """In each of `folds`, the first character is read as the others together, or as nothing."""
    factors, terms = alphabet.factors.copy(), alphabet.terms.copy()
    for fold in folds:
        factors[ord(fold[0])], terms[ord(fold[0])] = _step("".join(map(_fold, fold[1:])))
    return Alphabet(alphabet.kinds, frozen(factors), frozen(terms))
