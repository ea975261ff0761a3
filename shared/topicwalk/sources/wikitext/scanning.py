"""The second pass over a page: its running text, and everything that it refers to."""

from typing import NamedTuple

import numpy as np

from topicwalk.jit import inner, kernel
from topicwalk.sources.site import ARTICLE, CATEGORY, FILE, TEMPLATE
from topicwalk.sources.wikitext import characters as c
from topicwalk.sources.wikitext import pairing
from topicwalk.sources.wikitext.titles import IN_ENGLISH, OTHER_LANGUAGE, copy_title, read_namespace

LINK, IN_CATEGORY, USES_TEMPLATE, SWITCH, ENGLISH_TITLE = range(5)
"""Kinds of reference. A switch is a word such as `__HIDDENCAT__`."""

PAGE, KIND, NESTED, TITLE_END, ANCHOR_START, ANCHOR_END = range(6)
"""The columns of `Output.references`."""

# Where the scan stands: the output so far, and how far the markup that it is inside reaches.
_TEXT, _TEXT_START, _TITLES, _COUNT, _PAGE = range(5)
_HIDDEN_UNTIL, _NESTED_UNTIL, _LABEL_UNTIL, _LABEL_OF, _IN_URL_LABEL = range(5, 10)

_MARKUP = np.zeros(256, np.bool_)
_MARKUP[[*range(32), *b"&'<=[]_{}"]] = True


class Output(NamedTuple):
    text: np.ndarray
    text_offsets: np.ndarray
    titles: np.ndarray
    references: np.ndarray


@kernel
def scan_pages(
    data: np.ndarray, offsets: np.ndarray, prefixes: np.ndarray, capitalize: bool, out: Output
) -> int:
    """Fill `out`, and return the number of references."""
    ends = np.empty(len(data), np.int32)
    closers = np.empty(pairing.TAG_COUNT, np.int64)
    state = np.zeros(10, np.int64)
    for page in range(len(offsets) - 1):
        source = data[offsets[page] : offsets[page + 1]]
        state[_PAGE], state[_TEXT_START] = page, state[_TEXT]
        for field in range(_HIDDEN_UNTIL, len(state)):
            state[field] = 0
        pairing.pair(source, ends, closers)
        _scan(source, ends, prefixes, capitalize, out, state)
        out.text_offsets[page + 1] = state[_TEXT]
    return state[_COUNT]


@inner
def _scan(
    data: np.ndarray,
    ends: np.ndarray,
    prefixes: np.ndarray,
    capitalize: bool,
    out: Output,
    state: np.ndarray,
) -> None:
    text, end = out.text, len(data)
    at = _line_start(data, 0, state)
    while at < end:
        byte = data[at]
        doubled = at + 1 < end and data[at + 1] == byte
        if not _MARKUP[byte]:
            at = _copy_words(data, at, text, state)
        elif byte == c.OPEN_BRACKET and ends[at] > at:
            at = _link(data, at, ends, prefixes, capitalize, out, state)
        elif byte == c.OPEN_BRACE and ends[at] > at:
            at = _template(data, at, ends, prefixes, capitalize, out, state)
        elif byte == c.CLOSE_BRACKET and at == state[_LABEL_UNTIL] and at > 0:
            at = _end_label(data, at, out, state)
        elif byte == c.LESS:
            at = _tag(data, at, ends, text, state)
        elif byte == c.UNDERSCORE and doubled:
            at = _switch(data, at, out, state)
        else:
            at = _punctuation(data, at, doubled, text, state)
    while state[_TEXT] > state[_TEXT_START] and text[state[_TEXT] - 1] <= c.SPACE:
        state[_TEXT] -= 1


@inner
def _copy_words(data: np.ndarray, at: int, text: np.ndarray, state: np.ndarray) -> int:
    """Copy up to the next markup, leaving out repeated spaces. Most bytes pass through here."""
    end, size = len(data), state[_TEXT]
    if at < state[_HIDDEN_UNTIL]:
        while at < end and not _MARKUP[data[at]]:
            at += 1
        return at
    after_space = size == state[_TEXT_START] or text[size - 1] <= c.SPACE
    while at < end and not _MARKUP[data[at]]:
        is_space = data[at] == c.SPACE
        text[size] = data[at]
        size += not (is_space & after_space)
        after_space = is_space
        at += 1
    state[_TEXT] = size
    return at


@inner
def _put(code: int, at: int, text: np.ndarray, state: np.ndarray) -> None:
    size = state[_TEXT]
    if at < state[_HIDDEN_UNTIL]:
        return
    if not c.is_blank(code):
        state[_TEXT] = c.write_code(text, size, code)
    elif size > state[_TEXT_START] and text[size - 1] > c.SPACE:
        text[size] = c.NEWLINE if code == c.NEWLINE else c.SPACE
        state[_TEXT] += 1
    elif size > state[_TEXT_START] and code == c.NEWLINE:
        text[size - 1] = c.NEWLINE


@inner
def _hide(until: int, state: np.ndarray) -> None:
    state[_HIDDEN_UNTIL] = max(state[_HIDDEN_UNTIL], until)


@inner
def _refer(kind: int, at: int, title_end: int, out: Output, state: np.ndarray) -> None:
    row = out.references[state[_COUNT]]
    row[PAGE], row[KIND], row[NESTED] = state[_PAGE], kind, at < state[_NESTED_UNTIL]
    row[TITLE_END], row[ANCHOR_START], row[ANCHOR_END] = title_end, state[_TEXT], state[_TEXT]
    state[_TITLES] = title_end
    state[_COUNT] += 1


@inner
def _line_start(data: np.ndarray, at: int, state: np.ndarray) -> int:
    """Skip list markers, and hide the line if it is part of a table."""
    end = len(data)
    while at < end and data[at] in (c.STAR, c.HASH, c.COLON, c.SEMICOLON, c.SPACE):
        at += 1
    first = at + 1 if at + 1 < end and data[at] == c.OPEN_BRACE else at
    if state[_HIDDEN_UNTIL] <= at < end and (data[first] == c.BAR or data[at] == c.BANG):
        while first < end and data[first] != c.NEWLINE:
            first += 1
        _hide(first, state)
    return at


@inner
def _punctuation(
    data: np.ndarray, at: int, doubled: bool, text: np.ndarray, state: np.ndarray
) -> int:
    code, after, end = np.int64(data[at]), at + 1, len(data)
    if doubled and code > c.SPACE and code != c.AMPERSAND:  # Emphasis, headings, stray brackets.
        while after < end and data[after] == code and code != c.OPEN_BRACKET:
            if after == state[_LABEL_UNTIL]:
                break
            after += 1
        return after
    if code == c.OPEN_BRACKET and _is_url(data, after):
        while after < end and not _ends_url(data[after]):
            after += 1
        state[_IN_URL_LABEL] = True
    elif code == c.CLOSE_BRACKET and state[_IN_URL_LABEL]:
        state[_IN_URL_LABEL] = False
    elif code == c.AMPERSAND:
        code, after = c.read_entity(data, at, end)
        _put(code, at, text, state)
    elif code not in (c.OPEN_BRACE, c.CLOSE_BRACE, c.OPEN_BRACKET, c.CLOSE_BRACKET):
        _put(code, at, text, state)
    return _line_start(data, after, state) if data[at] == c.NEWLINE else after


@inner
def _ends_url(byte: int) -> bool:
    return byte <= c.SPACE or byte in (c.CLOSE_BRACKET, c.LESS)


@inner
def _is_url(data: np.ndarray, at: int) -> bool:
    slash = at
    while slash < min(len(data), at + 6) and (c.is_ascii_letter(data[slash]) or data[slash] == 58):
        slash += 1
    return slash + 1 < len(data) and data[slash] == data[slash + 1] == c.SLASH


@inner
def _tag(data: np.ndarray, at: int, ends: np.ndarray, text: np.ndarray, state: np.ndarray) -> int:
    if pairing.is_comment(data, at, len(data)):
        return ends[at]
    _, kind, after = pairing.read_tag(data, at, len(data))
    if kind == pairing.NOT_A_TAG:
        _put(np.int64(c.LESS), at, text, state)
    elif kind == pairing.BLOCK:
        _put(np.int64(c.SPACE), at, text, state)
    elif kind == pairing.ASIDE:
        _hide(np.int64(ends[at]), state)
        return after
    while kind == pairing.LITERAL and after < ends[at]:
        code, after = c.read_code(data, after)
        _put(code, at, text, state)
    return ends[at]


@inner
def _switch(data: np.ndarray, at: int, out: Output, state: np.ndarray) -> int:
    close, end = at + 2, len(data)
    while close < min(end - 1, at + 80) and not data[close] == data[close + 1] == c.UNDERSCORE:
        if not (65 <= data[close] <= 90 or data[close] == c.UNDERSCORE or data[close] >= 0x80):
            break
        close += 1
    if not (at + 2 < close < end - 1 and data[close] == data[close + 1] == c.UNDERSCORE):
        return at + 2
    for position in range(at + 2, close):
        out.titles[state[_TITLES] + position - at - 2] = data[position]
    _refer(np.int64(SWITCH), at, state[_TITLES] + close - at - 2, out, state)
    return close + 2


@inner
def _template(
    data: np.ndarray,
    at: int,
    ends: np.ndarray,
    prefixes: np.ndarray,
    capitalize: bool,
    out: Output,
    state: np.ndarray,
) -> int:
    close, first = np.int64(ends[at]), state[_TITLES]
    namespace, start = read_namespace(data, at + 2, close, prefixes)
    title_end, bar = copy_title(data, start, close, ends, capitalize, out.titles, first)
    if title_end > first and namespace in (ARTICLE, TEMPLATE):
        _refer(np.int64(USES_TEMPLATE), at, title_end, out, state)
    _hide(close + 2, state)
    state[_NESTED_UNTIL] = max(state[_NESTED_UNTIL], close)
    return max(bar, at + 2)


@inner
def _link(
    data: np.ndarray,
    at: int,
    ends: np.ndarray,
    prefixes: np.ndarray,
    capitalize: bool,
    out: Output,
    state: np.ndarray,
) -> int:
    close, first, label = np.int64(ends[at]), state[_TITLES], at + 2
    while data[label] == c.SPACE:
        label += 1
    shown = data[label] == c.COLON  # `[[:Category:Law]]` is a link, and no membership.
    label += shown
    namespace, start = read_namespace(data, label, close, prefixes)
    title_end, bar = copy_title(data, start, close, ends, capitalize, out.titles, first)
    if not shown and namespace in (CATEGORY, FILE, IN_ENGLISH, OTHER_LANGUAGE):
        if title_end > first and namespace in (CATEGORY, IN_ENGLISH):
            kind = IN_CATEGORY if namespace == CATEGORY else ENGLISH_TITLE
            _refer(np.int64(kind), at, title_end, out, state)
        _hide(close + 2, state)
        return max(bar, at + 2)
    if title_end > first and namespace == ARTICLE:
        state[_LABEL_UNTIL], state[_LABEL_OF] = close, state[_COUNT]
        _refer(np.int64(LINK), at, title_end, out, state)
        if bar == close:  # The target is also the label, and is no markup.
            return _copy_target(data, label, close, out.text, state)
    return bar + 1 if 0 <= bar < close else at + 2


@inner
def _copy_target(data: np.ndarray, at: int, close: int, text: np.ndarray, state: np.ndarray) -> int:
    while at < close and data[at] != c.LESS:
        is_entity = data[at] == c.AMPERSAND
        code, after = c.read_entity(data, at, close) if is_entity else c.read_code(data, at)
        _put(c.SPACE if code == c.UNDERSCORE else code, at, text, state)
        at = after
    return at


@inner
def _end_label(data: np.ndarray, close: int, out: Output, state: np.ndarray) -> int:
    """The letters that follow a link belong to it, as in `[[dog]]s`, in scripts with spaces."""
    at = close + 2
    while at < len(data):
        code, after = c.read_code(data, at)
        if not (97 <= code <= 122 or (0xDF <= code < 0x590 and code != 0xF7)):
            break
        _put(code, at, out.text, state)
        at = after
    size, row = state[_TEXT], out.references[state[_LABEL_OF]]
    if size > row[ANCHOR_START] and out.text[size - 1] <= c.SPACE:
        size -= 1
    row[ANCHOR_END] = size
    return at
