"""Rules for the parts of names: surnames, and words inside a name that the pack does not know."""

import numpy as np

from topicwalk.annotate.links import ABBREVIATED, AMBIGUOUS, LAST_NAME, Linker, Links
from topicwalk.annotate.memory import NOTHING, recall, remember
from topicwalk.jit import inner
from topicwalk.pack.pack import ORDINARY, PERSON
from topicwalk.text.index import find
from topicwalk.text.lexicon import ACRONYM, CAPITALIZED, LOWER_CASE, Lexicon
from topicwalk.text.tokens import (
    BEFORE_CLOSER,
    CAPITAL,
    GAP,
    INITIAL_CAPITAL,
    OPENS_SENTENCE,
    SOFT_GAP,
    Tokens,
    first_key,
)

_NAME_CHANCE = 0.3  # With less, a capitalized phrase may be only a part of some longer name.
_SURNAME_SCORE = 0.85


@inner
def _joined(tokens: Tokens, count: int, left: int) -> bool:
    """Whether this token and the next are capitalized parts of one name."""
    if left < 0 or left + 1 >= count:
        return False
    both = tokens.shapes[left] & tokens.shapes[left + 1] & INITIAL_CAPITAL
    return both != 0 and tokens.shapes[left + 1] & (GAP | OPENS_SENTENCE) == SOFT_GAP


@inner
def _is_first_name(lexicon: Lexicon, tokens: Tokens, at: int) -> bool:
    """Whether a capitalized token is no ordinary word, as "President" is."""
    word = find(lexicon.table, first_key(tokens, at))
    return word < 0 or not lexicon.flags[word] & ORDINARY


@inner
def _take_company_form(linker: Linker, links: Links, link: int, tokens: Tokens, count: int) -> bool:
    """Returns whether "Inc" or the like follows, which then belongs to the name."""
    after = links.lasts[link] + 1
    if (
        after == count
        or not tokens.shapes[after] & CAPITAL
        or tokens.shapes[after] & OPENS_SENTENCE
    ):
        return False
    if (
        tokens.starts[after] - tokens.ends[after - 1] > 2
        or tokens.shapes[after - 1] & BEFORE_CLOSER
    ):
        return False
    for form in range(len(linker.company_forms)):
        if first_key(tokens, after) == linker.company_forms[form]:
            links.lasts[link], links.closed[link] = after, form < ABBREVIATED
            return True
    return False


@inner
def read_names(
    linker: Linker, links: Links, linked: int, tokens: Tokens, count: int, lexicon: Lexicon
) -> None:
    """Drop parts of longer names, and remember who a name's first and last tokens stand for."""
    taken = -1
    for link in range(linked):
        first, last, article = links.firsts[link], links.lasts[link], links.articles[link]
        if first <= taken:
            links.articles[link], links.cases[link] = -1, LOWER_CASE
        if links.cases[link] == LOWER_CASE:
            continue
        is_person = article >= 0 and linker.kinds[article] == PERSON
        if _take_company_form(linker, links, link, tokens, count):
            _take_company_form(linker, links, link, tokens, count)  # As in "Co Ltd".
            taken = links.lasts[link]
            if is_person or _joined(tokens, count, first - 1) > (
                tokens.shapes[first - 1] & OPENS_SENTENCE != 0
            ):
                links.articles[link] = -1
            remember(linker.memory, LAST_NAME, np.int64(tokens.hashes[first]), links.articles[link])
            continue
        if links.cases[link] == ACRONYM:
            continue
        goes_on, after_capital = _joined(tokens, count, last), _joined(tokens, count, first - 1)
        has_first_name = after_capital and _is_first_name(lexicon, tokens, first - 1)
        follows = after_capital and not tokens.shapes[first - 1] & OPENS_SENTENCE
        is_sure = links.cases[link] == CAPITALIZED
        weak = first == last and (
            links.chances[link] < _NAME_CHANCE or (is_person and (has_first_name or goes_on))
        )
        if weak and (is_sure or is_person) and (goes_on or follows or has_first_name):
            links.articles[link] = -1
        key = np.int64(tokens.hashes[last])
        known = recall(linker.memory, LAST_NAME, key)
        if is_sure and last > first and _joined(tokens, count, last - 1) and known < 0:
            remember(linker.memory, LAST_NAME, key, article)
            key = np.int64(tokens.hashes[first])
            if (
                is_person
                and recall(linker.memory, LAST_NAME, key) == NOTHING
                and _is_first_name(lexicon, tokens, first)
            ):
                remember(linker.memory, LAST_NAME, key, article)
        elif weak and (follows or has_first_name) and not goes_on and known == NOTHING:
            remember(linker.memory, LAST_NAME, key, -1)  # Someone whom the pack does not know.


@inner
def shorten_names(
    linker: Linker, links: Links, linked: int, tokens: Tokens, count: int, lexicon: Lexicon
) -> None:
    """Read "Quill" as the text's "Ada Quill", unless it is a well-known name of something else."""
    for link in range(linked):
        first = links.firsts[link]
        if links.lasts[link] > first or links.cases[link] == LOWER_CASE:
            continue
        named = recall(linker.memory, LAST_NAME, np.int64(tokens.hashes[first]))
        if named == NOTHING or _joined(tokens, count, first):
            continue
        if _joined(tokens, count, first - 1) and _is_first_name(lexicon, tokens, first - 1):
            continue
        article = links.articles[link]
        is_person = linker.kinds[named if named >= 0 else max(article, 0)] == PERSON
        if links.chances[link] < _NAME_CHANCE or is_person:
            links.articles[link], links.scores[link] = named, _SURNAME_SCORE
            links.roles[link] = AMBIGUOUS
