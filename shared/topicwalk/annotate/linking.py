"""Choosing the article that a phrase means, with the help of the text's other mentions."""

from typing import NamedTuple

import numpy as np

from topicwalk.jit import inner
from topicwalk.pack.pack import PERSON
from topicwalk.rows import Rows
from topicwalk.text.lexicon import CAPITALIZED, LOWER_CASE
from topicwalk.text.tokens import GAP, INITIAL_CAPITAL, OPENS_SENTENCE, SOFT_GAP, Tokens

MEMORY_SIZE = 1024
_SURNAME, _ARTICLE, _CATEGORY = range(3)

_SURE = 0.85  # The share of a phrase's links that settles what it means.
_SAME_ARTICLE = 30.0  # How much likelier an article is when the text has surely named it.
_SAME_CATEGORY = 2.0  # What each shared category adds to that factor.
_CATEGORIES_READ = 12
_TELLING_CHANCE = 0.25  # A phrase that is a link less often than this weighs less.
_FRAGMENT_CHANCE = 0.3  # What a phrase needs when it may be a part of a longer, unknown name.


class Linker(NamedTuple):
    """The pack's tables, and a small memory of one text. Its last row numbers that text."""

    candidates: Rows
    chances: np.ndarray
    kinds: np.ndarray
    memberships: Rows
    maintenance: np.ndarray
    words: Rows
    memory: np.ndarray


class Links(NamedTuple):
    """The phrases of one text that will be linked, each with its place among the mentions."""

    places: np.ndarray
    phrases: np.ndarray
    articles: np.ndarray  # -1 while in doubt.
    cases: np.ndarray
    firsts: np.ndarray
    lasts: np.ndarray


class Found(NamedTuple):
    """Room for the mentions of a batch."""

    offsets: np.ndarray
    nodes: np.ndarray
    weights: np.ndarray
    spans: np.ndarray


@inner
def _cell(memory: np.ndarray, kind: int, key: int) -> tuple[int, int]:
    """Where a key is kept, and the tag that tells it from other keys and from other texts' keys."""
    scattered = (np.int64(key) * 4 + kind) * 0x2545F4914F6CDD1D
    return scattered >> 40 & MEMORY_SIZE - 1, scattered + memory[-1, 0]


@inner
def _remember(memory: np.ndarray, kind: int, key: int, value: int) -> None:
    cell, tag = _cell(memory, kind, key)
    memory[cell, 0] = tag
    memory[cell, 1] = value


@inner
def _recall(memory: np.ndarray, kind: int, key: int) -> int:
    cell, tag = _cell(memory, kind, key)
    return memory[cell, 1] if memory[cell, 0] == tag else -1


@inner
def _joins_name(tokens: Tokens, left: int, right: int) -> bool:
    both = tokens.shapes[left] & tokens.shapes[right] & INITIAL_CAPITAL
    return both != 0 and tokens.shapes[right] & (GAP | OPENS_SENTENCE) == SOFT_GAP


@inner
def recall_name(linker: Linker, tokens: Tokens, count: int, at: int) -> int:
    """The person whom the text has named in full, if this token is the surname. Otherwise -1."""
    if at + 1 < count and _joins_name(tokens, at, at + 1):
        return -1
    return _recall(linker.memory, _SURNAME, np.int64(tokens.hashes[at]))


@inner
def _best(linker: Linker, phrase: int, case: int, in_context: bool) -> tuple[int, float, float]:
    """The likeliest article, its share of the candidates, and the chance of a link at all."""
    best, best_score, scores, total = -1, 0.0, 0.0, 0.0
    for at in range(linker.candidates.offsets[phrase], linker.candidates.offsets[phrase + 1]):
        score = (linker.chances[at, case] / 255.0) ** 2
        total += score
        if in_context and score > 0:
            score *= _support(linker, linker.candidates.targets[at])
        scores += score
        if score > best_score:
            best, best_score = linker.candidates.targets[at], score
    return best, best_score / scores, total


@inner
def _categories(linker: Linker, article: int) -> tuple[int, int]:
    first, end = linker.memberships.offsets[article], linker.memberships.offsets[article + 1]
    return first, min(end, first + _CATEGORIES_READ)


@inner
def _support(linker: Linker, article: int) -> float:
    if _recall(linker.memory, _ARTICLE, article) >= 0:
        return _SAME_ARTICLE
    support = 1.0
    first, end = _categories(linker, article)
    for category in linker.memberships.targets[first:end]:
        if _recall(linker.memory, _CATEGORY, category) >= 0 and not linker.maintenance[category]:
            support += _SAME_CATEGORY
    return support


@inner
def note_link(
    linker: Linker, links: Links, link: int, place: int, phrase: int, person: int, case: int,
    tokens: Tokens, first: int, last: int,
) -> None:  # fmt: skip
    """Record a phrase as the scan meets it, and settle it if it leaves no doubt."""
    article = person
    if person < 0:
        best, share, _ = _best(linker, phrase, case, False)
        article = best if share >= _SURE else -1
        if last > first and case != LOWER_CASE and linker.kinds[best] == PERSON:
            _remember(linker.memory, _SURNAME, np.int64(tokens.hashes[last]), best)
    links.places[link] = place
    links.phrases[link] = phrase if person < 0 else -1
    links.articles[link] = article
    links.cases[link] = case
    links.firsts[link] = first
    links.lasts[link] = last


@inner
def _remember_context(
    linker: Linker, links: Links, linked: int, found: Found, start: int, end: int
) -> None:
    """The sure articles and their categories, and the main category of each word."""
    first_word = len(linker.kinds)
    for at in range(start, end):
        word = found.nodes[at] - first_word
        named = at > start and found.spans[at - 1, 0] == found.spans[at, 0]
        if word >= 0 and not named:  # A phrase in doubt has no vote on itself.
            _remember(linker.memory, _CATEGORY, linker.words.targets[linker.words.offsets[word]], 1)
    for article in links.articles[:linked]:
        if article >= 0:
            first, last = _categories(linker, article)
            for category in linker.memberships.targets[first:last]:
                _remember(linker.memory, _CATEGORY, category, 1)
            _remember(linker.memory, _ARTICLE, article, 1)


@inner
def _is_fragment(links: Links, linked: int, link: int, tokens: Tokens, count: int) -> bool:
    """Whether a capitalized token that no link covers goes on with the name, on either side."""
    first, last = links.firsts[link], links.lasts[link]
    before = first > 0 and (link == 0 or links.lasts[link - 1] < first - 1)
    before = before and not tokens.shapes[first - 1] & OPENS_SENTENCE
    if before and _joins_name(tokens, first - 1, first):
        return True
    after = last + 1 < count and (link + 1 == linked or links.firsts[link + 1] > last + 1)
    return after and _joins_name(tokens, last, last + 1)


@inner
def choose_articles(
    linker: Linker, links: Links, linked: int, tokens: Tokens, count: int, found: Found,
    start: int, end: int,
) -> int:  # fmt: skip
    """Give each link of a text its article and weight, or drop it. Returns the new end."""
    for article in links.articles[:linked]:
        if article < 0:
            _remember_context(linker, links, linked, found, start, end)
            break
    for link in range(linked):
        place, phrase, case = links.places[link], links.phrases[link], links.cases[link]
        article = links.articles[link]
        if phrase >= 0:
            article, share, chance = _best(linker, phrase, case, article < 0)
            found.weights[place] = share * min(1.0, np.sqrt(chance / _TELLING_CHANCE))
            weak = case == CAPITALIZED and chance < _FRAGMENT_CHANCE
            if weak and _is_fragment(links, linked, link, tokens, count):
                article = -1
        found.nodes[place] = article

    kept = start
    for at in range(start, end):
        found.nodes[kept] = found.nodes[at]
        found.weights[kept] = found.weights[at]
        found.spans[kept, 0] = found.spans[at, 0]
        found.spans[kept, 1] = found.spans[at, 1]
        kept += found.nodes[at] >= 0
    return kept
