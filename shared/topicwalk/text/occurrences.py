"""Every occurrence of a lexicon's phrases, overlapping or not."""

from typing import NamedTuple

import numpy as np

from topicwalk.csr import Csr
from topicwalk.jit import inner, leaf
from topicwalk.strings import Strings
from topicwalk.text.alphabet import Alphabet
from topicwalk.text.index import AHEAD, find, prefetch_slot
from topicwalk.text.lexicon import LISTED, Lexicon, advance
from topicwalk.text.tokens import Tokens, first_key, tokenize_into

_FITS_CACHE = 4_000  # Phrases.


class Found(NamedTuple):
    """Room for what is found in a batch of texts. `offsets` counts on when the rest is full."""

    offsets: np.ndarray
    ids: np.ndarray
    spans: np.ndarray

    @staticmethod
    def room_for(texts: Strings, size: int) -> "Found":
        offsets = np.zeros(len(texts.offsets), np.int64)
        return Found(offsets, np.empty(size, np.int32), np.empty((size, 2), np.int32))

    def is_whole(self) -> bool:
        return bool(self.offsets.item(-1) <= len(self.ids))

    def filled(self) -> tuple[Csr, np.ndarray]:
        end = self.offsets.item(-1)
        return Csr(self.offsets, self.ids[:end]), self.spans[:end]


@inner
def emit(found: Found, at: int, phrase: int, tokens: Tokens, first: int, last: int) -> int:
    if at < len(found.ids):
        found.ids[at] = phrase
        found.spans[at, 0] = tokens.starts[first]
        found.spans[at, 1] = tokens.ends[last]
    return at + 1


@inner
def find_in_tokens(lexicon: Lexicon, tokens: Tokens, count: int, found: Found, at: int) -> int:
    is_large = len(lexicon.flags) > _FITS_CACHE
    for first in range(count):
        if is_large and first + AHEAD < count:
            prefetch_slot(lexicon.table, first_key(tokens, first + AHEAD))
        key = first_key(tokens, first)
        phrase, last = find(lexicon.table, key), first
        while phrase >= 0:
            if lexicon.flags[phrase] & LISTED:
                at = emit(found, at, phrase, tokens, first, last)
            phrase, key = advance(lexicon, phrase, key, tokens, last, count)
            last += 1
    return at


@leaf
def _find(
    data: np.ndarray, offsets: np.ndarray, alphabet: Alphabet, lexicon: Lexicon, tokens: Tokens,
    found: Found,
) -> None:  # fmt: skip
    for text in range(len(offsets) - 1):
        count = tokenize_into(data, offsets[text], offsets[text + 1], alphabet, tokens)
        found.offsets[text + 1] = find_in_tokens(lexicon, tokens, count, found, found.offsets[text])


def occurrences(texts: Strings, alphabet: Alphabet, lexicon: Lexicon) -> tuple[Csr, np.ndarray]:
    """The phrases in each text, and their spans."""
    room, tokens = len(texts.data) // 2 + 1, Tokens.room_for(texts)
    while True:
        found = Found.room_for(texts, room)
        _find(texts.data, texts.offsets, alphabet, lexicon, tokens, found)
        if found.is_whole():
            return found.filled()
        room = found.offsets[-1]
