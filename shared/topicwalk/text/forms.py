"""The other ways in which people write a word of a topic."""

import re

_CONSONANT_Y = re.compile("(?<=[^aeiou])y$")
_SHORT_SYLLABLE = re.compile("[^aeiou][aeiou][bdglmnprt]$")
_LETTERS_OR_DIGITS = re.compile(r"\d+|\D+")


def lemmas(word: str) -> list[str]:
    """What an English word in lower case may be a form of, whether or not those are words."""
    found = [re.sub("ie[sd]$", "y", word)]
    if re.search("[^sui]s$", word):
        found += [word[:-1], re.sub("(?<=[sxzho])es$", "", word)]
    if (stem := re.sub("(?:ed|ing)$", "", word)) != word:
        found += [stem + "e", stem, re.sub(r"(.)\1$", r"\1", stem)]
    return [lemma for lemma in dict.fromkeys(found) if lemma != word and len(lemma) > 2]


def inflections(lemma: str) -> list[str]:
    """The regular forms of an English word in lower case, whether or not they are words."""
    if not lemma[-1].isalpha():
        return [lemma + "s"]
    stem = _CONSONANT_Y.sub("i", lemma)
    plural = stem + "es" if stem != lemma or re.search("(?:[sxz]|[cs]h)$", lemma) else lemma + "s"
    forms = [plural, stem.removesuffix("e") + "ed", lemma.removesuffix("e") + "ing"]
    if _SHORT_SYLLABLE.search(lemma):
        forms += [lemma + lemma[-1] + ending for ending in ("ed", "ing")]
    return forms


def spaced(word: str) -> list[str]:
    """A word in two, as "elder care" and "W-2", which no other text spells by chance."""
    runs = _LETTERS_OR_DIGITS.findall(word)
    if len(runs) > 1:
        return [" ".join(runs)]
    if not (word.isascii() and word.isalpha()):
        return []
    return [f"{word[:cut]} {word[cut:]}" for cut in range(3, len(word) - 2)]
