"""Looking up a topic's words in a pack."""

import re
from typing import NamedTuple

import numpy as np

from topicwalk.csr import offsets_of
from topicwalk.pack import Pack
from topicwalk.pack.vectors import unit
from topicwalk.strings import Strings
from topicwalk.text.forms import lemmas
from topicwalk.text.function_words import ENGLISH
from topicwalk.text.lexicon import tokenize

_LONGEST_RUN = 4
_FUNCTION_WORDS = frozenset(ENGLISH)
_HUMPS = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")  # As in RealEstate.


class Term(NamedTuple):
    """A word or phrase at its place in a text. `word` is its id in the pack, or -1."""

    text: str
    start: int
    end: int
    word: int


def find_words(pack: Pack, phrases: list[str]) -> list[int]:
    """The id of each word or phrase, or -1."""
    return pack.words_of(tokenize(Strings.from_list(phrases), pack.alphabet).keys).tolist()


def single_terms(pack: Pack, text: str) -> list[Term]:
    """Each word of the text. An unknown one may be a form of a known one, and then has its id."""
    tokenized = tokenize(Strings.from_list([text]), pack.alphabet)
    spans: list[tuple[int, int]] = []
    for start, end in zip(
        tokenized.token_starts.tolist(), tokenized.token_ends.tolist(), strict=True
    ):
        spans.append((spans.pop()[0] if spans and spans[-1][1] == start else start, end))
    texts = [text[start:end] for start, end in spans]
    terms = []
    for word, span, found in zip(texts, spans, find_words(pack, texts), strict=True):
        if found < 0 and pack.has_english and word.endswith("s"):
            found = max(find_words(pack, lemmas(word.lower())), default=-1)
        terms.append(Term(word, *span, found))
    return terms


def longest_terms(pack: Pack, text: str, singles: list[Term]) -> list[Term]:
    """The text's words, with those that make a phrase of the pack taken together."""
    runs = [
        (first, last)
        for first in range(len(singles))
        for last in range(first + 1, min(first + _LONGEST_RUN, len(singles)))
    ]
    texts = [text[singles[first].start : singles[last].end] for first, last in runs]
    found = zip(runs, texts, find_words(pack, texts) if runs else [], strict=True)
    phrases = {first: (last, run, word) for (first, last), run, word in found if word >= 0}
    terms, first = [], 0
    while first < len(singles):
        last, run, word = phrases.get(first, (first, singles[first].text, singles[first].word))
        terms.append(Term(run, singles[first].start, singles[last].end, word))
        first = last + 1
    return terms


def plain_name(pack: Pack, name: str) -> str:
    """With spaces for underscores, and in an unknown word that runs known ones together."""
    words = name.replace("_", " ").split()
    for at, word in enumerate(words):
        if len(pieces := _HUMPS.split(word)) > 1:
            whole, *parts = find_words(pack, [word, *pieces])
            words[at] = " ".join(pieces) if whole < 0 <= min(parts) else word
    return " ".join(words)


def is_function_word(pack: Pack, term: Term) -> bool:
    """A word, number or letter that says nothing by itself."""
    if len(term.text) < 2 or term.text.isdigit():
        return term.text.isascii()
    if pack.has_english and (term.text.lower() in _FUNCTION_WORDS or term.text[-3:] == "n't"):
        return True
    if term.word < 0:
        return not pack.has_english and len(term.text) <= 3 and term.text.islower()
    return not len(pack.words.row(term.word)) and not has_vector(pack, term.word)


def has_vector(pack: Pack, word: int) -> bool:
    return word >= 0 and pack.vectors.dimensions > 0 and pack.vectors.scales[word] > 0


def directions(pack: Pack, phrases: list[str]) -> np.ndarray:
    """Each phrase's own direction, or that of the sum of its words. It may be all zeros."""
    if not (phrases and pack.vectors.dimensions):
        return np.zeros((len(phrases), pack.vectors.dimensions), np.float32)
    tokenized = tokenize(Strings.from_list(phrases), pack.alphabet)
    wholes, words = pack.words_of(tokenized.keys), pack.words_of(tokenized.token_keys)
    vectors = pack.vectors.of(np.append(words, 0)) * (np.append(words, -1) >= 0)[:, None]
    sums = np.add.reduceat(vectors, offsets_of(tokenized.lengths)[:-1])
    sums[tokenized.lengths == 0] = 0
    sums[wholes >= 0] = pack.vectors.of(wholes[wholes >= 0])
    return unit(sums)
