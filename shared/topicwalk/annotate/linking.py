"""Choosing the article that a phrase means, with the help of the text's other mentions."""

from typing import NamedTuple

import numpy as np

from topicwalk.annotate.memory import NOTHING, forget, recall, remember
from topicwalk.csr import Csr
from topicwalk.jit import inner
from topicwalk.pack.pack import PERSON
from topicwalk.text.lexicon import CAPITALIZED, LOWER_CASE
from topicwalk.text.occurrences import Found
from topicwalk.text.tokens import GAP, INITIAL_CAPITAL, OPENS_SENTENCE, SOFT_GAP, Tokens

_LAST_NAME, _ARTICLE, _CATEGORY = np.arange(3)

_SURE = 0.85  # The share of a phrase's links that settles what it means.
_SAME_ARTICLE = 30.0  # How much likelier an article is when the text has surely named it.
_SAME_CATEGORY = 2.0  # What each shared category adds to that factor.
_CATEGORIES_READ = 12
_TELLING_CHANCE = 0.25  # A phrase that is a link less often than this weighs less.
_NAME_CHANCE = 0.3  # With less, a capitalized phrase may be only a part of some longer name.


class Linker(NamedTuple):
    """The pack's tables, and the memory of the text at hand."""

    candidates: Csr
    chances: np.ndarray
    kinds: np.ndarray
    memberships: Csr
    maintenance: np.ndarray
    words: Csr
    memory: np.ndarray


class Links(NamedTuple):
    """What may be linked in one text: phrases, and capitalized tokens, whose phrase is -1."""

    phrases: np.ndarray
    cases: np.ndarray
    firsts: np.ndarray
    lasts: np.ndarray
    articles: np.ndarray
    shares: np.ndarray
    chances: np.ndarray

    @staticmethod
    def room_for(size: int) -> "Links":
        return Links(*np.empty((5, size), np.int32), *np.empty((2, size), np.float32))


@inner
def _categories(linker: Linker, article: int) -> tuple[int, int]:
    first, end = linker.memberships.offsets[article], linker.memberships.offsets[article + 1]
    return first, min(end, first + _CATEGORIES_READ)


@inner
def _support(linker: Linker, article: int) -> float:
    if recall(linker.memory, _ARTICLE, article) != NOTHING:
        return _SAME_ARTICLE
    support = 1.0
    first, end = _categories(linker, article)
    for category in linker.memberships.targets[first:end]:
        shared = recall(linker.memory, _CATEGORY, category) != NOTHING
        support += _SAME_CATEGORY * (shared and not linker.maintenance[category])
    return support


@inner
def _weigh(linker: Linker, links: Links, link: int, in_context: bool) -> None:
    """Find the likeliest article, its share of the candidates, and the chance of a link at all."""
    phrase, offsets = links.phrases[link], linker.candidates.offsets
    best, best_score, scores, chance = -1, 0.0, 1e-9, 0.0
    for at in range(offsets[phrase], offsets[phrase + 1]) if phrase >= 0 else range(0):
        score = (linker.chances[at, links.cases[link]] / 255.0) ** 2
        chance += score
        if in_context and score > 0:
            score *= _support(linker, linker.candidates.targets[at])
        scores += score
        if score > best_score:
            best, best_score = linker.candidates.targets[at], score
    links.articles[link], links.shares[link] = best, best_score / scores
    links.chances[link] = chance


@inner
def _remember_context(
    linker: Linker, links: Links, linked: int, tokens: Tokens, words: Found, text: int
) -> None:
    """The sure articles and their categories, and the main category of each word."""
    link = 0
    for at in range(words.offsets[text], words.offsets[text + 1]):
        while link + 1 < linked and tokens.starts[links.firsts[link]] < words.spans[at, 0]:
            link += 1
        first, end = linker.words.offsets[words.ids[at]], linker.words.offsets[words.ids[at] + 1]
        named = tokens.starts[links.firsts[link]] == words.spans[at, 0]
        if end > first and not named:  # A phrase in doubt has no vote on itself.
            remember(linker.memory, _CATEGORY, linker.words.targets[first], 1)
    for link in range(linked):
        if links.shares[link] >= _SURE:
            first, last = _categories(linker, links.articles[link])
            for category in linker.memberships.targets[first:last]:
                remember(linker.memory, _CATEGORY, category, 1)
            remember(linker.memory, _ARTICLE, links.articles[link], 1)


@inner
def _joined(tokens: Tokens, count: int, left: int) -> bool:
    """Whether this token and the next are capitalized parts of one name."""
    if left < 0 or left + 1 >= count:
        return False
    both = tokens.shapes[left] & tokens.shapes[left + 1] & INITIAL_CAPITAL
    return both != 0 and tokens.shapes[left + 1] & (GAP | OPENS_SENTENCE) == SOFT_GAP


@inner
def _read_names(linker: Linker, links: Links, linked: int, tokens: Tokens, count: int) -> None:
    """Drop weak parts of longer names, and remember who each name's last token stands for."""
    for link in range(linked):
        if links.cases[link] != CAPITALIZED:
            continue
        first, last = links.firsts[link], links.lasts[link]
        goes_on = _joined(tokens, count, last)
        follows = (
            _joined(tokens, count, first - 1) and not tokens.shapes[first - 1] & OPENS_SENTENCE
        )
        weak = links.chances[link] < _NAME_CHANCE and first == last
        if weak and (goes_on or follows):
            links.articles[link] = -1
        key = np.int64(tokens.hashes[last])
        if last > first and _joined(tokens, count, last - 1):
            remember(linker.memory, _LAST_NAME, key, links.articles[link])
        elif weak and follows and not goes_on and recall(linker.memory, _LAST_NAME, key) == NOTHING:
            remember(linker.memory, _LAST_NAME, key, -1)  # Someone whom the pack does not know.


@inner
def _shorten_names(linker: Linker, links: Links, linked: int, tokens: Tokens, count: int) -> None:
    """Read "Quill" as the text's "Ada Quill", unless it is a well-known name of something else."""
    for link in range(linked):
        first = links.firsts[link]
        if links.lasts[link] > first or links.cases[link] == LOWER_CASE:
            continue
        named = recall(linker.memory, _LAST_NAME, np.int64(tokens.hashes[first]))
        if named == NOTHING or _joined(tokens, count, first):
            continue
        if links.chances[link] < _NAME_CHANCE or (named >= 0 and linker.kinds[named] == PERSON):
            links.articles[link], links.shares[link], links.chances[link] = named, 1, 1


@inner
def choose_articles(
    linker: Linker, links: Links, linked: int, tokens: Tokens, count: int, words: Found, text: int
) -> None:
    """Give each link of a text its article, or -1."""
    forget(linker.memory)
    in_doubt = False
    for link in range(linked):
        _weigh(linker, links, link, np.bool_(False))
        in_doubt |= 0 < links.shares[link] < _SURE
    if in_doubt:
        _remember_context(linker, links, linked, tokens, words, text)
        for link in range(linked):
            if 0 < links.shares[link] < _SURE:
                _weigh(linker, links, link, in_doubt)
    _read_names(linker, links, linked, tokens, count)
    _shorten_names(linker, links, linked, tokens, count)


@inner
def link_weight(links: Links, link: int) -> float:
    return links.shares[link] * min(1.0, np.sqrt(links.chances[link] / _TELLING_CHANCE))
