"""From a label as a thesaurus writes it to the phrases that texts use."""

import re

from topicwalk.text.forms import inflections, lemmas

_QUALIFIED = re.compile(r"(.*\S)\s+[(\[]([^()\[\]]+)[)\]]")
_INVERTED = re.compile(r"([^,]+), ((?:(?!\b(?:and|or)\b)[^,&])+)")
_HEAD = re.compile(r"(.*?)([A-Za-z]+)((?: of .*)?)")
_LONGEST_ABBREVIATION = 5
# Without their s these are other words, or none.
_NO_SINGULAR = re.compile(
    r"news|goods|arms|customs|series|species|means|savings|glasses|works|rights|futures|options"
    r"|securities|utilities|commons|blues|darts|bowls|\w+ics"
)
_IRREGULAR = {
    "child": "children", "man": "men", "woman": "women", "mouse": "mice", "goose": "geese",
    "foot": "feet", "tooth": "teeth", "leaf": "leaves", "wolf": "wolves", "calf": "calves",
    "knife": "knives", "shelf": "shelves", "fungus": "fungi", "bacterium": "bacteria",
    "alga": "algae", "larva": "larvae", "crisis": "crises", "analysis": "analyses",
    "thesis": "theses", "potato": "potatoes", "tomato": "tomatoes", "volcano": "volcanoes",
}  # fmt: skip
_IRREGULAR |= {plural: singular for singular, plural in _IRREGULAR.items()}


def is_abbreviation(label: str) -> bool:
    """Such as "WHO" and "AIDS", which in lower case may be other words."""
    return 1 < len(label) <= _LONGEST_ABBREVIATION and label.isalpha() and label.isupper()


def unqualified(label: str) -> tuple[list[str], str]:
    """The label's names, and its qualifier. An abbreviation in brackets, or before, is a name."""
    if not (match := _QUALIFIED.fullmatch(label)):
        return [label], ""
    short, long = sorted(match.groups(), key=len)
    letters = iter(long.upper())
    if short.isupper() and short[0] == long[0].upper() and all(each in letters for each in short):
        return [long, short], ""
    return [match[1]], match[2]


def label_forms(label: str, english: bool) -> list[str]:
    """Without its qualifier, turned round if it is inverted, and in English in either number."""
    names = unqualified(label)[0]
    names += [f"{match[2]} {match[1]}" for name in names if (match := _INVERTED.fullmatch(name))]
    others = [form for name in names if english for form in _other_numbers(name)]
    return list(dict.fromkeys([*names, *others]))


def _other_numbers(name: str) -> list[str]:
    if not (match := _HEAD.fullmatch(name)) or len(match[2]) < 3:
        return []
    before, head, after = match.groups()
    word = head.lower()
    if head.isupper() and not name.isupper():
        return []
    if is_abbreviation(name):
        return [] if word.endswith("s") else [f"{name}s"]
    if word in _IRREGULAR:
        forms = [_IRREGULAR[word]]
    elif _NO_SINGULAR.fullmatch(word) and not before:
        forms = []
    else:
        forms = (word.endswith("s") and lemmas(word)) or inflections(word)[:1]
    return [before + head[0] + form[1:] + after for form in forms]
