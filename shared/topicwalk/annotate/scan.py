"""One pass over the tokens of a text that finds its articles, its words and the topics' keywords.

The three are matched side by side and never hide one another, so a word cannot cost an article,
and one topic's keywords never change what another topic sees.
"""

from typing import NamedTuple

import numpy as np

from topicwalk.annotate.compounds import PIECE, Splitter, add_pieces
from topicwalk.annotate.linking import Linker, Links, choose_articles, link_weight
from topicwalk.jit import inner, leaf
from topicwalk.languages.profiles import is_plainly_english
from topicwalk.pack.pack import CLOSED, LINKABLE, TELLING, WORD
from topicwalk.text.alphabet import Alphabet
from topicwalk.text.index import AHEAD, find, prefetch_slot
from topicwalk.text.lexicon import CAPITALIZED, UNSURE, Lexicon, advance, case_of
from topicwalk.text.occurrences import Found, emit, find_in_tokens
from topicwalk.text.tokens import (
    BEFORE_CLOSER,
    CAPITAL,
    HAS_LOWER,
    INITIAL_CAPITAL,
    LONG,
    OPENS_LINE,
    OPENS_SENTENCE,
    WORDLIKE,
    Tokens,
    first_key,
    next_key,
    tokenize_into,
)

_HEADLINE = 2048  # A token in a line whose capitals are only style.
_SHOUTED = 4096  # A token in a line without any lower case.
_NAME = INITIAL_CAPITAL | WORDLIKE
_FEWEST_UNKNOWN = 3

NOT_PLAINLY_ENGLISH, MOSTLY_UNKNOWN = 1, 2  # The doubts about a text.


class Search(NamedTuple):
    articles: bool
    words: bool


class Output(NamedTuple):
    articles: Found
    article_weights: np.ndarray
    words: Found
    keywords: Found
    doubts: np.ndarray


@inner
def _mark_styled_lines(tokens: Tokens, count: int) -> None:
    first = 0
    while first < count:
        end, capitals, seen, prose = first, 0, 0, False
        while end < count and (end == first or not tokens.shapes[end] & OPENS_LINE):
            shape = tokens.shapes[end]
            capitals += shape & INITIAL_CAPITAL != 0
            seen |= shape
            prose |= shape & (CAPITAL | HAS_LOWER | LONG) == HAS_LOWER | LONG
            end += 1
        if not prose and capitals >= (4 if seen & HAS_LOWER else 2):
            for at in range(first, end):
                tokens.shapes[at] |= _HEADLINE if seen & HAS_LOWER else _SHOUTED
        first = end


@inner
def _written_case(tokens: Tokens, first: int, last: int) -> int:
    """How a phrase is written, given where it stands."""
    shape = tokens.shapes[first]
    case = case_of(tokens, first, last)
    if shape & _SHOUTED or (shape & _HEADLINE and case == CAPITALIZED):
        return UNSURE
    if case == UNSURE and not shape & (OPENS_SENTENCE | _HEADLINE):
        return CAPITALIZED
    return case


@inner
def _longest(lexicon: Lexicon, tokens: Tokens, count: int, first: int) -> tuple[int, int, int, int]:
    """The longest word and the longest linkable phrase from `first`, each with its last token."""
    word = link = word_last = link_last = -1
    key = first_key(tokens, first)
    phrase, last = find(lexicon.table, key), first
    while phrase >= 0:
        flags = lexicon.flags[phrase]
        if flags & WORD:
            word, word_last = phrase, last
        if flags >= LINKABLE and flags & LINKABLE << _written_case(tokens, first, last):
            link, link_last = phrase, last
        phrase, key = advance(lexicon, phrase, key, tokens, last, count)
        last += 1
    return word, word_last, link, link_last


@inner
def _match(
    lexicon: Lexicon, links: Links, search: Search, tokens: Tokens, count: int, words: Found,
    text: int,
) -> tuple[int, bool]:  # fmt: skip
    """Find the longest words, and the longest phrases that may be links.

    Returns the number of those, and whether most of the text's words are unknown.
    """
    at, linked = words.offsets[text], 0
    next_word = next_link = 0
    plain = unknown = 0
    for first in range(count):
        if first + AHEAD + 1 < count:
            coming = first_key(tokens, first + AHEAD)
            prefetch_slot(lexicon.table, coming)
            prefetch_slot(lexicon.table, next_key(coming, tokens, first + AHEAD + 1))
        if first < next_word and first < next_link:
            continue
        shape = tokens.shapes[first]
        word, word_last, link, link_last = _longest(lexicon, tokens, count, first)
        linkable = search.articles and first >= next_link and not shape & PIECE
        if linkable and (link >= 0 or shape & _NAME == _NAME):
            last = max(link_last, first)
            links.phrases[linked], links.firsts[linked], links.lasts[linked] = link, first, last
            links.cases[linked] = _written_case(tokens, first, last)
            linked += 1
            if link >= 0:
                next_link = last + 1
        if word >= 0 and first >= next_word:
            next_word = word_last + 1
            if search.words and lexicon.flags[word] & TELLING:
                at = emit(words, at, word, tokens, first, word_last)
        if shape & WORDLIKE and (not shape & CAPITAL or shape & _SHOUTED):
            plain += 1
            unknown += first >= next_word and (first >= next_link or not shape & CAPITAL)
    words.offsets[text + 1] = at
    return linked, unknown >= _FEWEST_UNKNOWN and 2 * unknown >= plain


@inner
def _emit_links(
    lexicon: Lexicon, links: Links, linked: int, tokens: Tokens, out: Output, at: int
) -> int:
    for link in range(linked):
        if links.articles[link] >= 0:
            phrase, last = links.phrases[link], links.lasts[link]
            out.article_weights[at] = link_weight(links, link)
            at = emit(out.articles, at, links.articles[link], tokens, links.firsts[link], last)
            if phrase >= 0 and lexicon.flags[phrase] & CLOSED:
                out.articles.spans[at - 1, 1] += tokens.shapes[last] & BEFORE_CLOSER != 0
    return at


@leaf
def scan(
    data: np.ndarray, offsets: np.ndarray, alphabet: Alphabet, lexicon: Lexicon, keywords: Lexicon,
    english: np.ndarray, linker: Linker, links: Links, splitter: Splitter, search: Search,
    tokens: Tokens, out: Output,
) -> None:  # fmt: skip
    for text in range(len(offsets) - 1):
        count = tokenize_into(data, offsets[text], offsets[text + 1], alphabet, tokens)
        _mark_styled_lines(tokens, count)
        whole = data[offsets[text] : offsets[text + 1]]
        count = add_pieces(whole, alphabet, lexicon, splitter, tokens, count)
        doubtful = not is_plainly_english(english, tokens, count)
        linked, unknown = _match(lexicon, links, search, tokens, count, out.words, text)
        out.doubts[text] = NOT_PLAINLY_ENGLISH * doubtful | MOSTLY_UNKNOWN * unknown
        if linked:
            choose_articles(linker, links, linked, tokens, count, out.words, text)
        at = out.articles.offsets[text]
        out.articles.offsets[text + 1] = _emit_links(lexicon, links, linked, tokens, out, at)
        at, searched = out.keywords.offsets[text], count if len(keywords.flags) else 0
        out.keywords.offsets[text + 1] = find_in_tokens(
            keywords, tokens, searched, out.keywords, at
        )
