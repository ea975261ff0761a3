"""What each article is about, as a direction that the words around a name can be compared with."""

import numpy as np

from topicwalk.csr import Csr, offsets_of
from topicwalk.pack.vectors import SENSE_DIMENSIONS, SENSE_UNIT, WordVectors, unit
from topicwalk.strings import Strings
from topicwalk.text.alphabet import current_alphabet
from topicwalk.text.index import Numbering
from topicwalk.text.lexicon import tokenize

_QUALIFIER = 0.5  # The weight of "band" in "Queen (band)", beside that of all its categories.
_TITLE = 0.6  # And of a whole title that the vocabulary has.
_NEAR = 0.6
_AT_ONCE, _COMPARED_AT_ONCE = 100_000, 2_000


def article_senses(
    titles: Strings, memberships: Csr, categories: Strings, vectors: WordVectors, words: Numbering,
    has_subjects: bool,
) -> np.ndarray:  # fmt: skip
    """From its title and its categories: their `subjects` in the starter, and else their names."""
    import pyarrow.compute as pc

    if has_subjects:
        of_categories = _whole(vectors.subjects[:, :SENSE_DIMENSIONS])
    else:
        parts = (_whole(_summed(part, vectors, words)) for part in categories.batches(_AT_ONCE))
        of_categories = np.concatenate(list(parts))
    senses = np.empty((len(titles), SENSE_DIMENSIONS), np.int8)
    for start in range(0, len(titles), _AT_ONCE):
        part = titles.slice(start, start + _AT_ONCE)
        members = memberships.take(np.arange(start, start + len(part)))
        used, places = np.unique(members.targets, return_inverse=True)
        sums = Csr(members.offsets, places).to_scipy(len(used)) @ of_categories[used]
        qualifiers = pc.replace_substring_regex(
            part.to_arrow(), r"^.*? \(|^.*?, |^.*", "", max_replacements=1
        )
        own = _QUALIFIER * unit(_summed(Strings.from_arrow(qualifiers), vectors, words))
        tokenized = tokenize(part, current_alphabet())
        whole = _known(words.find(tokenized.keys), vectors) & (tokenized.lengths > 1)
        own[whole] += _TITLE * unit(_of(words.find(tokenized.keys[whole]), vectors))
        senses[start : start + len(part)] = _whole(unit(sums) + own)
    return senses


def _whole(vectors: np.ndarray) -> np.ndarray:
    return np.round(unit(vectors) * SENSE_UNIT).astype(np.int8)


def _known(ids: np.ndarray, vectors: WordVectors) -> np.ndarray:
    return (ids >= 0) & (ids < len(vectors.scales))


def _of(ids: np.ndarray, vectors: WordVectors) -> np.ndarray:
    return vectors.values[ids, :SENSE_DIMENSIONS] * vectors.scales[ids, None]


def _summed(phrases: Strings, vectors: WordVectors, words: Numbering) -> np.ndarray:
    tokenized = tokenize(phrases, current_alphabet())
    ids = words.find(tokenized.token_keys)
    found = Csr(offsets_of(tokenized.lengths), ids).where(_known(ids, vectors))
    used, places = np.unique(found.targets, return_inverse=True)
    return Csr(found.offsets, places).to_scipy(len(used)) @ _of(used, vectors)


def subject_words(
    senses: np.ndarray, subjects: Strings, vectors: WordVectors, words: Numbering
) -> np.ndarray:
    """For each article, the name of the starter's category that is nearest to it, as a word."""
    names = Strings.from_list(name.partition(" (")[0] for name in subjects)
    ids = words.find(tokenize(names, current_alphabet()).keys)
    known = np.flatnonzero(_known(ids, vectors))
    directions = unit(vectors.subjects[known, :SENSE_DIMENSIONS]).T / SENSE_UNIT
    found = np.empty(len(senses), np.int32)
    for start in range(0, len(senses), _COMPARED_AT_ONCE):
        likeness = senses[start : start + _COMPARED_AT_ONCE].astype(np.float32) @ directions
        nearest = likeness.argmax(axis=1)
        is_near = likeness[np.arange(len(nearest)), nearest] >= _NEAR
        found[start : start + len(nearest)] = np.where(is_near, ids[known[nearest]], -1)
    return found
