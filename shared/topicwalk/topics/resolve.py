"""From a topic's name to the categories that stand for it."""

import re
from dataclasses import dataclass, field
from itertools import compress

import numpy as np

from topicwalk.pack import Pack
from topicwalk.pack.graph import Graph
from topicwalk.strings import Strings
from topicwalk.text.lexicon import tokenize
from topicwalk.titles import category_title
from topicwalk.topics.subjects import Seeds, confirmed, first_subject, joined, word_seeds
from topicwalk.topics.vocabulary import (
    directions,
    find_words,
    has_vector,
    is_function_word,
    longest_terms,
    plain_name,
    single_terms,
)
from topicwalk.topics.wording import KIND_OF_TEXT, LIST_SEPARATOR

# Fitted by `python -m recipe.fit scores`.
ARTICLE_SEED = 0.8  # An article's categories are wider than the article.

# Between these likenesses to a category's name, a name goes from a part of it to a synonym.
_NARROWER, _SYNONYM = 0.45, 0.65
_USUAL_WEIGHT = 0.5


@dataclass
class Meaning:
    """`seeds` are categories, each with how far it belongs.

    Those in `whole` are the topic, and the others only the subject that it lies in. `coverage` is
    how much of its seeds the topic is, from 0 to 1. `steps` tells people how it was understood.
    """

    seeds: Seeds = field(default_factory=dict)
    steps: list[str] = field(default_factory=list)
    whole: set[int] = field(default_factory=set)
    coverage: float = 0.0
    articles: list[int] = field(default_factory=list)
    parts: int = 1  # Of a name that is a list of subjects.

    @staticmethod
    def of_categories(graph: Graph, categories: list[int]) -> "Meaning":
        steps = [f"category {graph.name(category)}" for category in categories[:1]]
        return Meaning(dict.fromkeys(categories, 1.0), steps, set(categories), 1.0)

    def add(self, other: "Meaning") -> None:
        """A topic with one narrow part covers no more than that part does."""
        if other.seeds:
            self.coverage = min(self.coverage, other.coverage) if self.seeds else other.coverage
        for category, weight in other.seeds.items():
            self.seeds[category] = max(self.seeds.get(category, 0), weight)
        self.whole |= other.whole
        self.parts = max(self.parts, other.parts)
        self.articles += other.articles
        self.steps += other.steps


def named_categories(pack: Pack, graph: Graph, name: str) -> list[int]:
    """The pack's own category of this name or alias, and the inherited one."""
    name = name.strip()
    if not (found := graph.find(name)):
        name = category_title(name)
        found = graph.find(name)
    layers = set(map(graph.is_inherited, found))
    for alias in pack.aliases.alike(name):
        category = int(pack.alias_targets[alias])
        if graph.is_inherited(category) not in layers:
            found.append(category)
    if len(found) == 1:  # An alias in one layer also names the namesake in the other.
        found += [twin for twin in graph.find(graph.name(found[0])) if twin != found[0]]
    return found


def as_category(pack: Pack, graph: Graph, name: str, inherited: bool = False) -> Meaning | None:
    """The starter's aliases include parts of a subject, such as "Drupal" and "Knitting".

    With `inherited`, the pack's own categories are passed over.
    """
    spellings = _spellings(name.strip())
    keys = tokenize(Strings.from_list(map(category_title, spellings)), pack.alphabet).keys
    likely = graph.own.holds(keys) | graph.inherited.holds(keys) | pack.aliases.holds(keys)
    for spelling in spellings if graph.outside or ":" in name else compress(spellings, likely):
        found = named_categories(pack, graph, spelling)
        if found := list(filter(graph.is_inherited, found)) if inherited else found:
            meaning = Meaning.of_categories(graph, found)
            is_title = any(not inherited or graph.is_inherited(c) for c in graph.find(spelling))
            of_starter = all(first_subject(pack) <= each < pack.graph.size for each in found)
            if of_starter and not is_title and not LIST_SEPARATOR.search(name):
                _set_coverage(meaning, pack, graph, name, unknown=1.0)
            return meaning
    return None


def resolve_name(pack: Pack, graph: Graph, name: str) -> Meaning:
    """Try a category or alias, then a list, an article or word, and last the name's words."""
    meaning = as_category(pack, graph, name)
    if not meaning:
        return _by_parts(pack, graph, name)
    if len(graph.inherited) and not any(map(graph.is_inherited, meaning.seeds)):
        # Words reach only the inherited graph, so the name must be found there too.
        twin = _by_parts(pack, graph, name)
        seeds = {c: 0.99 * weight for c, weight in twin.seeds.items() if graph.is_inherited(c)}
        meaning.add(Meaning(seeds, [], twin.whole & set(seeds), twin.coverage))
    elif not any(map(graph.find, _spellings(name.strip()))):  # An alias may be of only one part.
        parts = _parts(name)
        for part in filter(None, (as_category(pack, graph, part) for part in parts if parts[1:])):
            meaning.add(part)
        meaning.parts = min(len(parts), len(set(meaning.steps)))
    return meaning


def _spellings(name: str) -> list[str]:
    plurals = [f"{name}s", f"{name}es", re.sub("y$", "ies", name)]
    singulars = [re.sub("ies$", "y", name), name.removesuffix("s")]
    return list(
        dict.fromkeys([name, *plurals, *singulars, f"The {name}", name.replace("&", "and")])
    )


def _parts(name: str) -> list[str]:
    return [part for part in LIST_SEPARATOR.split(name.replace("_", " ")) if part]


def _by_parts(pack: Pack, graph: Graph, name: str) -> Meaning:
    parts = _parts(name)
    meanings = [resolve_name(pack, graph, part) for part in parts if parts[1:]]
    broad = [bool(meaning.whole) for meaning in meanings]
    if not (broad and all(broad)) and (found := _as_phrase(pack, graph, name)):
        return found
    if any(broad) or (broad and " " not in "".join(parts)):  # "Lost or stolen card" is no list.
        whole = Meaning(parts=len(parts))
        for meaning in meanings:
            whole.add(meaning)
        return whole
    for plainer in (plain_name(pack, name), KIND_OF_TEXT.sub("", name).strip()):
        if plainer and plainer != name and (found := resolve_name(pack, graph, plainer)).seeds:
            return found
    return _by_words(pack, graph, name)


def _phrase_seeds(pack: Pack, phrase: str, word: int) -> Meaning:
    """All that an article or word of this name may mean, however faintly."""
    meaning, article = Meaning(), pack.find_article(phrase.strip())
    if article >= 0 and len(members := pack.memberships.row(article)):
        seeds = dict.fromkeys(members[~pack.maintenance[members]].tolist(), ARTICLE_SEED)
        meaning.add(Meaning(seeds, [f"article {pack.articles[article]}"], articles=[article]))
    if seeds := word_seeds(pack, word):
        meaning.add(Meaning(seeds, [f"word {phrase}"]))
    return meaning


def _as_phrase(pack: Pack, graph: Graph, name: str) -> Meaning | None:
    (word,) = find_words(pack, [name])
    meaning = _phrase_seeds(pack, name, word)
    if not meaning.steps:
        return None
    singles = [term.word for term in single_terms(pack, name) if not is_function_word(pack, term)]
    is_sum = has_vector(pack, word) and not pack.vectors.spellings[word]
    found = confirmed(pack, meaning.seeds, [word], singles if is_sum else [])
    meaning.seeds = found or _phrase_seeds(pack, name, -1).seeds
    if meaning.seeds and len(singles) == 1:
        _set_coverage(meaning, pack, graph, name, unknown=0.0)
    return meaning


def _by_words(pack: Pack, graph: Graph, name: str) -> Meaning:
    """Join what the longest known runs of words mean."""
    terms = longest_terms(pack, name, single_terms(pack, name))
    parts, steps, words = [], [], []
    for term in (term for term in terms if not is_function_word(pack, term)):
        meaning = as_category(pack, graph, term.text) or _phrase_seeds(pack, term.text, term.word)
        meaning.add(Meaning(word_seeds(pack, term.word)))
        if meaning.seeds:
            weight = float(pack.words.row_weights(term.word).sum()) if term.word >= 0 else 0
            parts.append((meaning.seeds, weight or _USUAL_WEIGHT))
            steps.append(f"word {term.text}")
            words.append(term.word)
    return Meaning(confirmed(pack, joined(graph, parts), words, words), steps)


def _set_coverage(meaning: Meaning, pack: Pack, graph: Graph, name: str, unknown: float) -> None:
    """By whether the name redirects to its strongest seed's, or else by how alike the two are."""
    best = max(meaning.seeds, key=meaning.seeds.__getitem__)
    title = graph.name(best).partition(" (")[0]
    own, whole, head = directions(pack, [name, title, title.split()[-1]])  # "Soccer" is football.
    likeness = np.interp(
        max(own @ whole, own @ head * (" " not in name)), [_NARROWER, _SYNONYM], [0, 1]
    )
    meaning.coverage = float(likeness) if own.any() and whole.any() else unknown
    if (article := pack.find_article(name)) >= 0 and title in _spellings(pack.articles[article]):
        meaning.coverage = 1.0
    meaning.whole = {*meaning.whole, best} if meaning.coverage > 0.5 else set()
    if meaning.whole:
        above = graph.parents.row(best)
        for wider in {*above.tolist(), *graph.parents.take(above).targets.tolist()} - {best}:
            meaning.seeds.pop(wider, None)
