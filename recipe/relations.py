"""Sparse tables that tie the entries to categories, articles, definitions and one another."""

import re
from collections.abc import Iterable, Iterator

import numpy as np
from scipy import sparse

from recipe.entries import Entries
from recipe.sources import Article
from recipe.wordnet import Synset, WordNet

LONGEST_PHRASE = 3


class Relations:
    """Each table has a row for each entry, with 1 where the relation holds."""

    def __init__(
        self, entries: Entries, category_count: int, articles: list[Article], wordnet: WordNet
    ) -> None:
        self.listed_in = _table((entry.listed for entry in entries), category_count)
        self.form_of = _table((entry.lemmas for entry in entries), len(entries))
        self.name_of = _table((entry.articles for entry in entries), len(articles))
        self.used_in_lead = _occurrences(entries, (article.summary for article in articles))
        senses = [
            synset
            for synset in wordnet.synsets.values()
            if any(lemma.lower() in entries.numbers for lemma in synset.lemmas)
        ]
        self.definitions = [f"{synset.lemmas[0]}: {synset.definition}" for synset in senses]
        self.used_in_definition = _occurrences(entries, (_words_of(s, wordnet) for s in senses))


def shares(rows: sparse.csr_array, doubt: float = 1e-9) -> sparse.csr_array:
    """Each row over its sum. With `doubt`, a row that has little in it stays small."""
    return scaled(rows, 1 / (rows.sum(axis=1) + doubt))


def scaled(rows: sparse.csr_array, factors: np.ndarray) -> sparse.csr_array:
    return sparse.csr_array(sparse.diags_array(factors.astype(np.float32)) @ rows)


def _table(rows: Iterable[Iterable[int]], columns: int) -> sparse.csr_array:
    offsets, targets = [0], []
    for row in rows:
        targets += sorted(set(row))
        offsets.append(len(targets))
    ones = np.ones(len(targets), np.float32)
    return sparse.csr_array((ones, targets, offsets), (len(offsets) - 1, columns))


def _occurrences(entries: Entries, texts: Iterable[str]) -> sparse.csr_array:
    return _table((_entries_in(text, entries) for text in texts), len(entries)).T.tocsr()


def _entries_in(text: str, entries: Entries) -> Iterator[int]:
    words = re.findall(r"\w+", text.lower())
    for start in range(len(words)):
        for end in range(start + 1, min(start + LONGEST_PHRASE, len(words)) + 1):
            if (number := entries.numbers.get(" ".join(words[start:end]))) is not None:
                yield number


def _words_of(synset: Synset, wordnet: WordNet) -> str:
    related = [wordnet.synsets[key].lemmas[0] for key in (*synset.broader, *synset.domains)]
    return " ; ".join([*synset.lemmas, *related, synset.definition])
