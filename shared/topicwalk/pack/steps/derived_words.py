"""Learning what words say about categories from the articles' texts."""

import contextlib
from collections.abc import Iterator

import numpy as np
import Stemmer
from scipy.sparse import csr_array

from topicwalk.csr import Csr
from topicwalk.pack.steps.pages import Articles, Categories
from topicwalk.pack.steps.roots import descend
from topicwalk.pack.steps.titles import joined
from topicwalk.pack.steps.words import WordBatch
from topicwalk.pack.tables import Tables
from topicwalk.strings import Strings
from topicwalk.text.alphabet import current_alphabet
from topicwalk.text.function_words import ENGLISH
from topicwalk.text.index import Numbering
from topicwalk.text.lexicon import tokenize
from topicwalk.text.tokens import CAPITAL, GAP, HAS_LOWER, WORDLIKE

MAX_TEXTS = 400_000  # A larger wiki is sampled evenly.
MAX_CHARACTERS = 2_000  # The lead says what an article is about; the rest says much else.
MAX_WORDS = 300_000
CONCEPTS = 3_000  # A category speaks for itself if it holds one in so many articles.
CATEGORIES_PER_WORD = 12
COMMON_SHARE = 0.3  # A word in more of the texts than this says nothing.
MIN_TEXTS_FOR_COMMON = 3
_CASED = CAPITAL | HAS_LOWER
_UNSPACED = ("ja", "zh", "th", "lo", "km", "my", "ko")


def derived_words(
    tables: Tables, articles: Articles, categories: Categories, root: int, language: str
) -> Iterator[WordBatch]:
    """A word points to the categories whose articles use it more than articles do in general."""
    owners, usage, spellings = _read_usage(tables, articles, language in _UNSPACED)
    if not len(spellings):
        return
    texts_with = np.asarray(usage.sum(axis=0))
    chosen = np.sort(np.argsort(-texts_with, kind="stable")[:MAX_WORDS])
    words = spellings.take(chosen)
    stems = _stems(words, language)
    by_stem = Csr.from_pairs(stems, np.arange(len(stems)), stems.max() + 1).to_scipy(len(stems))
    stem_usage = (by_stem @ usage[:, chosen].T).astype(bool).astype(np.float32)

    concepts = _concepts(articles, categories, root).take(owners).to_scipy(len(categories.names))
    table = _associate(stem_usage, concepts).take(stems)
    # A few texts cannot show which words are common.
    silent = set(ENGLISH) if language in ("en", "simple") else set()
    telling = np.array([word.lower() not in silent for word in words])
    table = table.where(telling[table.sources()])
    yield words, np.full(len(words), -1), np.zeros(len(words))
    yield words.take(table.sources()), table.targets, table.weights


def _read_usage(
    tables: Tables, articles: Articles, unspaced: bool
) -> tuple[np.ndarray, csr_array, Strings]:
    """The article of each sampled text, texts by words, and how each word is written."""
    step = len(articles.names) // MAX_TEXTS + 1
    numbering, owners, usage = Numbering(), [], Csr.empty(0)
    spellings: dict[int, str] = {}
    lowered = np.zeros(0, bool)
    for batch in tables.read("texts"):
        found = articles.catalogue.find(batch.strings("article"))
        sample = np.flatnonzero((found >= 0) & (found % step == 0))
        # With its title, or an article's name would point only to the pages that mention it.
        titles, bodies = articles.names.take(found[sample]), batch.strings("text").take(sample)
        texts = [f"{a}. {b[:MAX_CHARACTERS]}" for a, b in zip(titles, bodies, strict=True)]
        rows, keys, starts, ends, lower = _terms(texts, unspaced)
        ids = numbering.add(keys)
        lowered = np.append(lowered, np.zeros(len(numbering) - len(lowered), bool))
        news = np.flatnonzero((ids >= len(spellings)) | (lower & ~lowered[ids]))
        news = news[np.lexsort((~lower[news], ids[news]))]
        for at in news[np.unique(ids[news], return_index=True)[1]].tolist():
            spellings[int(ids[at])] = texts[rows[at]][starts[at] : ends[at]]
        lowered[ids[lower]] = True
        owners.append(found[sample])
        usage = usage.followed_by(Csr.from_pairs(rows, ids, len(texts)))
    return joined(owners), usage.to_scipy(len(numbering)), Strings.from_list(spellings.values())


def _terms(texts: list[str], unspaced: bool) -> tuple[np.ndarray, ...]:
    """Each term's text, key, span and whether it is in lower case.

    Where a token is one character, a term is two of them.
    """
    tokenized = tokenize(Strings.from_list(texts), current_alphabet())
    rows = np.repeat(np.arange(len(texts)), tokenized.lengths)
    keys, shapes = tokenized.token_keys, tokenized.token_shapes
    starts, ends = tokenized.token_starts, tokenized.token_ends
    wanted = shapes & WORDLIKE != 0
    if unspaced:
        touching = (starts[1:] == ends[:-1]) & (rows[1:] == rows[:-1]) & (shapes[1:] & GAP == 0)
        paired = np.append(touching & wanted[1:] & (shapes[:-1] & _CASED == 0), False)
        wanted &= paired | (shapes & _CASED != 0)
        keys = np.where(paired, keys * np.uint64(31) + np.roll(keys, -1), keys)
        ends = np.where(paired, np.roll(ends, -1), ends)
    return tuple(column[wanted] for column in (rows, keys, starts, ends, shapes & CAPITAL == 0))


def _stems(words: Strings, language: str) -> np.ndarray:
    forms = [word.casefold() for word in words]
    with contextlib.suppress(KeyError):  # Snowball lacks many languages.
        forms = Stemmer.Stemmer(language).stemWords(forms)
    ids: dict[str, int] = {}
    return np.array([ids.setdefault(form, len(ids)) for form in forms])


def _concepts(articles: Articles, categories: Categories, root: int) -> Csr:
    """Each article's shares in the nearest categories that are large enough to learn about."""
    topical = ~categories.maintenance
    children = categories.parents.where(topical[categories.parents.targets])
    order, above = descend(children.transposed(len(topical)), root)
    members = articles.memberships.where(topical[articles.memberships.targets])
    sizes = np.bincount(members.targets, minlength=len(topical)).tolist()
    ups = above.tolist()
    for category in order[:0:-1].tolist():
        sizes[ups[category]] += sizes[category]
    lifted = list(range(len(topical)))
    least = len(articles.names) / CONCEPTS
    for category in order[1:].tolist():
        if sizes[category] < least and ups[category] != root:
            lifted[category] = lifted[ups[category]]
    shares = np.repeat(1 / np.maximum(members.lengths(), 1), members.lengths())
    targets = np.array(lifted)[members.targets]
    return Csr.from_pairs(members.sources(), targets, members.size, shares)


def _associate(usage: csr_array, concepts: csr_array) -> Csr:
    """From words by texts and texts by categories, the weights of words by categories."""
    texts = usage.shape[1]
    prior = np.asarray(concepts.sum(axis=0)) / texts
    table = Csr.empty(0)._replace(weights=np.empty(0, np.float32))
    for start in range(0, usage.shape[0], 10_000):
        part = usage[start : start + 10_000]
        together = Csr.from_scipy(csr_array(part @ concepts))
        seen = np.asarray(part.sum(axis=1))[together.sources()]
        # The 1 added to the count makes a word that was seen once less sure of itself.
        excess = (together.weights - seen * prior[together.targets]) / (seen + 1)
        common = seen > max(COMMON_SHARE * texts, MIN_TEXTS_FOR_COMMON)
        weighed = together._replace(weights=excess.astype(np.float32))
        best = weighed.where((excess > 1e-3) & ~common).strongest(CATEGORIES_PER_WORD)
        table = table.followed_by(best)
    return table
