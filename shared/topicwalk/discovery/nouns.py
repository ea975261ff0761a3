"""Which English words a corpus uses as nouns, by the words on either side of them."""

from typing import NamedTuple

import numpy as np

from topicwalk.learning.vocabulary import Vocabulary
from topicwalk.pack import Pack
from topicwalk.strings import Strings
from topicwalk.text.function_words import ENGLISH
from topicwalk.text.lexicon import tokenize
from topicwalk.text.tokens import GAP

_BEFORE_OTHERS = (
    "to i you we they it he she can cannot could will would should must not don't can't please "
    "is are was be been very too so how"
)
_AFTER_ARTICLE = 0.05  # The share of uses as in "an exam", which "yeast" does not reach.
_USUAL_ENDS = 0.4  # The share of a noun's uses that end a phrase. An adjective's seldom do.


class Nouns(NamedTuple):
    """For each form: how far it is a noun, from near 0 to 1, and whether it is a counted one."""

    shares: np.ndarray
    counted: np.ndarray

    @staticmethod
    def unknown(size: int) -> "Nouns":
        return Nouns(np.ones(size), np.zeros(size, bool))


def find_nouns(texts: Strings, vocabulary: Vocabulary, pack: Pack) -> Nouns:
    """A pair goes by its last word."""
    tokens = tokenize(texts, pack.alphabet)
    keys = tokens.token_keys
    if not len(vocabulary.keys):
        return Nouns.unknown(0)
    cues, small, articles = (
        tokenize(Strings.from_list(words), pack.alphabet).keys
        for words in (_BEFORE_OTHERS.split(), ENGLISH, ["a", "an"])
    )
    starts = tokens.token_shapes & GAP > 0
    starts[np.cumsum(tokens.lengths)[:-1].clip(0, len(keys) - 1)] = True
    is_other = np.roll(np.isin(keys, cues), 1) & ~starts
    is_end = np.roll(np.isin(keys, small) | starts, -1)
    words, places, counts = np.unique(keys, return_inverse=True, return_counts=True)
    others = np.bincount(places, is_other) / (counts + 1)
    ends = (np.bincount(places, is_end) + _USUAL_ENDS) / (counts + 1)
    shares = (1 - 2.5 * others).clip(0.2) * (ends / _USUAL_ENDS).clip(0.3, 1)
    counted = np.bincount(places, np.roll(np.isin(keys, articles), 1) & is_end) / (counts + 1)
    at = np.searchsorted(words, vocabulary.tails)
    return Nouns(shares[at], counted[at] >= _AFTER_ARTICLE)
