"""Every occurrence of a lexicon's phrases, overlapping or not."""

import numpy as np

from topicwalk.csr import Csr
from topicwalk.jit import leaf
from topicwalk.strings import Strings
from topicwalk.text.alphabet import Alphabet
from topicwalk.text.index import find
from topicwalk.text.lexicon import LISTED, Lexicon, advance
from topicwalk.text.tokens import Tokens, first_key, tokenize_into


@leaf
def _find(
    texts: tuple[np.ndarray, np.ndarray],
    alphabet: Alphabet,
    lexicon: Lexicon,
    tokens: Tokens,
    ends: np.ndarray,
    found: np.ndarray,
) -> None:
    """Count on in `ends` even when `found` is full."""
    data, offsets = texts
    for text in range(len(offsets) - 1):
        at = ends[text]
        count = tokenize_into(data, offsets[text], offsets[text + 1], alphabet, tokens)
        for first in range(count):
            key = first_key(tokens, first)
            phrase, last = find(lexicon.table, key), first
            while phrase >= 0:
                if lexicon.flags[phrase] & LISTED:
                    if at < len(found):
                        found[at, 0] = phrase
                        found[at, 1] = tokens.starts[first]
                        found[at, 2] = tokens.ends[last]
                    at += 1
                phrase, key = advance(lexicon, phrase, key, tokens, last, count)
                last += 1
        ends[text + 1] = at


def occurrences(texts: Strings, alphabet: Alphabet, lexicon: Lexicon) -> tuple[Csr, np.ndarray]:
    """The phrases in each text, and their spans."""
    offsets = np.zeros(len(texts) + 1, np.int64)
    room, tokens = len(texts.data) // 2 + 1, Tokens.room_for(texts)
    while True:
        found = np.empty((room, 3), np.int32)
        _find((texts.data, texts.offsets), alphabet, lexicon, tokens, offsets, found)
        if offsets[-1] <= room:
            return Csr(offsets, found[: offsets[-1], 0].copy()), found[: offsets[-1], 1:]
        room = offsets[-1]
