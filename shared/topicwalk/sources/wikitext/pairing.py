"""The first pass over a page: where each comment, tag, template and link ends.

Markup that is never closed is literal text to MediaWiki, which only a look ahead can tell.
"""

import numpy as np

from topicwalk.jit import inner
from topicwalk.sources.wikitext.characters import (
    BANG,
    CLOSE_BRACE,
    CLOSE_BRACKET,
    GREATER,
    HYPHEN,
    LESS,
    OPEN_BRACE,
    OPEN_BRACKET,
    SLASH,
    extend_key,
    is_ascii_letter,
    look_up,
    lookup_table,
)

NOT_A_TAG, INLINE, BLOCK, LITERAL, ASIDE, OPAQUE = range(6)
"""What a tag does to its content: an aside has links but no running text, opaque has neither."""

_NAMES = {
    INLINE: "a abbr b bdi big cite code del em font i ins kbd mark noinclude onlyinclude q ruby s "
    "samp section small span strike strong sub sup time tt u var wbr",
    BLOCK: "blockquote br caption center dd div dl dt h1 h2 h3 h4 h5 h6 hr li ol p poem rp rt "
    "table td th tr ul",
    LITERAL: "nowiki",
    ASIDE: "gallery imagemap indicator ref references",
    OPAQUE: "categorytree ce chem graph hiero includeonly inputbox mapframe maplink math pre score "
    "source syntaxhighlight templatedata templatestyles timeline",
}
_TAG_NAMES = [(name, kind) for kind, names in _NAMES.items() for name in names.split()]
_TAGS = lookup_table({name: number for number, (name, _) in enumerate(_TAG_NAMES)})
_KINDS = np.array([kind for _, kind in _TAG_NAMES])
TAG_COUNT = len(_TAG_NAMES)


@inner
def is_comment(data: np.ndarray, at: int, end: int) -> bool:
    return (
        at + 3 < end
        and data[at] == LESS
        and data[at + 1] == BANG
        and data[at + 2] == HYPHEN
        and data[at + 3] == HYPHEN
    )


@inner
def read_tag(data: np.ndarray, at: int, end: int) -> tuple[int, int, int]:
    """The number, kind and end of the opening or closing tag at `at`."""
    position = at + 2 if at + 1 < end and data[at + 1] == SLASH else at + 1
    key = 0
    while position < end and (is_ascii_letter(data[position]) or 48 <= data[position] <= 57):
        key = extend_key(key, np.int64(data[position] | 32))
        position += 1
    number = look_up(_TAGS, key, -1)
    while number >= 0 and position < end and data[position] != LESS:
        if data[position] == GREATER:
            return number, _KINDS[number], position + 1
        position += 1
    return -1, NOT_A_TAG, at + 1


@inner
def _comment_end(data: np.ndarray, at: int, end: int) -> int:
    for position in range(at + 6, end):
        if data[position] == GREATER and data[position - 1] == data[position - 2] == HYPHEN:
            return position + 1
    return end


@inner
def _closing_tag(data: np.ndarray, start: int, end: int, number: int) -> int:
    for at in range(start, end - 1):
        if data[at] == LESS and data[at + 1] == SLASH and read_tag(data, at, end)[0] == number:
            return at
    return end


@inner
def _pair_tag(data: np.ndarray, at: int, end: int, ends: np.ndarray, closers: np.ndarray) -> int:
    if is_comment(data, at, end):
        ends[at] = _comment_end(data, at, end)
        return ends[at]
    number, kind, after = read_tag(data, at, end)
    ends[at] = after
    if kind < LITERAL or data[at + 1] == SLASH or data[after - 2] == SLASH:
        return after
    if closers[number] < after:  # Searching anew for each tag could take quadratic time.
        closers[number] = _closing_tag(data, after, end, number)
    if closers[number] < end:
        ends[at] = closers[number]
    return after if kind == ASIDE else ends[at]


@inner
def pair(data: np.ndarray, ends: np.ndarray, closers: np.ndarray) -> None:
    """At each `<`, `{{` and `[[` of one page, write into `ends` where its content ends.

    A bracket that is never closed gets a negative number. While it is open, that number
    points to the bracket before it, so `ends` also serves as the stack.
    """
    for number in range(TAG_COUNT):
        closers[number] = 0
    at, end, template, link = 0, len(data), -1, -1
    while at < end:
        byte = data[at]
        if byte == LESS:
            at = _pair_tag(data, at, end, ends, closers)
            continue
        at += 1
        if (byte | 32) != OPEN_BRACE and (byte | 32) != CLOSE_BRACE:  # Nor the square brackets.
            continue
        ends[at - 1] = -1
        if at == end or data[at] != byte:
            continue
        ends[at] = -1
        if byte == OPEN_BRACE:
            ends[at - 1], template = -2 - template, at - 1
        elif byte == OPEN_BRACKET:
            if at + 1 < end and data[at + 1] == OPEN_BRACKET:
                continue
            ends[at - 1], link = -2 - link, at - 1
        elif byte == CLOSE_BRACE and template >= 0:
            ends[template], template = at - 1, -2 - ends[template]
        elif byte == CLOSE_BRACKET and link >= 0:
            ends[link], link = at - 1, -2 - ends[link]
        at += 1
