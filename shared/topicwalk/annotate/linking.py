"""Choosing the article that a phrase means, or none, by its links and the words around it.

A candidate weighs a power of its share of the phrase's links, times a factor for how well it fits.
The winner's score is its share of the weights, times the chance that any candidate is meant. That
grows with how often the phrase is a link, and with the winner's fit.
"""

from typing import NamedTuple

import numpy as np

from topicwalk.annotate.context import Context, begin, fit, likeness, move
from topicwalk.annotate.links import AMBIGUOUS, ARTICLE, CATEGORY, CONCEPT, NAME, Linker, Links
from topicwalk.annotate.memory import NOTHING, forget, recall, remember
from topicwalk.annotate.names import read_names, shorten_names
from topicwalk.jit import inner, prefetch
from topicwalk.pack import Pack
from topicwalk.pack.pack import ORDINARY
from topicwalk.pack.vectors import SENSE_DIMENSIONS
from topicwalk.text.lexicon import ACRONYM, LOWER_CASE, UNSURE, Lexicon
from topicwalk.text.occurrences import Found, emit
from topicwalk.text.tokens import Tokens

# Fitted by `python -m recipe.fit linking`.
SHARE_POWER = 1.5
FIT_WEIGHT = 12.0  # A candidate's weight grows by e to the power of this times its fit.
SAME_ARTICLE = 5.0  # How much likelier an article is when the text has surely named it.
SAME_CATEGORY = 0.8  # What each shared category adds to that factor.
CAPITAL_WORD = 0.2  # The factor for an ordinary word's article, if the word has a capital,
INITIAL_WORD = 0.19  # and if that may be only a sentence's.
CHANCE_POWER = 1.2  # The odds of any link grow with this power of the phrase's chance,
NEEDED_FIT = 1.0  # and with the winner's fit, as its weight does.
NO_WORD = 0.015  # They are divided by this for a phrase in lower case,
NO_NAME = 0.08  # by this for a name,
NO_ACRONYM = 0.2  # and by this for one in capitals.

# Fitted by `python -m recipe.fit scores`.
SUBJECT_WEIGHT = 0.24  # Of the word for a name's subject, beside the text's own words.
PROVING_FIT = 0.4  # With less, an ambiguous name keeps all the meanings of its word.

# With a lower score, a phrase is left unlinked.
LEAST_SCORE = 0.25
_SURE = 0.85  # The share of a phrase's links that settles what it means.
_CLEAR_CHANCE = 0.5  # Such a name needs no context, if it is a link so often.
_ARTICLE_ALONE, _CATEGORY_ALONE = 30.0, 2.0  # Those two factors, in a pack that has no vectors.
_RIVAL, _OTHER_SUBJECT = 0.12, 0.4  # Such a meaning's least share of the links, and most likeness.
_UNCOUNTED_DOUBT = 0.1
_CATEGORIES_READ = 12


class Rivals(NamedTuple):
    """Room for every candidate and its score. Without room, none are listed."""

    found: Found
    scores: np.ndarray


class Constants(NamedTuple):
    """An argument of the kernel, so that fitting them compiles nothing.

    `powers` are by stored chance, and `doubts` and `word_factors` by case.
    """

    powers: np.ndarray
    doubts: np.ndarray
    word_factors: np.ndarray
    fit_weight: float
    same_article: float
    same_category: float
    chance_power: float
    needed_fit: float
    clear_chance: float
    subject_weight: float
    proving_fit: float

    @staticmethod
    def of(pack: Pack) -> "Constants":
        """A pack without counts of links, such as a thesaurus, has only terms that it means."""
        counted, has_senses = len(pack.inlinks) > 0, len(pack.senses) > 0
        doubts = np.array([NO_WORD, NO_NAME, NO_ACRONYM, NO_NAME])
        word_factors = np.array([1, CAPITAL_WORD, CAPITAL_WORD, INITIAL_WORD])
        return Constants(
            (np.arange(256) / 255) ** (2 * SHARE_POWER),
            doubts * (1 if counted else _UNCOUNTED_DOUBT),
            word_factors if has_senses else np.ones(UNSURE + 1),
            FIT_WEIGHT,
            SAME_ARTICLE if has_senses else _ARTICLE_ALONE,
            SAME_CATEGORY if has_senses else _CATEGORY_ALONE,
            CHANCE_POWER,
            NEEDED_FIT,
            _CLEAR_CHANCE * counted,
            SUBJECT_WEIGHT,
            PROVING_FIT,
        )


@inner
def _categories(linker: Linker, article: int) -> tuple[int, int]:
    first, end = linker.memberships.offsets[article], linker.memberships.offsets[article + 1]
    return first, min(end, first + _CATEGORIES_READ)


@inner
def _support(linker: Linker, article: int, same_article: float, same_category: float) -> float:
    if recall(linker.memory, ARTICLE, article) != NOTHING:
        return same_article
    support = 1.0
    first, end = _categories(linker, article)
    for category in linker.memberships.targets[first:end]:
        shared = recall(linker.memory, CATEGORY, category) != NOTHING
        support += same_category * (shared and not linker.maintenance[category])
    return support


@inner
def _prefetch_candidates(linker: Linker, links: Links, linked: int) -> None:
    """Waiting for rows of large tables is most of the work, so a text's are asked for at once."""
    offsets = linker.candidates.offsets
    for link in range(linked):
        prefetch(offsets, links.phrases[link])
    for link in range(linked):
        first = offsets[max(links.phrases[link], 0)]
        prefetch(linker.candidates.targets, first)
        prefetch(linker.chances, first * (UNSURE + 1))


@inner
def _by_links(linker: Linker, links: Links, link: int, context: Context) -> None:
    """Find the likeliest article, its share of the candidates, and the chance of a link at all."""
    phrase, offsets = links.phrases[link], linker.candidates.offsets
    best, most, chance = -1, 0.0, 0.0
    for at in range(offsets[phrase], offsets[phrase + 1]) if phrase >= 0 else range(0):
        own = (linker.chances[at, links.cases[link]] / 255.0) ** 2
        chance += own
        article = linker.candidates.targets[at]
        prefetch(context.senses, article * SENSE_DIMENSIONS)
        prefetch(linker.memberships.offsets, article)
        if own > most:
            best, most = article, own
    prefetch(linker.kinds, best)
    prefetch(context.subject_words, best)
    links.articles[link], links.scores[link] = best, most / (chance + 1e-9)
    links.chances[link] = chance


@inner
def _remember_context(
    linker: Linker, links: Links, linked: int, tokens: Tokens, words: Found, text: int,
    by_words: bool,
) -> None:  # fmt: skip
    """The sure articles and their categories, and perhaps the main category of each word."""
    link = 0
    for at in range(words.offsets[text], words.offsets[text + 1]) if by_words else range(0):
        while link + 1 < linked and tokens.starts[links.firsts[link]] < words.spans[at, 0]:
            link += 1
        first, end = linker.words.offsets[words.ids[at]], linker.words.offsets[words.ids[at] + 1]
        named = tokens.starts[links.firsts[link]] == words.spans[at, 0]
        if end > first and not named:  # A phrase in doubt has no vote on itself.
            remember(linker.memory, CATEGORY, linker.words.targets[first], 1)
    for link in range(linked):
        if links.scores[link] >= _SURE and (by_words or links.chances[link] >= _CLEAR_CHANCE / 2):
            first, last = _categories(linker, links.articles[link])
            for category in linker.memberships.targets[first:last]:
                remember(linker.memory, CATEGORY, category, 1)
            remember(linker.memory, ARTICLE, links.articles[link], 1)


@inner
def _by_context(
    linker: Linker, links: Links, link: int, context: Context, constants: Constants,
    was_read: bool, is_word: bool,
) -> float:  # fmt: skip
    """Fill in the candidates' weights, choose among them, and return their factor to scores."""
    case, first = links.cases[link], linker.candidates.offsets[links.phrases[link]]
    in_doubt, total, most, odds, best_fit = links.scores[link] < _SURE, 0.0, 0.0, 1.0, 0.0
    for at in range(first, linker.candidates.offsets[links.phrases[link] + 1]):
        article, weight = linker.candidates.targets[at], constants.powers[linker.chances[at, case]]
        factor = constants.word_factors[case] if is_word and linker.chances[at, LOWER_CASE] else 1.0
        fits = fit(context, article) if weight and was_read else 0.0
        if weight and in_doubt:
            weight *= _support(linker, article, constants.same_article, constants.same_category)
        weight *= factor * np.exp(constants.fit_weight * fits) if fits else factor
        linker.weights[at - first] = weight
        total += weight
        if weight > most:
            links.articles[link], most, odds, best_fit = article, weight, factor, fits
    odds *= np.exp(
        constants.needed_fit * best_fit + constants.chance_power * np.log(links.chances[link])
    )
    scale = odds / (odds + constants.doubts[case]) / total
    links.scores[link] = most * scale
    return scale


@inner
def _role(linker: Linker, links: Links, link: int, context: Context, is_word: bool) -> int:
    phrase, case, chosen = links.phrases[link], links.cases[link], links.articles[link]
    found = False
    for at in range(linker.candidates.offsets[phrase], linker.candidates.offsets[phrase + 1]):
        article, as_word = linker.candidates.targets[at], linker.chances[at, LOWER_CASE] > 0
        if article == chosen and as_word and is_word:
            return CONCEPT
        if as_word or (linker.chances[at, case] / 255) ** 2 >= _RIVAL * links.chances[link]:
            found |= article != chosen and likeness(context, article, chosen) < _OTHER_SUBJECT
    return AMBIGUOUS if found else NAME


@inner
def choose_articles(
    linker: Linker, links: Links, linked: int, tokens: Tokens, count: int, words: Found, text: int,
    context: Context, lexicon: Lexicon, constants: Constants, rivals: Rivals,
) -> None:  # fmt: skip
    """Give each link of a text its article, or -1."""
    forget(linker.memory)
    any_doubt, has_senses, at = False, len(context.senses) > 0, rivals.found.offsets[text]
    _prefetch_candidates(linker, links, linked)
    for link in range(linked):
        _by_links(linker, links, link, context)
        any_doubt |= 0 < links.scores[link] < _SURE
    if any_doubt:
        _remember_context(linker, links, linked, tokens, words, text, not has_senses)
    begin(context, words.offsets[text])
    for link in range(linked):
        links.roles[link] = CONCEPT
        if links.articles[link] < 0:
            continue
        phrase, first, last = links.phrases[link], links.firsts[link], links.lasts[link]
        in_doubt, is_name = links.scores[link] < _SURE, links.cases[link] != LOWER_CASE
        is_clear = links.chances[link] >= constants.clear_chance * (
            1 + (links.cases[link] == ACRONYM)
        )
        was_read = has_senses and (in_doubt or (is_name and not is_clear))
        if was_read:
            move(context, words, text, tokens.starts[first], tokens.ends[last])
        is_word = lexicon.flags[phrase] & ORDINARY != 0
        scale = _by_context(linker, links, link, context, constants, was_read, is_word)
        start, end = linker.candidates.offsets[phrase], linker.candidates.offsets[phrase + 1]
        if has_senses and is_name and links.cases[link] != ACRONYM:  # Those are too often wrong.
            role = _role(linker, links, link, context, is_word)
            if role == AMBIGUOUS and not was_read:
                move(context, words, text, tokens.starts[first], tokens.ends[last])
            if role != AMBIGUOUS or fit(context, links.articles[link]) >= constants.proving_fit:
                links.roles[link] = role
        for each in range(start, end) if len(rivals.scores) else range(0):
            if linker.weights[each - start] and at < len(rivals.scores):
                rivals.scores[at] = linker.weights[each - start] * scale
                at = emit(rivals.found, at, linker.candidates.targets[each], tokens, first, last)
        if has_senses and links.scores[link] < LEAST_SCORE:
            links.articles[link] = -1
    rivals.found.offsets[text + 1] = at
    read_names(linker, links, linked, tokens, count, lexicon)
    shorten_names(linker, links, linked, tokens, count, lexicon)
