"""The names under which texts mention the articles, with estimates of how often each is a link."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from recipe.sources import Article
from recipe.teacher import Embedder
from recipe.vocabulary import FUNCTION_WORDS, WORD, zipf
from recipe.wordnet import WordNet

PAGES = 1000  # Every phrase is said to occur in this many pages, so links are thousandths.
LONGEST_NAME = 5
KNOWN_WORD = 2.0
COMMON_WORD = 4.0
ALIAS_LIKENESS = 0.4


@dataclass(frozen=True)
class Anchor:
    phrase: str
    article: str
    links: int
    is_alias: bool


class Usage:
    """How the articles' leads write each phrase where it does not open a sentence."""

    def __init__(self, articles: list[Article], wanted: set[str]) -> None:
        self.spellings: dict[str, Counter[str]] = defaultdict(Counter)
        for article in articles:
            for clause in re.split(r"(?<=[.!?]) ", article.lead):
                words = [word.strip(',;:."()') for word in clause.split()]
                for start in range(1, len(words)):
                    for end in range(start + 1, min(start + LONGEST_NAME, len(words)) + 1):
                        phrase = " ".join(words[start:end])
                        if phrase.lower() in wanted:
                            self.spellings[phrase.lower()][phrase] += 1

    def commonest(self, phrase: str) -> str | None:
        seen = self.spellings.get(phrase.lower())
        return seen.most_common(1)[0][0] if seen else None


class Namer:
    def __init__(self, articles: list[Article], redirects: dict[str, str], wordnet: WordNet):
        self.wordnet = wordnet
        self.names = {article.name.lower() for article in articles}
        titles = {article.title.lower() for article in articles}
        self.redirects = defaultdict(list)
        for alias, title in sorted(redirects.items()):
            if title in titles and alias not in self.names:
                self.redirects[title].append(alias)
        aliases = {alias for group in self.redirects.values() for alias in group}
        self.usage = Usage(articles, self.names | aliases)

    def anchors(self, article: Article) -> Iterator[Anchor]:
        name = self._natural_case(article)
        if not WORD.search(name):
            return
        forms = [name]
        if name[0].islower() and not name.endswith("s"):
            forms += [
                plural
                for plural in self.wordnet.plurals(name)
                if zipf(plural.rpartition(" ")[2]) >= KNOWN_WORD and plural not in self.names
            ]
        qualified = article.name != article.title
        for form in forms:
            yield Anchor(form, article.title, self._links(form, 0.5 if qualified else 1), False)
        for alias in self.redirects[article.title.lower()]:
            spelled = self._alias_spelling(alias, name, article)
            if spelled and spelled not in forms:
                yield Anchor(spelled, article.title, self._links(spelled, 0.6), True)

    def _natural_case(self, article: Article) -> str:
        """The name as it stands inside a sentence: "black hole", but "Black Sea"."""
        name = article.name
        lower = name[0].lower() + name[1:]
        seen = self.usage.commonest(name)
        if name[1:] != name[1:].lower():
            return seen if seen == lower else name
        if article.section == "People" or re.search(r"\b(1\d|20)\d\d\b", article.description):
            return name
        if re.search(rf"\b{re.escape(lower)}", article.lead):
            return lower
        spellings = self.wordnet.spellings(name.lower())
        if len(spellings) == 1:
            return lower if lower in spellings else name
        if seen:
            return lower if seen[0].islower() else name
        first = name.split()[0]
        if " " in name and name[1:].islower():
            return name if self.wordnet.spellings(first.lower()) == {first} else lower
        return name if article.section in ("Geography", "Arts") else lower

    def _alias_spelling(self, alias: str, name: str, article: Article) -> str | None:
        """How a redirect is written, or None for misspellings and words with other meanings."""
        words = WORD.findall(alias)
        if len(alias) < 3 or not words or set(words) <= FUNCTION_WORDS or set(alias) & set("(,:/"):
            return None
        if words[0] in FUNCTION_WORDS or words[-1] in FUNCTION_WORDS:
            return None
        if len(words) == 1 and re.search(rf"\b{re.escape(alias.upper())}\b", article.lead):
            return alias.upper()
        if self._is_ordinary(alias):
            senses = self.wordnet.senses[alias]
            has_other_uses = len(senses) > 2 or any(key[0] != "n" for key in senses)
            if has_other_uses or name[0].isupper():
                return None
        spelled = self.usage.commonest(alias) or min(self.wordnet.spellings(alias), default=None)
        if spelled and name.islower() and len(words) == 1:
            return alias if zipf(alias) < COMMON_WORD else None
        return spelled

    def _is_ordinary(self, word: str) -> bool:
        return word.lower() in self.wordnet.spellings(word.lower())

    def _links(self, phrase: str, certainty: float) -> int:
        """Editors link names more than ordinary words, and rare words more than common ones."""
        single = len(WORD.findall(phrase)) == 1
        if phrase.islower():
            rate = float(np.interp(zipf(phrase), [3, 4, 5, 6], [0.35, 0.12, 0.015, 0.002]))
            rate = rate if single else max(rate, 0.25)
        elif single and self._is_ordinary(phrase) and not self._is_mostly_name(phrase):
            rate = 0.02
        else:
            rate = 0.6
        return max(1, round(PAGES * certainty * rate))

    def _is_mostly_name(self, word: str) -> bool:
        seen = self.usage.spellings.get(word.lower(), Counter())
        return seen[word] >= 3 and seen[word] > 2 * seen[word.lower()]


def anchors_of(
    articles: list[Article], redirects: dict[str, str], wordnet: WordNet
) -> list[Anchor]:
    namer = Namer(articles, redirects, wordnet)
    return [anchor for article in articles for anchor in namer.anchors(article)]


def plausible(anchors: list[Anchor], articles: list[Article], embedder: Embedder) -> list[Anchor]:
    """Without the redirects that lead to a mere section, as "similar objects" to "Kuiper belt"."""
    summaries = {article.title: article.summary for article in articles}
    phrases = embedder.embed([anchor.phrase for anchor in anchors])
    cosines = (phrases * embedder.embed([summaries[a.article] for a in anchors])).sum(axis=1)
    alike = cosines >= ALIAS_LIKENESS
    return [anchor for anchor, ok in zip(anchors, alike, strict=True) if ok or not anchor.is_alias]
