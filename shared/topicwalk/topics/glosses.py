"""Reading the topics' own words in English, where they are in another language."""

from itertools import islice

import numpy as np

from topicwalk.language_codes import CODES, IN_ENGLISH, READ
from topicwalk.languages import profiles, telling
from topicwalk.pack import Pack
from topicwalk.strings import Strings
from topicwalk.text.lexicon import tokenize
from topicwalk.text.tokens import WORDLIKE
from topicwalk.topics.definitions import Definition

_OF_THE_LIST = 3.0  # The log of the odds that a topic is in the language of the whole list.
_LEAST_EVIDENCE = 1.0  # A rarer word in an English list is a name, or a slip.
_SAMPLE = 200
_SIGNS = str.maketrans({"、": ", ", "，": ", ", "・": ", ", "،": ", ", "_": " "})


def add_glosses(topics: list[Definition], pack: Pack) -> None:
    """In place. A list of which English has every word is English."""
    topics = [topic for topic in topics if not topic.other]
    said = [". ".join([t.name, *t.labels, *t.include.keywords, t.description]) for t in topics]
    texts = Strings.from_list(said)
    strange = _has_strange_words(texts, pack)
    if not strange.any() and pack.is_english:
        return
    languages = _languages(texts, strange, pack)
    for language in set(languages.tolist()) & set(range(IN_ENGLISH + 1, len(READ) + 1)):
        own = [topics[at] for at in np.flatnonzero(languages == language)]
        _translate(own, str(CODES[language]), pack)


def _has_strange_words(texts: Strings, pack: Pack) -> np.ndarray:
    tokenized = tokenize(texts, pack.alphabet)
    is_known = pack.are_english(pack.words_of(tokenized.token_keys))
    return ~tokenized.all_tokens(is_known | (tokenized.token_shapes & WORDLIKE == 0))


def _languages(texts: Strings, strange: np.ndarray, pack: Pack) -> np.ndarray:
    """Each topic's language, from its own words and from the other topics'."""
    priors, rows = telling.priors_for(telling.own_language(pack)).copy(), np.arange(len(texts))
    sample = Strings.from_list([". ".join(texts.take(rows[:: len(rows) // _SAMPLE + 1]))])
    shared = profiles.guess(sample, rows[:1], pack.alphabet, priors).first[0]
    priors[shared] = max(priors[shared], _OF_THE_LIST * (shared != IN_ENGLISH))
    guess = profiles.guess(texts, rows, pack.alphabet, priors)
    if shared != IN_ENGLISH:
        return np.where(guess.evidence > 0, guess.first, shared)
    without_english = np.where(np.arange(len(priors)) == IN_ENGLISH, 0, priors)
    guess = profiles.guess(texts, rows, pack.alphabet, without_english.astype(np.float32))
    return np.where(strange & (guess.evidence >= _LEAST_EVIDENCE), guess.first, IN_ENGLISH)


def _translate(topics: list[Definition], language: str, pack: Pack) -> None:
    """Names, labels and keywords also go on matching as they are written."""
    from topicwalk.languages.glossing import glosses

    groups = [[[t.name], [t.description], t.examples, t.labels, t.include.keywords] for t in topics]
    texts = [text.translate(_SIGNS) for own in groups for group in own for text in group]
    found = glosses(texts, language, pack)
    for topic, own in zip(topics, groups, strict=True):
        (name,), (description,), examples, labels, keywords = (
            list(islice(found, len(group))) for group in own
        )
        topic.language, topic.examples = language, examples
        topic.description = ", ".join(filter(None, [description, *keywords]))
        topic.labels = list(dict.fromkeys([*topic.labels, *labels]))
        if name.casefold() != topic.name.casefold():
            topic.gloss = name
