"""Telling a slip of the finger in a topic's name from a word that the pack does not know."""

import re
from string import ascii_lowercase

import numpy as np

from topicwalk.pack import Pack
from topicwalk.pack.graph import Graph
from topicwalk.strings import Strings
from topicwalk.text.lexicon import tokenize
from topicwalk.topics.vocabulary import find_words

# In so many letters, one wrong letter is unlikely to be another word: of a category's name, and of
# a common word. In a shorter one, only swapped or doubled letters are a clear slip.
_LONG_CATEGORY, _LONG_WORD = 5, 7
_LONGEST = 30
_COMMON = 3.3  # A Zipf frequency.


def corrected(name: str, unknown: list[str], pack: Pack, graph: Graph) -> str | None:
    """The name with its clear typos mended, if it has any. `unknown` are the words to look at."""
    mended = name
    for word in unknown:
        # Capitals and digits inside a word are no accident.
        typed = word.isalpha() and word[1:].islower() and 3 <= len(word) <= _LONGEST
        if typed and (better := _category(word.lower(), graph) or _word(word.lower(), pack)):
            mended = mended.replace(
                word, better.capitalize() if word[0].isupper() else better.lower()
            )
    return mended if mended != name else None


def _slips(word: str, long: int) -> list[str]:
    """What may have been meant, the likeliest first."""
    cuts = [(word[:at], word[at:]) for at in range(len(word) + 1)]
    found = [a + b[1] + b[0] + b[2:] for a, b in cuts if len(b) > 1 and (a or len(b) >= long)]
    if len(word) > 3:
        found += [a + b[1:] for a, b in cuts if a[-1:] == b[:1]]
        found += [a + b[0] + b for a, b in cuts if a and b and len(word) > 4]
    if len(word) >= long:
        letters = sorted({*ascii_lowercase, *word})
        found += [a + c + b[skip:] for a, b in cuts[1:] for skip in (0, 1) for c in letters]
        found += [a + b[1:] for a, b in cuts[1:-2]]
        if (single := re.sub(r"(.)\1$", r"\1", word)) != word:
            found += _slips(single, long)
    return [slip for slip in found if slip != word and (slip[-1] != "s" or "s" in word[-2:])]


def _category(word: str, graph: Graph) -> str | None:
    slips = _slips(word, _LONG_CATEGORY)
    keys = tokenize(Strings.from_list(slips), graph.own.alphabet).keys
    for names in (graph.own, graph.inherited):
        for at in np.flatnonzero(names.holds(keys)).tolist():
            # A large wiki has a category of nearly any spelling, so only a broad one is meant.
            broad = (len(graph.children.row(c)) > 2 for c in graph.find(slips[at]))
            if len(names) < 5_000 or any(broad):
                return slips[at]
    return None


def _word(word: str, pack: Pack) -> str | None:
    if not pack.vectors.dimensions or len(word) < 5:
        return None
    slips = _slips(word, _LONG_WORD)
    ids = np.array(find_words(pack, slips), int)
    common = np.flatnonzero((ids >= 0) & (pack.vectors.frequencies[ids] >= _COMMON))
    return slips[common[0]] if len(common) else None
