"""Chooses the words of a language that its glossary lists."""

import math
import unicodedata
from functools import cache

from wordfreq import get_frequency_dict

MOST_WORDS = 60_000
RAREST = 2.0  # As a Zipf frequency: 3 is once in a million words.
ALWAYS_LISTED = 3.7  # A rarer word is left out if it is only another form of a listed one.
LONGEST_WORD = 30
_SHORTEST_STEM, _LONGEST_ENDING = 6, 2
_UNSPACED = ("ja", "ko", "zh")


@cache
def zipfs(language: str) -> dict[str, float]:
    """Each word made of letters, in lower case, with its Zipf frequency. Commonest first."""
    return {
        word: zipf
        for word, share in get_frequency_dict(language).items()
        if (zipf := math.log10(share) + 9) >= RAREST and _is_word(word)
    }


def _is_word(word: str) -> bool:
    kinds = [unicodedata.category(sign)[0] for sign in word if sign not in "'\u200c·"]
    return (
        0 < len(word) <= LONGEST_WORD
        and kinds[:1] == ["L"]
        and set(kinds) <= {"L", "M"}
        and not "\u1100" <= word[0] <= "\u11ff"  # A part of a Hangul syllable.
    )


def listed_words(language: str) -> list[str]:
    """Commonest first. Left-out forms are found by their stems when a text is read."""
    listed: list[str] = []
    stems: set[str] = set()
    english = zipfs("en")
    for word, zipf in zipfs(language).items():
        own = {word[:size] for size in range(len(word) - _LONGEST_ENDING, len(word) + 1)}
        own = {stem for stem in own if len(stem) >= _SHORTEST_STEM}
        is_form = language not in _UNSPACED and word not in english and not own.isdisjoint(stems)
        if zipf >= ALWAYS_LISTED or not is_form:
            listed.append(word)
            stems |= own
        if len(listed) == MOST_WORDS:
            break
    return listed
