"""Naming groups of texts by the categories, articles and terms that pick out their members."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from topicwalk.csr import Csr
from topicwalk.discovery.clustering import sums
from topicwalk.discovery.features import Features
from topicwalk.language_codes import ENGLISH, known_code
from topicwalk.pack import Pack
from topicwalk.pack.vectors import unit
from topicwalk.sparse import best
from topicwalk.topics.vocabulary import directions

_CANDIDATES = 25
_LEVELS_UP = 2
# How much each makes a name: a title of the pack, a phrase, and an English word that is no noun.
_TITLE, _PHRASE, _NO_NOUN = 1.25, 1.4, 0.5
_WHOLE_NAME = 0.6  # With such an F1 for its group, one name is enough.
_TITLE_FIT = 0.45  # A title is a name only by itself, and so needs this F1 and this cosine.
_OWN = 0.6  # The share of a name's texts that should be in its group.
_SECOND_PART = 0.4  # Of the first part's worth.
_SAME = 0.8  # The cosine from which two parts say the same.
_NOT_A_NOUN = re.compile(r".{3}(?:ed|ly|est|ful|ous|ible|able|ize|ise|ical)$")
_QUALIFIER = re.compile(r" \(.*\)$")


class Candidate(NamedTuple):
    """`texts` are those that it picks out, and `appeal` is how much it sounds like a name."""

    name: str
    texts: np.ndarray
    vector: np.ndarray
    appeal: float
    is_term: bool


def name_groups(groups: np.ndarray, features: Features, pack: Pack) -> list[str]:
    """The groups that a name fits best choose first, and no two get the same."""
    vectors = features.vectors
    centres = unit(unit(sums(vectors, groups)) - 0.7 * unit(vectors.sum(axis=0)))
    sources = [_terms(groups, features, pack)]
    language = features.terms.language
    if language == known_code(pack.manifest.language) or (language == ENGLISH and pack.inherits):
        sources += [_articles(groups, features, pack), _categories(groups, features, pack)]
    joint = "and" if language == ENGLISH else "&"
    options = [
        _names(groups == group, [each for own in found for each in own], centres[group], joint)
        for group, found in enumerate(zip(*sources, strict=True))
    ]
    names, taken = [""] * len(options), set()
    for group in sorted(range(len(options)), key=lambda group: -options[group][0]):
        free = (name for name in options[group][1] if _key(name) not in taken)
        names[group] = next(free, f"Topic {group + 1}")
        taken.add(_key(names[group]))
    return names


def _key(name: str) -> frozenset[str]:
    return frozenset(word[:5].removesuffix("s") for word in name.casefold().split()) - {"and", "&"}


def _f1(hits: Any, picked: Any, size: Any) -> Any:
    return 2 * hits / (picked + size + 1)


def _names(
    members: np.ndarray, candidates: list[Candidate], centre: np.ndarray, joint: str
) -> tuple[float, list[str]]:
    """The best name's worth, and names from the best down."""

    def fit(texts: np.ndarray) -> float:
        return float(_f1(members[texts].sum(), len(texts), members.sum()))

    def likeness(each: Candidate) -> float:
        return max(float(each.vector @ centre), 0.05) if each.vector.any() else 0.35

    def worth(each: Candidate) -> float:
        """What the whole corpus talks about names none of its parts."""
        own = members[each.texts].mean()
        return fit(each.texts) * each.appeal * likeness(each) * min(own / _OWN, 1) ** 0.5

    terms = {each.name.casefold(): each for each in candidates if each.is_term}
    titles = [
        each
        for each in candidates
        if not each.is_term and min(fit(each.texts), likeness(each)) >= _TITLE_FIT
    ]
    ranked = sorted([*terms.values(), *titles], key=worth, reverse=True)
    names = []
    for first in ranked[:8]:
        own, name = fit(first.texts), terms.get(first.name.casefold(), first).name  # "iPhone"
        seconds = [
            each
            for each in ranked
            if each.is_term
            and _differ(first, each)
            and fit(np.union1d(first.texts, each.texts)) > own
        ][:2]
        is_enough = own >= _WHOLE_NAME or not first.is_term or not seconds
        if is_enough or worth(seconds[0]) < _SECOND_PART * worth(first):
            names.append(_capitalized(name))
        names += [f"{_capitalized(name)} {joint} {each.name}" for each in seconds]
    return (worth(ranked[0]) if ranked else 0), names


def _capitalized(name: str) -> str:
    return name[0].upper() + name[1:] if name.split()[0].islower() else name


def _differ(first: Candidate, second: Candidate) -> bool:
    words = [each.name.casefold().split() for each in (first, second)]
    if any(["".join(word[0] for word in long)] == short for long, short in (words, words[::-1])):
        return False
    stems = [stem for stem in _key(first.name) if len(stem) > 3]
    if any(stem in second.name.casefold() for stem in stems):  # Breweries and microbreweries.
        return False
    return not _key(first.name) & _key(second.name) and first.vector @ second.vector < _SAME


def _fitting(
    groups: np.ndarray, table: sparse.csr_array, weights: np.ndarray | float = 1.0
) -> Iterator[list[tuple[int, np.ndarray]]]:
    """For each group, the columns that pick out its members best, each with its texts."""
    columns, picked = table.tocsc(), table.sum(axis=0)
    for hits, size in zip(sums(table, groups), np.bincount(groups[groups >= 0]), strict=True):
        fits = _f1(hits, picked, size) * weights * (hits * len(groups) > 1.2 * picked * size)
        if size == (groups >= 0).sum():
            fits = _f1(hits, picked, size) * weights
        ranked = np.argsort(-fits, kind="stable")[:_CANDIDATES]
        yield [
            (at, columns.indices[columns.indptr[at] : columns.indptr[at + 1]])
            for at in ranked[fits[ranked] > 0].tolist()
        ]


def _terms(groups: np.ndarray, features: Features, pack: Pack) -> Iterator[list[Candidate]]:
    terms = features.terms

    def candidate(term: int, texts: np.ndarray) -> Candidate:
        name = terms.labels[term]
        appeal = min(float(terms.weights[term]), 1.0) ** 0.5 * float(terms.nouns[term])
        appeal *= _PHRASE if " " in name or "-" in name else 1
        if terms.language == ENGLISH:
            appeal *= _TITLE if pack.find_article(terms.forms[term][0]) >= 0 else 1
            appeal *= _NO_NOUN if _NOT_A_NOUN.search(name) else 1
        return Candidate(name, texts, terms.vectors[term], appeal, True)

    for own in _fitting(groups, terms.texts, terms.weights.clip(0, 1) * terms.nouns):
        yield [candidate(*each) for each in own]


def _titled(names: list[str], own: list[tuple[int, np.ndarray]], pack: Pack) -> list[Candidate]:
    names = [_QUALIFIER.sub("", name) for name in names]
    return [
        Candidate(name, texts, vector, _TITLE, False)
        for name, (_, texts), vector in zip(names, own, directions(pack, names), strict=True)
    ]


def _articles(groups: np.ndarray, features: Features, pack: Pack) -> Iterator[list[Candidate]]:
    articles, places = np.unique(features.articles.targets, return_inverse=True)
    table = Csr.from_pairs(features.articles.sources(), places, len(groups))
    for own in _fitting(groups, table.to_scipy(len(articles))):
        yield _titled([pack.articles[articles[at]] for at, _ in own], own, pack)


def _categories(groups: np.ndarray, features: Features, pack: Pack) -> Iterator[list[Candidate]]:
    """A text has its strongest category, and those a little above that."""
    graph = pack.graph
    table = Csr.from_scipy(features.categories)
    offsets, strongest = best(table, 1)
    reached = rank = Csr(offsets, table.targets[strongest])
    for _ in range(_LEVELS_UP):
        above = graph.parents.take(rank.targets)
        rank = Csr(above.offsets[rank.offsets], above.targets)
        reached = reached.beside(rank)
    reached = reached.where(~graph.maintenance[reached.targets] & (reached.targets != pack.root))
    categories, places = np.unique(reached.targets, return_inverse=True)
    table = Csr.from_pairs(reached.sources(), places, len(groups))
    for own in _fitting(groups, table.to_scipy(len(categories))):
        yield _titled([graph.name(categories[at]) for at, _ in own], own, pack)
