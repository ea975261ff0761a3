"""The words and phrases by which a corpus's topics can be told apart and named."""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np
import Stemmer
from scipy import sparse

from topicwalk.batch import Documents
from topicwalk.csr import Csr
from topicwalk.discovery.nouns import Nouns, find_nouns
from topicwalk.language_codes import ENGLISH
from topicwalk.learning.vocabulary import Vocabulary, choose_vocabulary
from topicwalk.options import Options
from topicwalk.pack import Pack
from topicwalk.pack.vectors import unit
from topicwalk.pipeline import Pipeline
from topicwalk.sparse import grouped
from topicwalk.strings import Strings
from topicwalk.text import function_words
from topicwalk.text.lexicon import lexicon_of
from topicwalk.text.markup import without_markup
from topicwalk.text.occurrences import occurrences
from topicwalk.vectorize.weighed import Weighed

_MOST_FORMS = 30_000
_UNKNOWN_WEIGHT = 1.0
_LEAST_WEIGHT, _SHORT = 0.3, 5
_COMMON, _EVERYWHERE = 0.04, 0.6  # Shares of the texts.
_PHRASE_SHARE, _FEWEST_FOR_PHRASE = 0.25, 4  # Of the texts with its rarer word.
_SPELLINGS_SEEN = 12
# So much of a word's use makes lower case its spelling, and so much makes its plural its label.
_LOWER_SHARE, _PLURAL_SHARE = 0.3, 0.2
_PRESENTABLE = re.compile(r"(?=.*[^\W\d_])(?=.{2,40}\Z)\w[^\s'’<>|;,]*(?: \w[^\s'’<>|;,]*)*")
_FUNCTION_WORDS = frozenset(function_words.ENGLISH)
_TIED = re.compile(r"\b[^\W\d]+-\Z")
_PARTICLE = re.compile(r"[ -](?:up|out)$")


class Terms(NamedTuple):
    """`texts` marks which texts have each term. The others have an item for each term.

    `forms` are its spellings, the commonest first. `labels` has the one for a name, and `nouns`
    how far that is used as a noun. `weights` say how telling it is in general, and are 0 if it is
    not worth showing.
    """

    texts: sparse.csr_array
    forms: list[list[str]]
    labels: list[str]
    nouns: np.ndarray
    weights: np.ndarray
    vectors: np.ndarray
    language: str | None


def own_terms(texts: list[str], pack: Pack, language: str | None) -> Terms:
    """Words and pairs of words, as the texts write them."""
    vocabulary, plain = choose_vocabulary(texts, 0, pack, _MOST_FORMS), Strings.from_list(texts)
    found, spans = _found(plain := without_markup(plain), vocabulary, pack)
    terms, is_known = _term_of_each(vocabulary), pack.words_of(vocabulary.keys) >= 0
    size = int(terms.max(initial=-1)) + 1
    table = _marks(found._replace(targets=terms[found.targets]), size)
    shown = np.array([_is_presentable(each, language) for each in vocabulary.spellings], bool)
    shown &= is_known | _keep_together(vocabulary, table.sum(axis=0)[terms])
    # "Ups" is a form of "up". The vocabulary has the commonest form of a term first.
    shown &= shown[np.unique(terms, return_index=True)[1]][terms]
    spellings, uses = _spellings(texts, found, spans, shown)
    nouns = (
        find_nouns(plain, vocabulary, pack) if language == ENGLISH else Nouns.unknown(len(shown))
    )

    members: list[list[int]] = [[] for _ in range(size)]
    for form in sorted(spellings, key=lambda form: -uses[form]):
        members[terms[form]].append(form)
    forms = [[spellings[form] for form in own] for own in members]
    kept = np.flatnonzero(list(map(len, members)))
    labels, noun_of = [""] * size, np.zeros(size)
    for term in kept.tolist():
        label = _label(members[term], spellings, uses, nouns)
        labels[term], noun_of[term] = spellings[label], nouns.shares[label]
    weights = np.zeros(size, np.float32)
    vectors = np.zeros((size, pack.vectors.dimensions), np.float32)
    weights[kept], vectors[kept] = _read([forms[term][0] for term in kept], pack, language)
    unknown = kept[(weights[kept] == 0) & ~is_known[[members[term][0] for term in kept]]]
    weights[unknown] = _UNKNOWN_WEIGHT
    if language != ENGLISH:
        weights[_with_function_words(forms, weights, table.mean(axis=0))] = 0
    return Terms(table, forms, labels, noun_of, weights, vectors, language)


def english_terms(mentions: Csr, pack: Pack) -> Terms:
    """For a mix of languages: the words through which they were read."""
    words, places, uses = np.unique(mentions.targets, return_inverse=True, return_counts=True)
    spellings, order = (
        pack.vectors.spellings.take(words).to_list(),
        np.argsort(-uses, kind="stable"),
    )
    stems = np.array(Stemmer.Stemmer("en").stemWords([each.lower() for each in spellings]), object)
    _, firsts, terms = np.unique(stems[order], return_index=True, return_inverse=True)
    of_mention = terms[np.argsort(order)][places].astype(np.int32)
    table = _marks(Csr(mentions.offsets, of_mention), len(firsts))
    labels, vectors = [spellings[at] for at in order[firsts]], pack.vectors.of(words[order[firsts]])
    shown = np.array([_is_presentable(each, ENGLISH) for each in labels], bool)
    weights, forms = np.linalg.norm(vectors, axis=1) * shown, [[each] for each in labels]
    return Terms(table, forms, labels, np.ones(len(labels)), weights, unit(vectors), ENGLISH)


def _found(texts: Strings, vocabulary: Vocabulary, pack: Pack) -> tuple[Csr, np.ndarray]:
    """The vocabulary's forms in each text, and their spans."""
    prefixes = np.unique(vocabulary.heads[vocabulary.heads != 0])
    lexicon, ids = lexicon_of(Strings.from_list([]), pack.alphabet, (vocabulary.keys, prefixes))
    forms = np.zeros(len(lexicon.flags), np.int32)
    forms[ids] = np.arange(len(ids))
    found, spans = occurrences(texts, pack.alphabet, lexicon)
    return found._replace(targets=forms[found.targets]), spans


def _term_of_each(vocabulary: Vocabulary) -> np.ndarray:
    """Pairs whose words differ only in their forms are one term."""
    of_word = dict(zip(vocabulary.keys.tolist(), vocabulary.groups.tolist(), strict=True))
    terms: dict[tuple[int, int], int] = {}
    pairs = zip(vocabulary.heads.tolist(), vocabulary.tails.tolist(), strict=True)
    stems = ((of_word.get(head, head - 1), of_word.get(tail, tail)) for head, tail in pairs)
    return np.array([terms.setdefault(each, len(terms)) for each in stems], np.int32)


def _marks(found: Csr, width: int) -> sparse.csr_array:
    table = found.to_scipy(width).copy()
    table.sum_duplicates()
    return table.sign()


def _is_presentable(spelling: str, language: str | None) -> bool:
    words = re.split(r"[\s-]+", _PARTICLE.sub("", spelling.lower()))
    if language == ENGLISH and any(word in _FUNCTION_WORDS or len(word) < 2 for word in words):
        return False
    return bool(_PRESENTABLE.fullmatch(spelling)) and not words[0].isdigit()


def _with_function_words(
    forms: list[list[str]], weights: np.ndarray, shares: np.ndarray
) -> np.ndarray:
    """Outside English, those weigh little, are everywhere, or are short and common or unknown."""
    telling: set[str] = set()
    for own, weight, share in zip(forms, weights.tolist(), shares.tolist(), strict=True):
        is_doubtful = weight == _UNKNOWN_WEIGHT or (share > _COMMON and weight < _UNKNOWN_WEIGHT)
        if own and weight >= _LEAST_WEIGHT and share < _EVERYWHERE:
            is_short = len(own[0]) <= _SHORT and own[0].lower() != own[0].upper()
            telling.update(() if is_short and is_doubtful else map(str.casefold, own))
    return np.array(
        [not own or not telling >= set(own[0].casefold().split()) for own in forms], bool
    )


def _keep_together(vocabulary: Vocabulary, counts: np.ndarray) -> np.ndarray:
    """True for a word, and for a pair that is much of the use of one of its words."""
    of_word = dict(zip(vocabulary.keys.tolist(), counts.tolist(), strict=True))
    pairs = zip(vocabulary.heads.tolist(), vocabulary.tails.tolist(), strict=True)
    rarer = np.array([min(of_word.get(head, 0), of_word.get(tail, 0)) for head, tail in pairs])
    return (vocabulary.heads == 0) | (
        counts >= np.maximum(_FEWEST_FOR_PHRASE, _PHRASE_SHARE * rarer)
    )


def _spellings(
    texts: list[str], found: Csr, spans: np.ndarray, wanted: np.ndarray
) -> tuple[dict[int, str], np.ndarray]:
    """How each wanted form is usually written, and how often each form is used."""
    offsets, order = grouped(found.targets, len(wanted))
    places, spellings = np.column_stack([found.sources(), spans]), {}
    for form in np.flatnonzero(wanted).tolist():
        own = order[offsets[form] : offsets[form + 1]]
        seen = places[own[:: len(own) // _SPELLINGS_SEEN + 1]].tolist()
        counts = Counter(_written(texts[text], start, end) for text, start, end in seen)
        usual = max(counts, key=counts.__getitem__)
        is_lower = counts[usual.lower()] >= _LOWER_SHARE * len(seen) and not usual.isupper()
        spellings[form] = usual.lower() if is_lower else usual
    return spellings, np.diff(offsets)


def _written(text: str, start: int, end: int) -> str:
    """A pair takes in what a hyphen ties to its front: "self-driving cars"."""
    words = text[start:end].split()
    tied = _TIED.search(text, max(start - 12, 0), start) if words[1:] else None
    return (tied[0] if tied else "") + " ".join(words)


def _label(forms: list[int], spellings: dict[int, str], uses: np.ndarray, nouns: Nouns) -> int:
    """The commonest form or its plural, and for a verb such as "buy" a noun such as "buying"."""
    best = max(forms, key=lambda form: uses[form] ** 0.5 * nouns.shares[form] ** 2)
    plurals = (spellings[best] + "s", spellings[best] + "es", spellings[best][:-1] + "ies")
    least = _PLURAL_SHARE / (4 if nouns.counted[best] else 1)
    enough = (form for form in forms if uses[form] >= least * (uses[form] + uses[best]))
    return next((form for form in enough if spellings[form] in plurals), best)


def _read(spellings: list[str], pack: Pack, language: str | None) -> tuple[np.ndarray, np.ndarray]:
    """The weight and the direction of each, as a text of its own."""
    if not (spellings and pack.vectors.dimensions):
        return np.ones(len(spellings)), np.zeros((len(spellings), pack.vectors.dimensions))
    pipeline = Pipeline(Options(pack.name, language=language), pack)
    batch = pipeline.categorize(Documents.from_texts(spellings))
    directions, squares = Weighed(batch, pack.vectors).text_vectors
    return np.sqrt(squares), unit(directions.astype(np.float32))
