"""Joins words, phrases, terms and articles' names into one list without repeats."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from recipe.anchors import Anchor, Usage
from recipe.sources import Article
from recipe.taxonomy import Category
from recipe.vocabulary import FUNCTION_WORDS, WORD, zipf
from recipe.wordnet import WordNet
from topicwalk.strings import Strings
from topicwalk.text.alphabet import current_alphabet
from topicwalk.text.lexicon import tokenize

PLURAL_IN_USE = 3.0


@dataclass
class Entry:
    """A word or phrase. `text` is in lower case, and `spelling` as it is usually written."""

    text: str
    spelling: str = ""
    lemmas: list[int] = field(default_factory=list)  # The entries that it is a form of.
    listed: dict[int, str] = field(default_factory=dict)  # Category -> its spelling there.
    articles: list[int] = field(default_factory=list)  # The articles that it names.

    @property
    def is_phrase(self) -> bool:
        return len(WORD.findall(self.text)) > 1

    @property
    def is_function_word(self) -> bool:
        return self.text in FUNCTION_WORDS

    @property
    def is_accidental(self) -> bool:
        """Matching ignores case, so "A-list" and "The Who" would mostly be found by mistake."""
        words = WORD.findall(self.text)
        if len(words) == 2 and words[0] in ("a", "an", "the"):
            return True
        return len(words) > 1 and all(w in FUNCTION_WORDS and len(w) > 1 for w in words)


class Entries(list[Entry]):
    """Phrases that topicwalk's matching cannot tell apart are one entry."""

    def __init__(self) -> None:
        super().__init__()
        self._by_key: dict[int, int] = {}
        self.numbers: dict[str, int] = {}

    def include(self, phrases: list[str]) -> list[Entry]:
        keys = tokenize(Strings.from_list(phrases), current_alphabet()).keys.tolist()
        for phrase, key in zip(phrases, keys, strict=True):
            number = self._by_key.setdefault(key, len(self))
            if number == len(self):
                self.append(Entry(phrase.lower()))
            self.numbers[phrase.lower()] = number
        return [self[self._by_key[key]] for key in keys]


def gather_entries(
    vocabulary: list[str],
    categories: list[Category],
    articles: list[Article],
    anchors: list[Anchor],
    wordnet: WordNet,
) -> Entries:
    entries = Entries()
    entries.include([*vocabulary, *sorted(FUNCTION_WORDS)])
    terms = [(n, term) for n, c in enumerate(categories) for term in (*c.names, *c.terms)]
    for entry, (number, term) in zip(entries.include([t for _, t in terms]), terms, strict=True):
        entry.listed[number] = term
    numbers = {article.title: number for number, article in enumerate(articles)}
    for entry, anchor in zip(entries.include([a.phrase for a in anchors]), anchors, strict=True):
        entry.articles.append(numbers[anchor.article])
        entry.spelling = anchor.phrase
    usage = Usage(articles, set(entries.numbers))
    for entry in entries:
        entry.spelling = _spelling(entry, categories, usage, wordnet)
    _link_forms(entries, wordnet)
    return entries


def _spelling(entry: Entry, categories: list[Category], usage: Usage, wordnet: WordNet) -> str:
    """Lower case if the phrase has an ordinary use, since that makes it an ordinary word."""
    as_term = [term for n, term in entry.listed.items() if term not in categories[n].names]
    votes = Counter([*as_term, *sorted(wordnet.spellings(entry.text))])
    votes.update(filter(None, [usage.commonest(entry.text), entry.spelling]))
    if entry.is_function_word or not votes or any(vote.islower() for vote in votes):
        return entry.text
    return votes.most_common(1)[0][0]


def _link_forms(entries: Entries, wordnet: WordNet) -> None:
    """Tie inflected forms to their lemmas, and add the plurals of terms."""
    lemmas = defaultdict(list)
    for number, entry in enumerate(entries):
        if not entry.spelling.islower() or entry.is_function_word or len(entry.text) < 3:
            continue
        if not entry.listed and entry.text not in wordnet.senses:
            continue
        last = entry.text.rpartition(" ")[2]
        is_noun = last not in wordnet.senses or any(k[0] == "n" for k in wordnet.senses[last])
        for form in wordnet.inflections(entry.text):
            in_use = zipf(form.rpartition(" ")[2]) >= (PLURAL_IN_USE if entry.is_phrase else 1)
            if form in entries.numbers or (entry.listed and is_noun and in_use):
                lemmas[form].append(number)
    for form, entry in zip(lemmas, entries.include(list(lemmas)), strict=True):
        entry.lemmas = [n for n in lemmas[form] if entries[n] is not entry]
        entry.spelling = entry.spelling or form
