"""Choosing the words and pairs of words that a model learns about."""

import contextlib
from typing import NamedTuple

import numpy as np
import Stemmer

from topicwalk.jit import leaf
from topicwalk.pack import Pack
from topicwalk.strings import Strings
from topicwalk.text.alphabet import Alphabet
from topicwalk.text.function_words import ENGLISH
from topicwalk.text.index import Numbering
from topicwalk.text.lexicon import tokenize
from topicwalk.text.markup import without_markup
from topicwalk.text.tokens import GAP, Tokens, first_key, next_key, tokenize_into

_AT_ONCE = 1_000
# In short texts, "not" and "my card" tell topics apart. In longer ones, function words take more
# time than they are worth, and so do pairs, unless they are much of their first word's use.
_LONG_TEXT = 300
_FEWEST_FOR_PHRASE, _PHRASE_SHARE = 5, 0.15
_ITEM = np.dtype(
    [("key", "u8"), ("head", "u8"), ("tail", "u8"), ("text", "i4"), ("start", "i4"), ("end", "i4")]
)


class Vocabulary(NamedTuple):
    """`heads` has the first word of each pair, or 0, and `tails` the last. Forms share a group."""

    keys: np.ndarray
    heads: np.ndarray
    tails: np.ndarray
    groups: np.ndarray
    spellings: list[str]


@leaf
def _list_items(
    data: np.ndarray, offsets: np.ndarray, alphabet: Alphabet, tokens: Tokens, out: np.ndarray
) -> int:
    written = 0
    for text in range(len(offsets) - 1):
        count = tokenize_into(data, offsets[text], offsets[text + 1], alphabet, tokens)
        for first in range(count):
            key = first_key(tokens, first)
            paired = first + 1 < count and not tokens.shapes[first + 1] & GAP
            for last in range(first, first + 1 + paired):
                item = out[written]
                item.key = key if last == first else next_key(key, tokens, last)
                item.head = np.uint64(0) if last == first else key
                item.tail = first_key(tokens, last)
                item.text, item.start, item.end = text, tokens.starts[first], tokens.ends[last]
                written += 1
    return written


def _count(
    texts: list[str], alphabet: Alphabet, numbering: Numbering
) -> tuple[np.ndarray, np.ndarray]:
    """The first occurrence of each word and pair, and how many of the texts have it."""
    firsts, counts = [np.empty(0, _ITEM)], np.zeros(0, np.int32)
    for start in range(0, len(texts), _AT_ONCE):
        part = without_markup(Strings.from_list(texts[start : start + _AT_ONCE]))
        items = np.empty(2 * (len(part.data) + len(part)), _ITEM)
        items = items[
            : _list_items(part.data, part.offsets, alphabet, Tokens.room_for(part), items)
        ]
        items["text"] += start
        ids = numbering.add(np.ascontiguousarray(items["key"]))
        highest = np.maximum.accumulate(np.maximum(ids, len(counts) - 1))
        firsts.append(items[np.diff(highest, prepend=len(counts) - 1) > 0])
        counts = np.append(counts, np.zeros(len(numbering) - len(counts), np.int32))
        pairs = np.sort(ids.astype(np.int64) << 32 | items["text"])
        np.add.at(counts, pairs[np.diff(pairs, prepend=-1) > 0] >> 32, 1)
    return np.concatenate(firsts), counts


def choose_vocabulary(texts: list[str], examples: int, pack: Pack, most: int) -> Vocabulary:
    """What two texts have, and any word of the first `examples` texts. The commonest stay."""
    numbering = Numbering()
    items, counts = _count(texts, pack.alphabet, numbering)
    is_pair = items["head"] != 0
    function_words = tokenize(Strings.from_list(ENGLISH), pack.alphabet).keys
    empty = np.isin(items["head"], function_words) | np.isin(items["tail"], function_words)
    wanted = (counts > 1) | (~is_pair & (items["text"] < examples))
    if sum(map(len, texts)) > _LONG_TEXT * len(texts):
        of_head = counts[numbering.find(np.ascontiguousarray(items["head"]))]
        is_phrase = (counts >= _FEWEST_FOR_PHRASE) & (counts >= _PHRASE_SHARE * of_head)
        wanted &= ~empty & (is_phrase | ~is_pair)
    chosen = np.flatnonzero(wanted)
    worth = counts[chosen] * np.where(is_pair[chosen], 1, 3)
    items = items[chosen[np.argsort(-worth, kind="stable")[:most]]]
    spellings = [texts[text][start:end] for *_, text, start, end in items.tolist()]
    stems = [spelling.casefold() for spelling in spellings]
    with contextlib.suppress(KeyError):  # Snowball lacks many languages.
        language = pack.manifest.language.replace("simple", "en")
        stems = Stemmer.Stemmer(language, 0).stemWords(stems)
    numbers: dict[object, int] = {}
    pairs = zip(stems, items["key"].tolist(), items["head"].tolist(), strict=True)
    groups = [numbers.setdefault(key if head else stem, len(numbers)) for stem, key, head in pairs]
    keys, heads, tails = (items[field].copy() for field in ("key", "head", "tail"))
    return Vocabulary(keys, heads, tails, np.array(groups, int), spellings)
