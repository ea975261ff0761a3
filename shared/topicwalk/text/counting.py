"""Counting phrases in texts, by the annotator's own matching."""

from collections.abc import Iterable

import numpy as np

from topicwalk.csr import Csr
from topicwalk.jit import leaf
from topicwalk.strings import Strings
from topicwalk.text.alphabet import current_alphabet
from topicwalk.text.lexicon import lexicon_of
from topicwalk.text.occurrences import occurrences


@leaf
def _count(found: Csr, first_page: int, tally: np.ndarray) -> None:
    """A row of `tally` is a phrase's count and the last page that it was seen in."""
    for text in range(len(found.offsets) - 1):
        for phrase in found.targets[found.offsets[text] : found.offsets[text + 1]]:
            tally[phrase, 0] += tally[phrase, 1] != first_page + text
            tally[phrase, 1] = first_page + text


def count_pages(phrases: Strings, batches: Iterable[Strings]) -> np.ndarray:
    """In how many of the texts each phrase occurs, in any letter case."""
    alphabet = current_alphabet()
    lexicon, ids = lexicon_of(phrases, alphabet)
    tally = np.zeros((ids.max(initial=-1) + 1, 2), np.int32)
    page = 1
    for texts in batches:
        _count(occurrences(texts, alphabet, lexicon)[0], page, tally)
        page += len(texts)
    return tally[ids, 0]
