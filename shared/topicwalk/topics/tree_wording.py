"""What the words of a tree's topics say, each topic read in its place.

A direction is the topic's own, turned towards its children's and its parents'. The vaguer its
words, the further it turns. All topics are read together, as a thesaurus has tens of thousands.
"""

import re
from collections import Counter

import numpy as np
from scipy.sparse import csr_array

from topicwalk.csr import Csr, offsets_of
from topicwalk.pack import Pack
from topicwalk.pack.vectors import unit
from topicwalk.strings import Strings
from topicwalk.text.function_words import ENGLISH
from topicwalk.text.labels import label_forms, unqualified
from topicwalk.text.lexicon import MAX_PHRASE_TOKENS, tokenize
from topicwalk.topics.definitions import Definition
from topicwalk.topics.tree import Tree, table_of
from topicwalk.topics.tree_places import doubts_of, readings
from topicwalk.topics.wording import KEYWORD, Wording, as_written

# Fitted by `python -m recipe.fit trees`.
DESCRIPTION_PULL = 1.2  # Beside a telling name, which pulls with 1.
CHILDREN_PULL = 0.8
PARENT_PULL = 0.1
TELLING = 1.3  # The length of a phrase's vector from which it is not vague.
LABEL_CREDIT = 2.5  # For a mention of a telling name or label, on the graph's scale.
TERM_CREDIT = 1.5  # The same for a part of a name, or a term that a description lists.

_LABELS_PULL = 0.7
_DOUBTFUL_PULL = 1.0  # Of the parents, for a name that mostly means something else.
_QUALIFIER_PULL = 0.4
_UNKNOWN_TERM = 0.3  # Of a keyword's credit, for a word of a description that has no vector.
_LONGEST_TERM = 3  # In words.
_CLAUSES = re.compile(r"[,;:.]\s+|\n")
# Such a top topic says nothing of its children.
_HEADING = re.compile(
    r"(?:all )?(?:all|root|top|topics|themes|subjects|categories|tags)", re.IGNORECASE
)
_WORD = re.compile(r"[^\W\d_]{4,}")
_FUNCTION_WORDS = frozenset(ENGLISH)


def tree_wordings(topics: list[Definition], tree: Tree, pack: Pack) -> list[Wording]:
    names = [
        ([], "")
        if topic.other or topic.unnamed
        else unqualified(topic.english_name.replace("_", " "))
        for topic in topics
    ]
    for at in (at for at in tree.ranks[0] if _HEADING.fullmatch(topics[at].english_name)):
        names[at] = [], ""
    labels = [[*t.labels, *t.include.keywords, *t.include.articles] for t in topics]
    clauses = [_CLAUSES.split(t.description.rstrip(".")) if t.description else [] for t in topics]
    own = _summed(pack, [each[:1] for each, _ in names])
    own /= np.maximum(np.linalg.norm(own, axis=1, keepdims=True), TELLING)
    said = _QUALIFIER_PULL * unit(_summed(pack, [[each] if each else [] for _, each in names]))
    said += _LABELS_PULL * unit(_summed(pack, labels))
    said += DESCRIPTION_PULL * unit(_summed(pack, clauses))
    said += unit(_summed(pack, [topic.examples for topic in topics]))
    own += said
    found, _ = _words(pack, [" ".join(each[:1]) for each, _ in names])
    singles = {at: found.row(at)[0] for at in np.flatnonzero(found.lengths() == 1).tolist()}
    doubts = doubts_of(singles, own, said, [t.english_name for t in topics], tree, pack)
    directions = _placed(own, doubts, tree)
    wordings = [
        Wording(each, doubt=doubt) for each, doubt in zip(directions, doubts.tolist(), strict=True)
    ]
    for topic, wording, (name, _), listed, said in zip(
        topics, wordings, names, labels, clauses, strict=True
    ):
        words = (t for c in said for t in ([c] if _is_term(c) else _telling_words(c)))
        wording.terms = list(dict.fromkeys([*name, *listed, *words])) or [topic.name]
    _add_phrases(wordings, topics, clauses, pack)
    return wordings


def _placed(own: np.ndarray, doubts: np.ndarray, tree: Tree) -> np.ndarray:
    """A topic of which the pack knows no word has no direction, or it would be its parent's."""
    parents = table_of(tree.parents)
    to_parents, to_children = _means(parents), _means(parents.transposed(len(tree)))
    upwards = np.zeros_like(own)
    for rank in reversed(tree.ranks):
        own[rank] += CHILDREN_PULL * (to_children[rank] @ upwards)
        upwards[rank] = unit(own[rank]) * (1 - doubts[rank, None])
    for rank in tree.ranks:
        known = own[rank].any(axis=1, keepdims=True)
        pulls = PARENT_PULL + _DOUBTFUL_PULL * doubts[rank, None]
        own[rank] = unit(own[rank] + pulls * (to_parents[rank] @ own)) * known
    return own


def _means(table: Csr) -> csr_array:
    weights = np.repeat(1 / np.maximum(table.lengths(), 1), table.lengths()).astype(np.float32)
    return csr_array((weights, table.targets, table.offsets), (table.size, table.size))


def _words(pack: Pack, phrases: list[str]) -> tuple[Csr, np.ndarray]:
    """Phrases by the words with a vector that they add up to; and whether those are all of it."""
    tokenized = tokenize(Strings.from_list(phrases), pack.alphabet)
    offsets = offsets_of(tokenized.lengths)
    if not pack.vectors.dimensions:
        return Csr.empty(len(phrases)), np.zeros(len(phrases), bool)
    wholes, words = pack.words_of(tokenized.keys), pack.words_of(tokenized.token_keys)
    is_whole = (wholes >= 0) & (pack.vectors.scales[wholes] > 0) & (tokenized.lengths > 0)
    known = is_whole | tokenized.all_tokens(words >= 0)
    words[is_whole.repeat(tokenized.lengths)] = -1
    words[offsets[:-1][is_whole]] = wholes[is_whole]
    return Csr(offsets, words).where(words >= 0), known


def _sums(pack: Pack, offsets: np.ndarray, words: np.ndarray) -> np.ndarray:
    distinct, places = np.unique(words, return_inverse=True)
    shape = len(offsets) - 1, len(distinct)
    uses = csr_array((np.ones(len(words), np.float32), places, offsets), shape)
    return uses @ pack.vectors.of(distinct)


def _summed(pack: Pack, groups: list[list[str]]) -> np.ndarray:
    """For each group of phrases, the sum of their vectors."""
    words, _ = _words(pack, [phrase for group in groups for phrase in group])
    firsts = offsets_of(np.array([len(group) for group in groups]))
    return _sums(pack, words.offsets[firsts], words.targets)


def _is_term(clause: str) -> bool:
    words = clause.lower().split()
    return 0 < len(words) <= _LONGEST_TERM and not _FUNCTION_WORDS & {words[0], words[-1]}


def _telling_words(clause: str) -> list[str]:
    return [word for word in _WORD.findall(clause) if word.lower() not in _FUNCTION_WORDS]


def _phrases(topic: Definition, clauses: list[str], english: bool) -> dict[str, bool | None]:
    """True for a name or label, false for a term, and None for a word from a description."""
    labels = (
        []
        if topic.other or topic.unnamed
        else [topic.english_name.replace("_", " "), *topic.labels]
    )
    parts = [part for name in labels[:1] for part in readings(name)[1:]]
    terms = filter(_is_term, [*parts, *clauses])
    words = (word for clause in clauses if not _is_term(clause) for word in _telling_words(clause))
    found: dict[str, bool | None] = dict.fromkeys(words)
    for group, is_label in ((terms, False), (labels, True)):
        found |= {form: is_label for each in group for form in label_forms(each, english)}
    return {
        phrase: kind
        for phrase, kind in found.items()
        if (phrase.lower() not in _FUNCTION_WORDS or phrase.isupper())
        and len(phrase) > 1
        and len(phrase.split()) <= MAX_PHRASE_TOKENS
    }


def _add_phrases(
    wordings: list[Wording],
    topics: list[Definition],
    clauses: list[list[str]],
    pack: Pack,
) -> None:
    """A phrase gives less if it is vague, or if many topics have it."""
    english = pack.has_english
    found = [_phrases(*pair, english) for pair in zip(topics, clauses, strict=True)]
    uses = Counter(phrase.lower() for each in found for phrase in each)
    labelled = Counter(phrase.lower() for each in found for phrase in each if each[phrase])
    phrases = list(dict.fromkeys(phrase for each in found for phrase in each))
    strengths = dict(zip(phrases, _strengths(pack, phrases), strict=True))
    for topic, wording, own in zip(topics, wordings, found, strict=True):
        names = label_forms(topic.english_name, english) if wording.doubt else []
        for phrase, kind in own.items():
            sharing = (labelled if kind else uses)[phrase.lower()]
            if (strength := strengths[phrase]) < 0:
                credit = KEYWORD * (1 if kind else _UNKNOWN_TERM)
                wording.exact[phrase] = credit / sharing ** (1 if kind is None else 0.5)
            elif kind is not None:
                credit = LABEL_CREDIT if kind else TERM_CREDIT
                strength = 1 if phrase.isupper() else strength
                strength *= 1 - 0.9 * wording.doubt * (phrase in names)
                wording.known[phrase] = credit * strength / sharing**0.5
        wording.exact |= as_written(topic, pack) | dict.fromkeys(topic.include.keywords, KEYWORD)


def _strengths(pack: Pack, phrases: list[str]) -> list[float]:
    """From 0 for a vague phrase to 1, and -1 for one with an unknown word."""
    strengths: list[float] = []
    for start in range(0, len(phrases), 20_000):
        words, known = _words(pack, phrases[start : start + 20_000])
        lengths = np.linalg.norm(_sums(pack, words.offsets, words.targets), axis=1)
        strengths += np.where(known, np.clip(lengths / TELLING, 0.1, 1) ** 2, -1).tolist()
    return strengths
