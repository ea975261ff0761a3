"""The letters of single tokens, for the stems and the parts of words."""

from typing import NamedTuple

import numpy as np

from topicwalk.jit import inner
from topicwalk.text.alphabet import Alphabet
from topicwalk.text.tokens import decode

MOST_LETTERS = 48
SHORTEST_STEM = 3


class Letters(NamedTuple):
    """Room for what each code point of one token does to a hash."""

    factors: np.ndarray
    terms: np.ndarray

    @staticmethod
    def room() -> "Letters":
        return Letters(*np.empty((2, MOST_LETTERS), np.uint64))


@inner
def spell(data: np.ndarray, at: int, end: int, most: int, alphabet: Alphabet, out: Letters) -> int:
    """Read up to `most` code points from `data[at:end]`, and return how many there were."""
    count = 0
    while at < end and count < most:
        code, size = np.int64(data[at]), 1
        if code >= 0x80:
            code, size = decode(data, at, end)
        out.factors[count], out.terms[count] = alphabet.factors[code], alphabet.terms[code]
        at += size
        count += 1
    return count
