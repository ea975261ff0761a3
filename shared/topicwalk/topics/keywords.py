"""The part of a topic model that the annotator needs: phrases to find, and what to block."""

from functools import cached_property
from itertools import compress

import numpy as np

from topicwalk.errors import TopicError
from topicwalk.pack import Pack
from topicwalk.pack.pack import ORDINARY
from topicwalk.strings import Strings
from topicwalk.text.labels import is_abbreviation
from topicwalk.text.lexicon import MAX_PHRASE_TOKENS, lexicon_of, tokenize
from topicwalk.text.markup import without_markup
from topicwalk.topics.definitions import TopicList
from topicwalk.topics.learned import LearnedModel
from topicwalk.topics.tree_wording import tree_wordings
from topicwalk.topics.vocabulary import find_words
from topicwalk.topics.wording import wording_of


class Keywords:
    """`ids` has each phrase's id in `lexicon`. Spellings that match the same text share one.

    `in_markup` are the ids of those that are themselves an address or a tag. `learned_rows` has
    for each id its row in the learned model, or -1. `in_capitals` are those of a tree's
    abbreviations that in lower case are other words.
    """

    def __init__(self, topics: TopicList, pack: Pack, model: LearnedModel | None = None) -> None:
        given = [word for t in topics.topics for word in (*t.include.keywords, *t.exclude.keywords)]
        given += topics.blocked.phrases
        column = Strings.from_list(given)
        for phrase, length in zip(given, tokenize(column, pack.alphabet).lengths, strict=True):
            if not 0 < length <= MAX_PHRASE_TOKENS:
                raise TopicError(f"the phrase {phrase!r} must have 1 to {MAX_PHRASE_TOKENS} words")
        if topics.tree:
            self.wordings = tree_wordings(topics.topics, topics.tree, pack)
        else:
            self.wordings = [wording_of(topic, pack) for topic in topics.topics]
        phrases = [*given, *(phrase for each in self.wordings for phrase in each.phrases())]
        learned = (model.keys, model.prefixes) if model else None
        self.lexicon, ids = lexicon_of(Strings.from_list(phrases), pack.alphabet, learned)
        self.ids: dict[str, int] = dict(zip(phrases, ids[: len(phrases)].tolist(), strict=True))
        self.learned_rows = np.full(len(self.lexicon.flags), -1, np.int32)
        self.learned_rows[ids[len(phrases) :]] = np.arange(len(ids) - len(phrases))
        blanked = map(str.__ne__, given, without_markup(column))
        self.in_markup = [self.ids[phrase] for phrase in compress(given, blanked)]
        self.in_capitals = _in_capitals(self.ids, given, pack) if topics.tree else []
        self.blocked_articles = find_articles(topics.blocked.articles, pack)
        self.blocked_keywords = [self.ids[phrase] for phrase in topics.blocked.phrases]
        self._topics, self._pack = topics.topics, pack

    @cached_property
    def in_english(self) -> np.ndarray:
        """For each id, and one more: whether it is an English word, and given as one."""
        marks = np.append(
            self._pack.are_english(self._pack.words_of(self.lexicon.table.keys.copy())), False
        )
        for topic in (topic for topic in self._topics if topic.language):
            marks[[self.ids[w] for w in (*topic.include.keywords, *topic.exclude.keywords)]] = False
        return marks


def _in_capitals(ids: dict[str, int], keywords: list[str], pack: Pack) -> list[int]:
    short = list(filter(is_abbreviation, ids))
    pairs = zip(short, find_words(pack, short), strict=True)
    doubtful = {
        ids[phrase]
        for phrase, word in pairs
        if not pack.vectors.dimensions or (word >= 0 and pack.lexicon.flags[word] & ORDINARY)
    }
    plain = [*keywords, *(phrase for phrase in ids if not is_abbreviation(phrase))]
    return sorted(doubtful.difference(map(ids.__getitem__, plain)))


def find_articles(titles: list[str], pack: Pack) -> list[int]:
    found = [pack.find_article(title.strip()) for title in titles]
    if -1 in found:
        raise TopicError(
            f"the pack {pack.name!r} has no article {titles[found.index(-1)]!r}: check the title, "
            "or give it as a keyword or phrase"
        )
    return found
