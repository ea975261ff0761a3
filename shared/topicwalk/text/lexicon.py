"""A set of phrases that can be matched token by token."""

from typing import NamedTuple

import numpy as np

from topicwalk.jit import inner, leaf
from topicwalk.strings import Strings, frozen
from topicwalk.text.alphabet import Alphabet
from topicwalk.text.index import KeyIndex, Numbering, find
from topicwalk.text.tokens import (
    BEFORE_CLOSER,
    CAPITAL,
    HAS_LOWER,
    INNER_CAPITAL,
    WORDLIKE,
    Tokens,
    first_key,
    most_tokens,
    next_key,
    tokenize_into,
)

MAX_PHRASE_TOKENS = 32  # Longer phrases are never matched, which bounds the work per token.

PREFIX = 1  # A longer phrase starts with this one.
LISTED = 2  # A phrase in its own right.

# How a phrase is written. UNSURE is a capital that may be only a sentence's or a headline's.
LOWER_CASE, CAPITALIZED, ACRONYM, UNSURE = range(4)


class Lexicon(NamedTuple):
    """Every phrase and every start of one has an id and flags. Higher flags are the owner's."""

    table: KeyIndex
    flags: np.ndarray


class Tokenized(NamedTuple):
    """What `tokenize` found: one item for each phrase, then one for each of their tokens."""

    keys: np.ndarray
    lengths: np.ndarray
    cases: np.ndarray  # UNSURE where only the first letter is a capital.
    wordlike: np.ndarray
    closed: np.ndarray  # Ends in a sign that belongs to it, as "U.S." does.
    token_keys: np.ndarray
    token_shapes: np.ndarray
    token_starts: np.ndarray
    token_ends: np.ndarray
    running_keys: np.ndarray  # The key of the phrase up to and including the token.

    def outer_tokens(self) -> np.ndarray:
        """The keys of each phrase's first token, and of its last."""
        ends = np.cumsum(self.lengths)
        return np.append(self.token_keys, np.uint64(0))[np.stack([ends - self.lengths, ends - 1])]

    def all_tokens(self, holds: np.ndarray) -> np.ndarray:
        """For each phrase, whether the mask over tokens holds for all of its own."""
        failures = np.concatenate([[0], np.cumsum(~holds)])
        ends = np.cumsum(self.lengths)
        return failures[ends] == failures[ends - self.lengths]


@inner
def case_of(tokens: Tokens, first: int, last: int) -> int:
    head = tokens.shapes[first]
    later = 0
    for at in range(first + 1, last + 1):
        later |= tokens.shapes[at]
    if not (head | later) & CAPITAL:
        return LOWER_CASE
    if not (head & INNER_CAPITAL or later & CAPITAL):
        return UNSURE
    return CAPITALIZED if (head | later) & HAS_LOWER else ACRONYM


@leaf
def _tokenize(
    data: np.ndarray, offsets: np.ndarray, alphabet: Alphabet, tokens: Tokens, out: Tokenized
) -> int:
    written = 0
    for phrase in range(len(offsets) - 1):
        count = tokenize_into(data, offsets[phrase], offsets[phrase + 1], alphabet, tokens)
        key = np.uint64(0)
        shapes = 0
        for at in range(count):
            key = next_key(key, tokens, at) if at else first_key(tokens, at)
            shapes |= tokens.shapes[at]
            out.token_keys[written] = first_key(tokens, at)
            out.token_shapes[written] = tokens.shapes[at]
            out.token_starts[written] = tokens.starts[at]
            out.token_ends[written] = tokens.ends[at]
            out.running_keys[written] = key
            written += 1
        out.keys[phrase] = key
        out.lengths[phrase] = count
        out.cases[phrase] = case_of(tokens, 0, count - 1) if count else LOWER_CASE
        initials = count > 1 and shapes & (CAPITAL | HAS_LOWER) != 0
        out.wordlike[phrase] = shapes & WORDLIKE != 0 or initials
        out.closed[phrase] = count > 0 and tokens.shapes[count - 1] & BEFORE_CLOSER != 0
    return written


def tokenize(phrases: Strings, alphabet: Alphabet) -> Tokenized:
    size, room = len(phrases), most_tokens(len(phrases.data)) + len(phrases)
    out = Tokenized(
        *(np.empty(size, kind) for kind in (np.uint64, np.int32, np.uint8, np.bool_, np.bool_)),
        *(np.empty(room, kind) for kind in (np.uint64, np.int16, np.int32, np.int32, np.uint64)),
    )
    written = _tokenize(phrases.data, phrases.offsets, alphabet, Tokens.room_for(phrases), out)
    return Tokenized(*out[:5], *(column[:written] for column in out[5:]))


@leaf
def _find_all(table: KeyIndex, keys: np.ndarray, ids: np.ndarray) -> None:
    for at in range(len(keys)):
        ids[at] = find(table, keys[at])


def find_all(lexicon: Lexicon, keys: np.ndarray) -> np.ndarray:
    ids = np.empty(len(keys), np.int32)
    _find_all(lexicon.table, keys, ids)
    return ids


class LexiconBuilder:
    def __init__(self) -> None:
        self.numbering = Numbering()
        self._prefixes: list[np.ndarray] = []

    def add(self, tokenized: Tokenized) -> np.ndarray:
        """The id of each phrase. Ids are dense, since starts of phrases get theirs last."""
        before = len(self.numbering)
        ids = self.numbering.add(tokenized.keys)
        wanted = np.repeat(
            (ids >= before) & (tokenized.lengths <= MAX_PHRASE_TOKENS), tokenized.lengths
        )
        wanted[np.cumsum(tokenized.lengths)[tokenized.lengths > 0] - 1] = False
        self._prefixes.append(tokenized.running_keys[wanted])
        return ids

    def add_keys(self, keys: np.ndarray, prefixes: np.ndarray) -> np.ndarray:
        """As `add`, for phrases from another lexicon with the same alphabet."""
        self._prefixes.append(prefixes)
        return self.numbering.add(keys)

    def finish(self) -> Lexicon:
        listed = len(self.numbering)
        starts = [self.numbering.add(keys) for keys in self._prefixes]
        flags = np.zeros(len(self.numbering), np.uint16)
        flags[:listed] = LISTED
        for ids in starts:
            flags[ids] |= PREFIX
        return Lexicon(self.numbering.index, flags)


def lexicon_of(
    phrases: Strings, alphabet: Alphabet, more: tuple[np.ndarray, np.ndarray] | None = None
) -> tuple[Lexicon, np.ndarray]:
    """A read-only lexicon of the phrases, and the id of each. `more` is as for `add_keys`."""
    builder = LexiconBuilder()
    parts = [builder.add(tokenize(part, alphabet)) for part in phrases.batches()]
    ids = np.concatenate(
        [np.empty(0, np.int32), *parts, *([builder.add_keys(*more)] if more else [])]
    )
    (slots, keys), flags = builder.finish()
    return Lexicon(KeyIndex(frozen(slots), frozen(keys)), frozen(flags)), ids


@inner
def advance(
    lexicon: Lexicon, phrase: int, key: np.uint64, tokens: Tokens, last: int, count: int
) -> tuple[int, np.uint64]:
    """The id and key of a phrase that ends at token `last`, one token longer; or the id -1."""
    if last + 1 == count or not lexicon.flags[phrase] & PREFIX:
        return -1, key
    key = next_key(key, tokens, last + 1)
    return find(lexicon.table, key), key
