"""The parts of a category's name that HUKB's rules match."""

import re
from functools import lru_cache
from itertools import pairwise

from topicwalk.articles.spelling import MAX_NAME, PREPOSITIONS

_UNSPACED = "\u3005-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
_TOKEN = re.compile(rf"[{_UNSPACED}]|[^\s{_UNSPACED}]+")
_NUMBER = re.compile(r"\d+")
_QUALIFIER = re.compile(r" \([^()]*\)")
_PREPOSITIONS = frozenset(PREPOSITIONS)
_MIN_AFFIX = 2


def words(name: str) -> list[str]:
    """In lower case. Each character of Chinese or Japanese is a word."""
    name = name[:MAX_NAME].lower()
    return name.split() if name.isascii() else _TOKEN.findall(name)


@lru_cache(maxsize=1)  # Bigrams and sets ask for the same name in turn.
def _generic_words(name: str) -> list[str]:
    return [_NUMBER.sub("<num>", word) if word[0].isdigit() else word for word in words(name)]


def bigrams(name: str) -> list[str]:
    """The name's start and end count as words, so a name of one word has bigrams too."""
    padded = ["<start>", *_generic_words(name), "<end>"]
    return [f"{first} {second}" for first, second in pairwise(padded)]


def affixes(name: str) -> list[str]:
    """The starts and ends of two words or more, such as `cities in …` and `… in japan`."""
    parts = words(name)
    sizes = range(_MIN_AFFIX, len(parts) + 1)
    starts = [" ".join([*parts[:size], "…"]) for size in sizes]
    return starts + [" ".join(["…", *parts[-size:]]) for size in sizes]


def sets(name: str) -> list[str]:
    """What an English name may be a set of, longest first: `film actors`, then `actors`.

    These are the endings of its head phrase, which stands before the first preposition. As in the
    paper, the head with its preposition is a set too, and so is a plural at the very end.
    """
    parts = _generic_words(_QUALIFIER.sub("", name[:MAX_NAME]) if "(" in name else name)
    cut = min(1, len(parts))
    while cut < len(parts) and parts[cut] not in _PREPOSITIONS:
        cut += 1
    heads = [" ".join(parts[start:cut]) for start in range(cut)]
    if cut == len(parts):
        return heads
    tails = range(cut + 1, len(parts)) if parts[-1].endswith("s") else ()
    ends = [" ".join(["…", *parts[start:]]) for start in tails]
    return [*(f"{head} {parts[cut]}" for head in heads), *heads, *ends]


def keywords(name: str) -> list[str]:
    """The first and the last word, which stand in for the set in other languages."""
    parts = words(name)
    return [f"{parts[0]} …", f"… {parts[-1]}"] if parts else []
