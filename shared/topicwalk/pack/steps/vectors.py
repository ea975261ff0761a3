"""Giving each word of a pack its vector, from the starter's table or from the starter."""

import numpy as np

from topicwalk.csr import Csr, offsets_of
from topicwalk.pack.pack import Pack
from topicwalk.pack.tables import Tables
from topicwalk.pack.vectors import VectorTable, WordVectors, unit
from topicwalk.strings import Strings
from topicwalk.text.alphabet import current_alphabet
from topicwalk.text.index import Numbering
from topicwalk.text.lexicon import tokenize

_AT_ONCE = 16_000


def listed_vectors(
    table: VectorTable, tables: Tables, numbering: Numbering, categories: Csr, category_count: int
) -> WordVectors:
    """`categories` has a row for each word. A category lies at the centre of its single words."""
    spellings = Strings.from_list(table.words)
    ids = numbering.find(tokenize(spellings, current_alphabet()).keys)
    values = np.zeros((categories.size, table.values.shape[1]), np.int8)
    scales, frequencies = np.zeros((2, categories.size), np.float32)
    values[ids], frequencies[ids] = table.values, table.frequencies
    subjects = np.zeros((category_count, values.shape[1]), np.float32)
    for start in range(0, len(ids), _AT_ONCE):
        part = slice(start, start + _AT_ONCE)
        vectors = table.values[part].astype(np.float32)
        lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
        scales[ids[part]] = table.weights[part] / lengths
        vectors *= ((table.frequencies[part] > 0) / lengths)[:, None]
        subjects += categories.take(ids[part]).to_scipy(category_count).T @ vectors
    spellings = _spread(spellings, ids, categories.size)
    found = WordVectors(values, scales, frequencies, spellings, unit(subjects))
    for batch in tables.read("words"):
        phrases = Strings.from_arrow(batch.table["phrase"].unique())
        for part_phrases in phrases.batches(_AT_ONCE):
            _add_up(part_phrases, numbering, found)
    return found


def _add_up(phrases: Strings, numbering: Numbering, vectors: WordVectors) -> None:
    """Give the phrases that have no vector the sum of their words'."""
    tokenized = tokenize(phrases, current_alphabet())
    ids, words = numbering.find(tokenized.keys), numbering.find(tokenized.token_keys)
    wanted = np.flatnonzero((vectors.scales[ids] == 0) & (tokenized.lengths > 1))
    parts = Csr(offsets_of(tokenized.lengths), words).take(wanted)
    parts = parts.where((parts.targets >= 0) & (parts.targets < len(vectors.scales)))
    each = Csr(parts.offsets, np.arange(len(parts.targets), dtype=np.int32))
    sums = each.to_scipy(len(parts.targets)) @ vectors.of(parts.targets)
    scales = np.abs(sums).max(axis=1, initial=0) / 127
    vectors.values[ids[wanted]] = np.round(sums / np.maximum(scales, 1e-9)[:, None])
    vectors.scales[ids[wanted]] = scales


def inherited_vectors(starter: Pack, numbering: Numbering, size: int) -> WordVectors:
    theirs = starter.vectors
    ids = numbering.find(starter.lexicon.table.keys[: starter.words.size].copy())
    values, scales, frequencies = (
        np.zeros((size, *column.shape[1:]), column.dtype) for column in theirs[:3]
    )
    values[ids], scales[ids], frequencies[ids] = theirs[:3]
    return WordVectors(
        values, scales, frequencies, _spread(theirs.spellings, ids, size), theirs.subjects
    )


def _spread(strings: Strings, places: np.ndarray, size: int) -> Strings:
    """A column of that size, with the strings in their places and the rest empty."""
    lengths = np.zeros(size, np.int64)
    lengths[places] = strings.lengths()
    return Strings(strings.take(np.argsort(places)).data, offsets_of(lengths))
