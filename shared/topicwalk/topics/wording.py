"""What a topic's name, description and keywords say by their words alone, without the graph."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from topicwalk.pack import Pack
from topicwalk.pack.vectors import unit
from topicwalk.text import forms
from topicwalk.topics.definitions import Definition
from topicwalk.topics.vocabulary import (
    Term,
    directions,
    find_words,
    has_vector,
    is_function_word,
    longest_terms,
    plain_name,
    single_terms,
)

# The credit of one mention, on the graph's scale. Fitted by `python -m recipe.fit scores`.
NAME_WORD = 0.6  # Of a word that also counts by its vector, times its share of the name.
NAME_PAIR = 0.1  # Of two words of the name in a row.
OTHER_FORM = 0.8  # Times that, for another form of a word.

KEYWORD = 12.0  # As much as the graph gives the smallest topic for a word that is all about it.
_WHOLE_NAME = 0.1  # For each of its words. It settles a tie between names of the same words.
_AS_WRITTEN = KEYWORD / 4
_IN_DESCRIPTION = 0.3  # Times the credit of a word that is the whole name.
_UNKNOWN_WEIGHT = 1.3  # About that of the rarest words.
_KIND_OF_TEXT_WEIGHT = 0.3
_LIKE_FORM = 0.6  # "Boxes" is less like "boxing", and so no form of it.
_LONGEST_NAME = 12  # In words. A longer one is not looked for as a whole.

LIST_SEPARATOR = re.compile(r"\s*(?:,|/|&|\band\b|\bor\b)\s*", re.IGNORECASE)
# In "Finance news" or "Questions about dogs", these name the kind of text and not its subject.
_KINDS = (
    "news|topics?|questions?|issues?|problems?|stories|articles|posts|discussions?|tips|terms"
    "|advice|stuff|content|related|general|[ei]nquiry|[ei]nquiries"
)
KIND_OF_TEXT = re.compile(
    rf"^(?:general\b|(?:{_KINDS}) (?:about|on|with|of|for)\b)|(?:\W+(?:{_KINDS}))+\W*$",
    re.IGNORECASE,
)


@dataclass
class Wording:
    """Each phrase maps to the credit of a mention.

    `exact` ones count as keywords do, and `known` ones beside their vectors. `direction` is
    shorter than 1 as far as the name has words without a vector. `parts` are the directions of the
    name's parts, were it a list. `spread` is 0 for a name of one word, and nears 1 for one of many.
    `terms` are the words that an explanation may name.
    """

    direction: np.ndarray
    exact: dict[str, float] = field(default_factory=dict)
    known: dict[str, float] = field(default_factory=dict)
    parts: list[np.ndarray] = field(default_factory=list)
    spread: float = 0.0
    terms: list[str] = field(default_factory=list)
    unknown: list[str] = field(default_factory=list)
    silent_name: str | None = None  # A name of function words, in case it is no category either.
    doubt: float = 0.0  # In a tree: how far texts use its name for something else, from 0 to 1.

    def phrases(self) -> list[str]:
        return [*self.exact, *self.known, *filter(None, [self.silent_name])]


def wording_of(definition: Definition, pack: Pack) -> Wording:
    """Beside categories, the name is only a label."""
    wording = Wording(np.zeros(pack.vectors.dimensions, np.float32))
    views = []
    if not definition.include.categories and not (definition.other or definition.unnamed):
        views.append(_read_name(wording, definition.english_name, pack))
        wording.exact |= as_written(definition, pack)
    if definition.description:
        terms = single_terms(pack, definition.description)
        for term in (term for term in terms if not is_function_word(pack, term)):
            _add_word(wording, term, _IN_DESCRIPTION, pack)
        views.append(_direction(pack, longest_terms(pack, definition.description, terms)))
    if listed := [*definition.include.keywords, *definition.include.articles]:
        wording.exact |= dict.fromkeys(definition.include.keywords, KEYWORD)
        wording.terms += listed
        views.append(unit(directions(pack, listed).sum(axis=0)))
    if definition.examples:
        wording.terms += [] if wording.terms else [definition.name]
        views.append(unit(directions(pack, definition.examples).sum(axis=0)))
    if views:
        wording.direction = unit(np.sum(views, axis=0)) * max(map(np.linalg.norm, views))
    return wording


def as_written(definition: Definition, pack: Pack) -> dict[str, float]:
    """A translated name also counts in its own words, unless they are English ones too."""
    name = definition.name.replace("_", " ")
    if not definition.gloss or pack.are_english(np.array(find_words(pack, [name])))[0]:
        return {}
    return {name: _AS_WRITTEN}


def _read_name(wording: Wording, name: str, pack: Pack) -> np.ndarray:
    """Add its phrases, and return its direction."""
    plain = plain_name(pack, name)
    singles = single_terms(pack, plain)
    if all(is_function_word(pack, term) for term in singles):
        wording.silent_name = plain if 0 < len(singles) <= _LONGEST_NAME else None
        return wording.direction
    kinds = [match.span() for match in KIND_OF_TEXT.finditer(plain)]
    terms = longest_terms(pack, plain, singles)

    def emphasis(term: Term) -> float:
        is_kind = any(start <= term.start and term.end <= end for start, end in kinds)
        return _KIND_OF_TEXT_WEIGHT if is_kind else 1.0

    bounds = [0, *(match.end() for match in LIST_SEPARATOR.finditer(plain)), len(plain)]
    spreads = []
    for start, end in pairwise(bounds):
        part = [
            t for t in singles if start <= t.start < end and not LIST_SEPARATOR.fullmatch(t.text)
        ]
        if telling := [term for term in part if not is_function_word(pack, term)]:
            squares = np.array([_weight(pack, term) * emphasis(term) for term in telling]) ** 2
            for term, share in zip(
                telling, (shares := squares / squares.sum()).tolist(), strict=True
            ):
                _add_word(wording, term, share, pack)
            wording.unknown += [term.text for term in telling if term.word < 0]
            own = longest_terms(pack, plain, part)
            wording.parts.append(_direction(pack, own, list(map(emphasis, own))))
            spreads.append(1 - shares @ shares)
            for first, second in pairwise(part):
                if first in telling or second in telling:
                    _credit(wording.known, plain[first.start : second.end], NAME_PAIR)
    wording.spread = float(np.mean(spreads))
    if 1 < len(singles) <= _LONGEST_NAME:
        _credit(wording.known, plain, _WHOLE_NAME * len(singles))
        joined = "".join(term.text for term in singles)
        if find_words(pack, [joined])[0] < 0:  # "TopUp" and "topup", but not "therapist".
            _credit(wording.exact, joined, KEYWORD)
    return _direction(pack, terms, list(map(emphasis, terms)))


def _weight(pack: Pack, term: Term) -> float:
    if not has_vector(pack, term.word):
        return _UNKNOWN_WEIGHT
    return float(np.linalg.norm(pack.vectors.of([term.word])))


def _direction(pack: Pack, terms: list[Term], emphases: list[float] | None = None) -> np.ndarray:
    """An unknown word takes its part of the length, in a direction that no other word has."""
    weights = np.array(emphases or [1] * len(terms), np.float32)
    known = [at for at, term in enumerate(terms) if term.word >= 0]
    total = weights[known] @ pack.vectors.of([terms[at].word for at in known])
    unknown = sum(term.word < 0 and not is_function_word(pack, term) for term in terms)
    return total / np.sqrt(total @ total + np.float32(unknown * _UNKNOWN_WEIGHT**2 + 1e-9))


def _add_word(wording: Wording, term: Term, share: float, pack: Pack) -> None:
    """A word without a vector has nothing else to speak for it."""
    word = term.text.lower()
    credit = share * (NAME_WORD if has_vector(pack, term.word) else KEYWORD)
    table = wording.known if has_vector(pack, term.word) else wording.exact
    _credit(table, word, credit)
    wording.terms.append(term.text)
    for form in _forms(word, term.word, pack):
        _credit(table, form, credit * OTHER_FORM)


def _forms(word: str, known_as: int, pack: Pack) -> list[str]:
    others = forms.spaced(word) if known_as < 0 else []
    if not (pack.has_english and word.isascii()):
        return others
    lemmas = forms.lemmas(word)
    guesses = [*lemmas, *(form for each in (word, *lemmas) for form in forms.inflections(each))]
    ids = np.array(find_words(pack, guesses))
    if not has_vector(pack, known_as):  # Another word of the pack has a meaning of its own.
        plurals = {*forms.inflections(word)[:1], word.removesuffix("s")}
        return others + [
            g for g, found in zip(guesses, ids, strict=True) if found < 0 or g in plurals
        ]
    vectors = unit(pack.vectors.of([known_as, *ids]))
    alike = (vectors[1:] @ vectors[0] >= _LIKE_FORM) & (ids >= 0)
    return [guess for guess, kept in zip(guesses, alike, strict=True) if kept]


def _credit(table: dict[str, float], phrase: str, credit: float) -> None:
    table[phrase] = max(table.get(phrase, 0), credit)
