"""Counting phrases in texts, by the annotator's own matching."""

from collections.abc import Iterable

import numpy as np

from topicwalk.jit import leaf
from topicwalk.strings import Strings
from topicwalk.text.alphabet import Alphabet, current_alphabet
from topicwalk.text.index import find
from topicwalk.text.lexicon import LISTED, Lexicon, advance, lexicon_of
from topicwalk.text.tokens import Tokens, first_key, tokenize


@leaf
def _count(
    data: np.ndarray,
    offsets: np.ndarray,
    alphabet: Alphabet,
    lexicon: Lexicon,
    tokens: Tokens,
    first_page: int,
    tally: np.ndarray,
) -> None:
    """A row of `tally` is a phrase's count and the last page that it was seen in."""
    for text in range(len(offsets) - 1):
        count = tokenize(data, offsets[text], offsets[text + 1], alphabet, tokens)
        for first in range(count):
            key = first_key(tokens, first)
            phrase, last = find(lexicon.table, key), first
            while phrase >= 0:
                if lexicon.flags[phrase] & LISTED and tally[phrase, 1] != first_page + text:
                    tally[phrase, 0] += 1
                    tally[phrase, 1] = first_page + text
                phrase, key = advance(lexicon, phrase, key, tokens, last, count)
                last += 1


def count_pages(phrases: Strings, batches: Iterable[Strings]) -> np.ndarray:
    """In how many of the texts each phrase occurs, in any letter case."""
    alphabet = current_alphabet()
    lexicon, ids = lexicon_of(phrases, alphabet)
    tally = np.zeros((ids.max(initial=-1) + 1, 2), np.int32)
    page = 1
    for texts in batches:
        _count(texts.data, texts.offsets, alphabet, lexicon, Tokens.room_for(texts), page, tally)
        page += len(texts)
    return tally[ids, 0]
