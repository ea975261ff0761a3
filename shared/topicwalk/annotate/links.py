"""The tables by which phrases are linked, and room for the links of one text."""

from typing import NamedTuple

import numpy as np

from topicwalk.annotate.memory import new_memory
from topicwalk.csr import Csr
from topicwalk.pack import Pack
from topicwalk.pack.pack import CANDIDATES_PER_CASE
from topicwalk.strings import Strings
from topicwalk.text.lexicon import UNSURE, tokenize

LAST_NAME, ARTICLE, CATEGORY = np.arange(3)  # What the memory holds.

# What a link does to its words: nothing, add its subject, or put that in their place.
CONCEPT, NAME, AMBIGUOUS = range(3)
# The first four are written with a full stop.
COMPANY_FORMS = ("Inc", "Corp", "Co", "Ltd", "Corporation", "LLC", "PLC", "AG", "NV", "GmbH", "SpA")
ABBREVIATED = 4


class Linker(NamedTuple):
    """The pack's tables, the memory of the text at hand, and room for one phrase's candidates."""

    candidates: Csr
    chances: np.ndarray
    kinds: np.ndarray
    memberships: Csr
    maintenance: np.ndarray
    words: Csr
    company_forms: np.ndarray
    memory: np.ndarray
    weights: np.ndarray

    @staticmethod
    def of(pack: Pack) -> "Linker":
        tables = pack.candidates, pack.chances, pack.article_kinds, pack.memberships
        room = np.empty(CANDIDATES_PER_CASE * (UNSURE + 1), np.float32)
        return Linker(
            *tables, pack.maintenance, pack.words, _company_forms(pack), new_memory(), room
        )


def _company_forms(pack: Pack) -> np.ndarray:
    return tokenize(Strings.from_list(COMPANY_FORMS), pack.alphabet).keys


class Links(NamedTuple):
    """What may be linked in one text: phrases, and capitalized tokens, whose phrase is -1.

    `scores` has the chance that the article is right, and `chances` that of any link at all.
    A link is `closed` if it takes the sign that follows it.
    """

    phrases: np.ndarray
    cases: np.ndarray
    firsts: np.ndarray
    lasts: np.ndarray
    articles: np.ndarray
    roles: np.ndarray
    closed: np.ndarray
    scores: np.ndarray
    chances: np.ndarray

    @staticmethod
    def room_for(size: int) -> "Links":
        return Links(*np.empty((7, size), np.int32), *np.empty((2, size), np.float32))
