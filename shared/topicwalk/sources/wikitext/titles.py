"""The target of a link or template: its namespace, and its title as MediaWiki stores it."""

import numpy as np

from topicwalk.jit import inner
from topicwalk.sources.site import ARTICLE
from topicwalk.sources.wikitext.characters import (
    AMPERSAND,
    BAR,
    CLOSE_BRACE,
    COLON,
    GREATER,
    HASH,
    HYPHEN,
    LESS,
    OPEN_BRACE,
    SPACE,
    UNDERSCORE,
    extend_key,
    is_blank,
    look_up,
    lookup_table,
    lower,
    read_code,
    read_entity,
    upper,
    write_code,
)
from topicwalk.sources.wikitext.pairing import is_comment

# Namespaces of our own making.
OTHER_PROJECT, OTHER_LANGUAGE, IN_ENGLISH = -10, -11, -12

_PROJECTS = (
    "b c commons d doi m meta mw n q s species v voy w wikibooks wikidata wikinews wikiquote "
    "wikisource wikispecies wikiversity wikivoyage wikt wiktionary"
)
_OTHER_WIKIS = lookup_table(
    dict.fromkeys(_PROJECTS.split(), OTHER_PROJECT) | {"en": IN_ENGLISH, "simple": OTHER_LANGUAGE}
)
_LONGEST_PREFIX = 80


@inner
def read_namespace(data: np.ndarray, start: int, end: int, prefixes: np.ndarray) -> tuple[int, int]:
    """The namespace that a target names, and where the rest of the target starts."""
    at, key = start, 0
    while at < min(end, start + _LONGEST_PREFIX) and data[at] not in (BAR, LESS):
        code, at = read_code(data, at)
        if code == COLON:
            namespace = look_up(prefixes, key, look_up(_OTHER_WIKIS, key, ARTICLE))
            if namespace == ARTICLE and _is_language_code(data, start, at - 1):
                namespace = OTHER_LANGUAGE
            return namespace, (start if namespace == ARTICLE else at)
        if code != SPACE and code != UNDERSCORE:
            key = extend_key(key, lower(code))
    return ARTICLE, start


@inner
def _is_language_code(data: np.ndarray, start: int, end: int) -> bool:
    """Such as `de`, `ltg` or `zh-min-nan`. The capitals keep "CSI: Miami" an article."""
    first_part = end - start
    for at in range(start, end):
        if data[at] == HYPHEN:
            first_part = min(first_part, at - start)
        elif not 97 <= data[at] <= 122:
            return False
    return 2 <= first_part <= 3


@inner
def copy_title(
    data: np.ndarray,
    start: int,
    end: int,
    ends: np.ndarray,
    capitalize: bool,
    out: np.ndarray,
    first: int,
) -> tuple[int, int]:
    """Write the title to `out[first:]`. Return its end there, and the position of its `|` or end.

    A title with markup in it cannot be known: it comes out empty, at position -1.
    """
    at, size, gap, in_fragment = start, first, False, False
    while at < end and data[at] != BAR:
        byte = data[at]
        if is_comment(data, at, end):
            at = ends[at]
            continue
        if byte in (LESS, GREATER) or (byte | 32) in (OPEN_BRACE, CLOSE_BRACE):
            return first, -1
        code, at = read_entity(data, at, end) if byte == AMPERSAND else read_code(data, at)
        in_fragment = in_fragment or code == HASH
        if in_fragment or code in (0x200E, 0x200F):  # Direction marks come along when pasting.
            continue
        if is_blank(code) or code == UNDERSCORE:
            gap = size > first
            continue
        if gap:
            size, gap = write_code(out, size, SPACE), False
        size = write_code(out, size, upper(code) if capitalize and size == first else code)
    return size, min(at, end)
