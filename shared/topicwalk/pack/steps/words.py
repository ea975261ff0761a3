"""The vocabulary: what ordinary words and phrases say about categories."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from topicwalk.csr import Csr
from topicwalk.pack.pack import ORDINARY, Pack
from topicwalk.pack.steps.pages import Catalogue
from topicwalk.pack.steps.titles import joined
from topicwalk.pack.tables import Tables
from topicwalk.strings import Strings
from topicwalk.text.alphabet import current_alphabet
from topicwalk.text.lexicon import LOWER_CASE, PREFIX, LexiconBuilder, tokenize

WordBatch = tuple[Strings, np.ndarray, np.ndarray]  # Phrases, categories or -1, and weights.

# Beside the starter's vocabulary, which has had more care, words from texts get less weight.
_DERIVED_WEIGHT = 0.3


@dataclass
class Words:
    """Words take the first ids of the lexicon. A row's weights add up to 1 at most."""

    categories: Csr
    ordinary: np.ndarray


def listed_words(tables: Tables, categories: Catalogue) -> Iterator[WordBatch]:
    for batch in tables.read("words"):
        found = categories.find(batch.strings("category"))
        yield batch.strings("phrase"), found, batch.numbers("weight")


def number_words(batches: Iterable[WordBatch], lexicon: LexiconBuilder) -> Words:
    parts = []
    for phrases, categories, weights in batches:
        tokenized = tokenize(phrases, current_alphabet())
        parts.append((lexicon.add(tokenized), categories, weights, tokenized.cases == LOWER_CASE))
    ids, categories, weights, lower = (
        joined((part[at] for part in parts), dtype)
        for at, dtype in enumerate((np.int32, np.int32, np.float32, bool))
    )
    count = len(lexicon.numbering)
    telling = (categories >= 0) & (weights > 0)
    rows = Csr.from_pairs(ids[telling], categories[telling], count, weights[telling])
    heaviest = rows.sums().max(initial=1)
    ordinary = np.bincount(ids[lower], minlength=count) > 0
    return Words(rows._replace(weights=rows.weights / np.float32(heaviest)), ordinary)


def inherit_words(
    own: Words,
    starter: Pack,
    lexicon: LexiconBuilder,
    first_category: int,
    listed: bool,
    english: bool,
) -> Words:
    """Add the starter's words. One that the user has `listed` keeps only what the user said."""
    keys, flags = starter.lexicon.table.keys, starter.lexicon.flags
    size = starter.words.size
    ids = lexicon.add_keys(keys[:size], keys[flags & PREFIX != 0])
    count = len(lexicon.numbering)
    ordinary = np.zeros(count, bool)
    ordinary[: len(own.ordinary)] = own.ordinary
    ordinary[ids] = flags[:size] & ORDINARY != 0

    own_weight, starter_weight = np.ones((2, count), np.float32)
    shared = ids < own.categories.size
    if listed:
        starter_weight[ids[shared]] = 0
    else:
        own_weight *= 1 if english else _DERIVED_WEIGHT  # A glossary has most of them.
        own_weight[ids[shared]] = np.where(starter.words.lengths()[shared] > 0, _DERIVED_WEIGHT, 0)
        starter_weight[ids[shared]] -= _DERIVED_WEIGHT * own.categories.sums()[ids[shared]]
    mine, theirs = own.categories.sources(), ids[starter.words.sources()]
    words = np.concatenate([mine, theirs])
    categories = np.concatenate([own.categories.targets, starter.words.targets + first_category])
    weights = np.concatenate(
        [own.categories.weights * own_weight[mine], starter.words.weights * starter_weight[theirs]]
    )
    kept = weights > 0
    return Words(Csr.from_pairs(words[kept], categories[kept], count, weights[kept]), ordinary)
