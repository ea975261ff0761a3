"""Gathering every phrase that may name an article, with what the tables say about it."""

from dataclasses import dataclass

import numpy as np

from topicwalk.pack.pack import PERSON, WORK
from topicwalk.pack.steps.pages import Articles
from topicwalk.pack.steps.titles import joined
from topicwalk.pack.steps.words import Words
from topicwalk.pack.tables import Tables
from topicwalk.strings import Strings
from topicwalk.text.alphabet import current_alphabet
from topicwalk.text.function_words import ENGLISH
from topicwalk.text.index import Numbering
from topicwalk.text.lexicon import (
    ACRONYM,
    CAPITALIZED,
    MAX_PHRASE_TOKENS,
    UNSURE,
    LexiconBuilder,
    Tokenized,
    tokenize,
)
from topicwalk.text.tokens import CAPITAL, GAP, HAS_LOWER

# Traits of a phrase.
SINGLE = 1  # One token.
EVERYDAY = 2  # All its tokens are ordinary words.
EMPTY = 4  # All its tokens are function words.
ENDS_IN_SIGN = 8
WITH_COMMA = 16  # One, before a capital.

TITLE = 4  # Added to the case of a row that comes from a title or a redirect, not from an anchor.

_KINDS = {"work": WORK, "person": PERSON, "other": 0}
_PLACED = r"^\p{Lu}[^,]*, \p{Lu}[^,&]*$"
_WORKS = (
    r"(?i)\b(?:films|albums|songs|singles|EPs|novels|video games|musicals|television (?:series"
    r"|shows|episodes)|musical (?:groups|quartets|trios|duos)|music groups|bands|magazines)\b"
)
_QUALIFIED_WORK = r"\b(?:film|album|song|band|novel|series|game|musical|magazine|play)\)$"
_PEOPLE = r"(?i)\b(?:births|deaths|people|presidents|politicians|players|actors|writers)\b"
# A word that so many titles have inside them, in lower case, is a function word of the language.
_FUNCTION_SHARE = 0.002
_FUNCTION_TITLES = 20


@dataclass
class Phrases:
    """A row says that a phrase, written in one way, links so many times to an article.

    `traits` and `pages` are by phrase. `pages` has a row for each case, 0 where unknown.
    """

    phrases: np.ndarray
    articles: np.ndarray
    ways: np.ndarray
    links: np.ndarray
    traits: np.ndarray
    pages: np.ndarray


def article_kinds(tables: Tables, articles: Articles, category_names: Strings) -> np.ndarray:
    """An article is no member of the kind that it is named after, as a thesaurus's "Films" is."""
    members, owners = articles.memberships.targets, articles.memberships.sources()
    others = articles.catalogue.find(category_names)[members] != owners
    kinds = np.zeros(len(articles.names), np.uint8)
    kinds[owners[category_names.matching(_WORKS)[members] & others]] = WORK
    kinds[owners[category_names.matching(_PEOPLE)[members] & others]] = PERSON
    kinds[articles.names.matching(_QUALIFIED_WORK)] = WORK
    for batch in tables.read("kinds"):
        found = articles.catalogue.find(batch.strings("article"))
        kinds[found[found >= 0]] = batch.choices("kind", _KINDS)[found >= 0]
    return kinds


def gather_phrases(
    tables: Tables, articles: Articles, words: Words, lexicon: LexiconBuilder, language: str
) -> Phrases:
    gatherer = _Gatherer(lexicon, words, articles.names, language)
    for titles, targets in (
        (articles.names, np.arange(len(articles.names))),
        (articles.redirects, articles.redirect_targets),
    ):
        done = 0
        for part in titles.batches():
            gatherer.add(part, targets[done : done + len(part)], np.ones(len(part)), TITLE)
            done += len(part)
    for batch in tables.read("anchors"):
        found = articles.catalogue.find(batch.strings("article"))
        gatherer.add(batch.strings("phrase"), found, batch.numbers("links"), 0)
    return gatherer.finish(_read_pages(tables, lexicon.numbering))


def _sure(cases: np.ndarray) -> np.ndarray:
    return np.where(cases == UNSURE, CAPITALIZED, cases)


def _read_pages(tables: Tables, numbering: Numbering) -> np.ndarray:
    pages = np.zeros((ACRONYM + 1, len(numbering)), np.float32)
    for batch in tables.read("phrases"):
        tokenized = tokenize(batch.strings("phrase"), current_alphabet())
        ids = numbering.find(tokenized.keys)
        counts = batch.numbers("pages").astype(np.float32)
        np.maximum.at(pages, (_sure(tokenized.cases)[ids >= 0], ids[ids >= 0]), counts[ids >= 0])
    return pages


def _function_words(titles: Strings, language: str) -> np.ndarray:
    """Their keys. English has a list; other languages show theirs in their titles."""
    if language in ("en", "simple"):
        return tokenize(Strings.from_list(ENGLISH), current_alphabet()).keys
    sample = titles.take(np.arange(0, len(titles), len(titles) // 200_000 + 1))
    tokenized = tokenize(sample, current_alphabet())
    inside = (tokenized.token_starts > 0) & (tokenized.token_shapes & CAPITAL == 0)
    # Nouns after a comma or in brackets, and longer words, are common in titles too.
    inside &= (tokenized.token_ends - tokenized.token_starts <= 3) & (
        tokenized.token_shapes & GAP == 0
    )
    keys, counts = np.unique(tokenized.token_keys[inside], return_counts=True)
    tiny = (tokenized.token_ends - tokenized.token_starts <= 2) & (
        tokenized.token_shapes & HAS_LOWER != 0
    )
    frequent = keys[counts >= max(_FUNCTION_TITLES, _FUNCTION_SHARE * len(sample))]
    english = tokenize(Strings.from_list(["the", "it"]), current_alphabet()).keys
    return np.concatenate([frequent, tokenized.token_keys[tiny], english])


class _Gatherer:
    def __init__(
        self, lexicon: LexiconBuilder, words: Words, titles: Strings, language: str
    ) -> None:
        self._lexicon = lexicon
        self._titles = titles
        function_words = _function_words(titles, language)
        self._function_words = Numbering()
        self._function_words.add(function_words)
        self._ordinary = Numbering()
        self._ordinary.add(lexicon.numbering.index.keys[np.flatnonzero(words.ordinary)])
        self._ordinary.add(function_words)
        self._columns: list[list[np.ndarray]] = [[], [], [], [], []]

    def add(self, phrases: Strings, articles: np.ndarray, links: np.ndarray, origin: int) -> None:
        tokenized = tokenize(phrases, current_alphabet())
        ids = self._lexicon.add(tokenized)
        ways = (tokenized.cases + TITLE if origin else _sure(tokenized.cases)).astype(np.uint8)
        usable = tokenized.wordlike & (tokenized.lengths <= MAX_PHRASE_TOKENS)
        keep = usable & (articles >= 0) & (links > 0)
        if origin != TITLE:
            keep[self._padded(tokenized, articles, keep)] = False
        row = (
            ids,
            articles.astype(np.int32),
            ways,
            links.astype(np.float32),
            self._traits(tokenized) | WITH_COMMA * phrases.matching(_PLACED).astype(np.uint8),
        )
        for column, values in zip(self._columns, row, strict=True):
            column.append(values[keep])

    def _padded(self, anchors: Tokenized, articles: np.ndarray, wanted: np.ndarray) -> np.ndarray:
        """The rows such as "the Alps" or "Rome's", which would hide the name inside them.

        A leading function word or a possessive is part of the name only if the title has it.
        """
        rows = np.flatnonzero(wanted & (anchors.lengths > 1))
        ends = anchors.outer_tokens()[:, rows]
        possessive = tokenize(Strings.from_list(["s"]), current_alphabet()).keys[0]
        shapes = anchors.token_shapes[(np.cumsum(anchors.lengths) - anchors.lengths)[rows]]
        styled = (shapes & CAPITAL == 0) | (anchors.cases[rows] == UNSURE)
        leading = (self._function_words.find(ends[0].copy()) >= 0) & styled
        loose = np.stack([leading, ends[1] == possessive])
        suspects = loose.any(axis=0)
        titles = tokenize(self._titles.take(articles[rows[suspects]]), current_alphabet())
        differs = loose[:, suspects] & (ends[:, suspects] != titles.outer_tokens())
        return rows[suspects][differs.any(axis=0)]

    def _traits(self, tokenized: Tokenized) -> np.ndarray:
        return (
            SINGLE * (tokenized.lengths == 1)
            | EVERYDAY * tokenized.all_tokens(self._ordinary.find(tokenized.token_keys) >= 0)
            | EMPTY * tokenized.all_tokens(self._function_words.find(tokenized.token_keys) >= 0)
            | ENDS_IN_SIGN * tokenized.closed
        ).astype(np.uint8)

    def finish(self, pages: np.ndarray) -> Phrases:
        dtypes = (np.int32, np.int32, np.uint8, np.float32, np.uint8)
        ids, articles, ways, links, row_traits = (
            joined(self._columns.pop(0), dtype) for dtype in dtypes
        )
        traits = np.zeros(pages.shape[1], np.uint8)
        traits[ids] = row_traits & ~np.uint8(ENDS_IN_SIGN)
        votes = np.bincount(ids, np.where(row_traits & ENDS_IN_SIGN, links, -links), len(traits))
        traits[votes > 0] |= ENDS_IN_SIGN
        return Phrases(ids, articles, ways, links, traits, pages)
