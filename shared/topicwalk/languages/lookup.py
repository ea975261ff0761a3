"""Finding a text's words in a glossary: whole, by their stems, or as the parts of compounds."""

from typing import NamedTuple

import numpy as np

from topicwalk.csr import Csr
from topicwalk.jit import inner, leaf
from topicwalk.languages.glossary import Glossary
from topicwalk.languages.letters import MOST_LETTERS, SHORTEST_STEM, Letters, spell
from topicwalk.languages.tables import ZIPF_STEPS
from topicwalk.pack import Pack
from topicwalk.pack.pack import WORD
from topicwalk.strings import Strings
from topicwalk.text.index import AHEAD, find, prefetch_slot
from topicwalk.text.lexicon import Lexicon, advance
from topicwalk.text.occurrences import Found, emit
from topicwalk.text.tokens import (
    HAS_LOWER,
    LONG,
    WORDLIKE,
    Tokens,
    first_key,
    is_name,
    mix,
    tokenize_into,
)

_LONGEST_ENDING = 3
_LONGEST_LINK = 2  # Between the parts of a compound, as in Arbeit-s-markt.
_MOST_PARTS = 4
_COMMON = 4.3 * ZIPF_STEPS  # A rarer word of three letters is a part only by chance.
_BY_CHANCE = 0.7  # How far a word shows its language if only its stem, or English, has it.
_FORM, _PART, _GUESS = 0.95, 0.85, 0.6  # The weights of what is not listed as it is written.


class Reading(NamedTuple):
    """The entries that each text has, with weights and spans.

    `known` is the share of its words' letters that were recognised, names aside, and `unknown` the
    number of its words that were not.
    """

    entries: Csr
    spans: np.ndarray
    known: np.ndarray
    unknown: np.ndarray


class _English(NamedTuple):
    """The pack's words. Where it has others too, the English ones are those with `scales`."""

    lexicon: Lexicon
    scales: np.ndarray


class _Parts(NamedTuple):
    entries: np.ndarray
    weights: np.ndarray


@inner
def _walk(glossary: Glossary, letters: Letters, start: int, end: int) -> tuple[int, int, int, int]:
    """The longest stem from `start` and the longest word: the id of each, and where it ends."""
    stem = word = -1
    stem_end = word_end = start
    value = np.uint64(0)
    for at in range(start, end):
        value = value * letters.factors[at] + letters.terms[at]
        if at + 1 - start >= SHORTEST_STEM:
            found = find(glossary.lexicon.table, mix(value))
            if found < 0 or glossary.entries[found] < 0:
                break
            stem, stem_end = found, at + 1
            common = glossary.zipfs[glossary.entries[found]] >= _COMMON
            if not glossary.missing[found] and (common or at - start >= SHORTEST_STEM):
                word, word_end = found, at + 1
    return stem, stem_end, word, word_end


@inner
def _form(glossary: Glossary, walk: tuple[int, int, int, int], start: int, end: int) -> int:
    """The entry of which these letters are another form, or -1."""
    stem, stem_end, word, word_end = walk
    if word >= 0 and end - word_end <= min(word_end - start - 3, 2):
        return glossary.entries[word]
    ending = min(stem_end - start - 3, _LONGEST_ENDING)
    if stem >= 0 and end - stem_end <= ending and glossary.missing[stem] <= ending:
        return glossary.entries[stem]
    return -1


@inner
def _compound(glossary: Glossary, letters: Letters, size: int, parts: _Parts) -> int:
    """Takes the longest word that another follows, again and again. Returns 0 if that fails."""
    start = 0
    for count in range(1, _MOST_PARTS):
        end, following = size - SHORTEST_STEM, 0
        while True:
            _, _, head, end = _walk(glossary, letters, start, end)
            if head < 0:
                break
            for after in range(end, min(end + _LONGEST_LINK + 1, size - 2)):
                tail = _walk(glossary, letters, after, size)
                last = _form(glossary, tail, after, size)
                if last >= 0:
                    parts.entries[count - 1], parts.entries[count] = glossary.entries[head], last
                    return count + 1
                if not following and tail[3] - after > 3 and size - tail[3] > 3:
                    parts.entries[count - 1], following = glossary.entries[head], after
            end -= 1
        if not following:
            break
        start = following
    return 0


@inner
def _analysed(glossary: Glossary, letters: Letters, size: int, parts: _Parts) -> int:
    """The entries of a word that is not listed. Returns their number."""
    whole = stem, stem_end, word, word_end = _walk(glossary, letters, 0, size)
    entry, weight = _form(glossary, whole, 0, size), _FORM
    if entry < 0 and size > 6:
        count = _compound(glossary, letters, size, parts)
        if count:
            parts.weights[:] = _PART
            return count
    for start in range(1, min(glossary.longest_prefix, size - SHORTEST_STEM) + 1):
        if entry < 0:
            entry, weight = (
                _form(glossary, _walk(glossary, letters, start, size), start, size),
                _PART,
            )
    if entry < 0 and stem_end > word_end + 1 and stem_end > 5 and glossary.missing[stem] <= 4:
        entry, weight = glossary.entries[stem], _GUESS
    elif entry < 0 and word_end > 3 and 3 * word_end >= size:
        entry, weight = glossary.entries[word], _GUESS
    parts.entries[0], parts.weights[0] = entry, weight
    return 1 if entry >= 0 else 0


@inner
def _longest(glossary: Glossary, tokens: Tokens, count: int, first: int) -> tuple[int, int]:
    """The longest listed word from a token, and its last token. In Chinese, each is a character."""
    entry, entry_last, key = -1, first, first_key(tokens, first)
    phrase, last = find(glossary.lexicon.table, key), first
    while phrase >= 0:
        if glossary.entries[phrase] >= 0 and not glossary.missing[phrase]:
            entry, entry_last = glossary.entries[phrase], last
        if last + 1 < count and tokens.starts[last + 1] - tokens.ends[last] > (
            tokens.shapes[last] & HAS_LOWER != 0
        ):
            break  # Only an apostrophe parts the tokens of a word.
        phrase, key = advance(glossary.lexicon, phrase, key, tokens, last, count)
        last += 1
    return entry, entry_last


@inner
def _is_english(english: _English, key: np.uint64) -> bool:
    word = find(english.lexicon.table, key)
    if word < 0 or not english.lexicon.flags[word] & WORD:
        return False
    return len(english.scales) == 0 or english.scales[word] > 0


@leaf
def _read(
    data: np.ndarray, offsets: np.ndarray, rows: np.ndarray, glossary: Glossary, english: _English,
    tokens: Tokens, letters: Letters, parts: _Parts, found: Found, weights: np.ndarray,
    known: np.ndarray, unknown: np.ndarray,
) -> None:  # fmt: skip
    at = 0
    for text in range(len(rows)):
        byte, end, point = offsets[rows[text]], offsets[rows[text] + 1], 0
        count = tokenize_into(data, byte, end, glossary.alphabet, tokens)
        last, recognised, total = -1, 0.0, 1e-9
        for first in range(count):
            if first + AHEAD < count:
                prefetch_slot(glossary.lexicon.table, first_key(tokens, first + AHEAD))
            if first <= last:
                continue
            entry, last = _longest(glossary, tokens, count, first)
            shape, size = tokens.shapes[first], tokens.ends[last] - tokens.starts[first]
            sureness, pieces = 1.0, 0
            if entry >= 0:
                parts.entries[0], parts.weights[0] = entry, 1
                pieces = 0 if glossary.stands[entry] else 1
            elif shape & WORDLIKE and _is_english(english, first_key(tokens, first)):
                sureness = _BY_CHANCE
            elif shape & WORDLIKE:
                if shape & LONG and size <= MOST_LETTERS:
                    while point < tokens.starts[first] or data[byte] & 0xC0 == 0x80:
                        point += data[byte] & 0xC0 != 0x80
                        byte += 1
                    spell(data, byte, end, size, glossary.alphabet, letters)
                    pieces = _analysed(glossary, letters, np.int64(size), parts)
                sureness = _BY_CHANCE * parts.weights[0] ** 2 if pieces else 0.0
            for piece in range(pieces):
                weights[at] = parts.weights[piece]
                at = emit(found, at, parts.entries[piece], tokens, first, last)
            if shape & WORDLIKE and (sureness == 1 or not is_name(shape)):
                recognised, total = recognised + sureness * size, total + size
                unknown[text] += sureness < _BY_CHANCE / 2
        found.offsets[text + 1], known[text] = at, recognised / total


def read(texts: Strings, rows: np.ndarray, glossary: Glossary, pack: Pack) -> Reading:
    """A whole word that stands as it is, such as a name, is known but not given."""
    room = int(texts.lengths()[rows].sum()) + 1
    found = Found(
        np.zeros(len(rows) + 1, np.int64), np.empty(room, np.int32), np.empty((room, 2), np.int32)
    )
    weights, known = np.empty(room, np.float32), np.empty(len(rows), np.float32)
    unknown = np.zeros(len(rows), np.int32)
    english = _English(pack.lexicon, pack.vectors.scales[: 0 if pack.is_english else None])
    parts = _Parts(np.empty(_MOST_PARTS, np.int32), np.empty(_MOST_PARTS, np.float32))
    _read(
        texts.data, texts.offsets, rows, glossary, english, Tokens.room_for(texts), Letters.room(),
        parts, found, weights, known, unknown,
    )  # fmt: skip
    (offsets, entries, _), spans = found.filled()
    return Reading(Csr(offsets, entries, weights[: len(entries)]), spans, known, unknown)
