"""One pass over the tokens of a text that finds its articles, its words and the topics' keywords.

The three are matched side by side, so a word cannot cost an article, and one topic's keywords never
change what another topic sees. Only a name of several meanings gives way, to its article.
"""

from typing import NamedTuple

import numpy as np

from topicwalk.annotate.compounds import PIECE, Splitter, add_pieces
from topicwalk.annotate.context import Context
from topicwalk.annotate.linking import Constants, Rivals, choose_articles
from topicwalk.annotate.links import AMBIGUOUS, CONCEPT, Linker, Links
from topicwalk.jit import inner, leaf
from topicwalk.languages.profiles import is_plainly_english
from topicwalk.pack.pack import CLOSED, LINKABLE, ORDINARY, PLACED, TELLING, WORD
from topicwalk.text.alphabet import Alphabet
from topicwalk.text.index import AHEAD, find, prefetch_slot
from topicwalk.text.lexicon import (
    CAPITALIZED,
    UNSURE,
    Lexicon,
    advance,
    case_of,
)
from topicwalk.text.occurrences import Found, emit, find_in_tokens
from topicwalk.text.tokens import (
    BEFORE_CLOSER,
    CAPITAL,
    GAP,
    HAS_LOWER,
    INITIAL_CAPITAL,
    LONG,
    OPENS_LINE,
    OPENS_SENTENCE,
    PAUSE_GAP,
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
_SURE = 0.7  # The score from which an article counts in place of its ambiguous word.

NOT_PLAINLY_ENGLISH, MOSTLY_UNKNOWN = 1, 2  # The doubts about a text.


class Search(NamedTuple):
    articles: bool
    words: bool


class Output(NamedTuple):
    articles: Found
    article_weights: np.ndarray
    words: Found
    word_weights: np.ndarray
    keywords: Found
    doubts: np.ndarray
    rivals: Rivals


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
def _is_plain(lexicon: Lexicon, tokens: Tokens, at: int, word: int) -> bool:
    """Whether it starts no name: in "the port of Liverpool", that starts at its capital."""
    if tokens.shapes[at] & CAPITAL or not lexicon.flags[word] & ORDINARY:
        return False
    return tokens.ends[at] - tokens.starts[at] > 2 + (lexicon.flags[word] & TELLING != 0)


@inner
def _longest(lexicon: Lexicon, tokens: Tokens, count: int, first: int) -> tuple[int, int, int, int]:
    """The longest word and the longest linkable phrase from `first`, each with its last token."""
    word = link = word_last = link_last = -1
    key = first_key(tokens, first)
    phrase, last = find(lexicon.table, key), first
    head = phrase
    while phrase >= 0:
        flags = lexicon.flags[phrase]
        if flags & WORD:
            word, word_last = phrase, last
        if flags >= LINKABLE:
            case = _written_case(tokens, first, last)
            if flags & LINKABLE << case and not (
                case == CAPITALIZED and _is_plain(lexicon, tokens, first, head)
            ):
                link, link_last = phrase, last
        phrase, key = advance(lexicon, phrase, key, tokens, last, count)
        last += 1
    return word, word_last, link, link_last


@inner
def _before_comma(tokens: Tokens, first: int, last: int) -> int:
    for at in range(first, last):
        if tokens.shapes[at + 1] & GAP == PAUSE_GAP:
            return at
    return last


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
            links.cases[linked] = _written_case(tokens, first, last)
            if link >= 0 and lexicon.flags[link] & PLACED:
                last = _before_comma(tokens, first, last)
            links.closed[linked] = link >= 0 and lexicon.flags[link] & (CLOSED | PLACED) == CLOSED
            links.phrases[linked], links.firsts[linked], links.lasts[linked] = link, first, last
            linked += 1
            if link >= 0:
                next_link = last + 1
        if word >= 0 and first >= next_word:
            next_word = word_last + 1
            if lexicon.flags[word] & TELLING:
                at = emit(words, at, word, tokens, first, word_last)
        if shape & WORDLIKE and (not shape & CAPITAL or shape & _SHOUTED):
            plain += 1
            unknown += first >= next_word and (first >= next_link or not shape & CAPITAL)
    words.offsets[text + 1] = at
    return linked, unknown >= _FEWEST_UNKNOWN and 2 * unknown >= plain


@inner
def _emit_links(links: Links, linked: int, tokens: Tokens, out: Output, at: int) -> int:
    for link in range(linked):
        if links.articles[link] >= 0:
            last = links.lasts[link]
            out.article_weights[at] = links.scores[link]
            at = emit(out.articles, at, links.articles[link], tokens, links.firsts[link], last)
            if links.closed[link]:
                out.articles.spans[at - 1, 1] += tokens.shapes[last] & BEFORE_CLOSER != 0
    return at


@inner
def _add_subjects(
    links: Links, linked: int, tokens: Tokens, out: Output, text: int, subjects: np.ndarray,
    constants: Constants,
) -> None:  # fmt: skip
    """A name also counts as its article's subject, and only so if its word is ambiguous."""
    words, at = out.words, out.words.offsets[text]
    end = written = words.offsets[text + 1]
    out.word_weights[at:end] = 1
    for link in range(linked if len(subjects) else 0):
        first, last, article = links.firsts[link], links.lasts[link], links.articles[link]
        if article < 0 or links.roles[link] == CONCEPT or subjects[article] < 0:
            continue
        span = tokens.starts[first], tokens.ends[last]
        while at < end and words.spans[at, 0] < span[0]:
            at += 1
        replaces = links.roles[link] == AMBIGUOUS and links.scores[link] >= _SURE
        if replaces and at < end and (words.spans[at, 0], words.spans[at, 1]) == span:
            words.ids[at] = subjects[article]
        else:
            out.word_weights[written] = constants.subject_weight * links.scores[link]
            written = emit(words, written, subjects[article], tokens, first, last)
    words.offsets[text + 1] = written


@leaf
def scan(
    data: np.ndarray, offsets: np.ndarray, alphabet: Alphabet, lexicon: Lexicon, keywords: Lexicon,
    english: np.ndarray, linker: Linker, links: Links, splitter: Splitter, search: Search,
    context: Context, constants: Constants, tokens: Tokens, out: Output,
) -> None:  # fmt: skip
    for text in range(len(offsets) - 1):
        count = tokenize_into(data, offsets[text], offsets[text + 1], alphabet, tokens)
        _mark_styled_lines(tokens, count)
        whole = data[offsets[text] : offsets[text + 1]]
        count = add_pieces(whole, alphabet, lexicon, splitter, tokens, count)
        doubtful = not is_plainly_english(english, tokens, count)
        linked, unknown = _match(lexicon, links, search, tokens, count, out.words, text)
        out.doubts[text] = NOT_PLAINLY_ENGLISH * doubtful | MOSTLY_UNKNOWN * unknown
        choose_articles(
            linker, links, linked, tokens, count, out.words, text, context, lexicon, constants,
            out.rivals,
        )  # fmt: skip
        if not search.words:  # They were only the context.
            out.words.offsets[text + 1] = out.words.offsets[text]
        else:
            _add_subjects(links, linked, tokens, out, text, context.subject_words, constants)
        at = out.articles.offsets[text]
        out.articles.offsets[text + 1] = _emit_links(links, linked, tokens, out, at)
        at, searched = out.keywords.offsets[text], count if len(keywords.flags) else 0
        out.keywords.offsets[text + 1] = find_in_tokens(
            keywords, tokens, searched, out.keywords, at
        )
