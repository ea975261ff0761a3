"""The method `hukb`: rules vote for types (Yoshioka and Koitabashi 2020, section 2.2)."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import islice, product

from topicwalk.articles.answers import Type
from topicwalk.articles.pages import Page
from topicwalk.articles.types import names
from topicwalk.articles.types.rules import Rule, learn_rules
from topicwalk.articles.types.splits import folds
from topicwalk.pack import Pack

CONCEPT = "0"
LEFT_OUT = {1: None, 2: "langlinks", 3: "bigram"}  # By the paper's runs HUKB1 to HUKB3.
UNIQUE_PRECISION = 0.98
_RATIOS = list(product((1.0, 2.0, 5.0, 10.0), (0.5, 0.1, 1.0)))
_TUNING_PAGES = 20_000
_BY_NAME = ("original", "generalized", "expanded", "langlinks")


@dataclass(frozen=True, eq=False)
class Hukb:
    rules: list[Rule]
    run: int = 1
    uniqueratio: float = 1.0
    subratio: float = 0.5

    @staticmethod
    def train(
        pages: Sequence[Page],
        language: str,
        pack: Pack | None,
        run: int,
        min_precision: float,
        carried: list[Rule],
    ) -> Hukb:
        """The paper gives neither ratio, so a fifth of the pages chooses them."""

        def learn(examples: Sequence[Page]) -> Hukb:
            rules = learn_rules(examples, language, pack, min_precision) + carried
            return Hukb([rule for rule in rules if rule.list != LEFT_OUT[run]], run)

        model = learn(pages)
        for known, held in islice(folds(pages), 1):
            uniqueratio, subratio = learn(known)._best_ratios(held[:_TUNING_PAGES])
            model = replace(model, uniqueratio=uniqueratio, subratio=subratio)
        return model

    def list_sizes(self) -> Counter[str]:
        return Counter(rule.list for rule in self.rules)

    def _best_ratios(self, pages: list[Page]) -> tuple[float, float]:
        matches = [[self.matches(name) for name in page.categories or ()] for page in pages]

        def right(ratios: tuple[float, float]) -> int:
            totals = (_add_up(_votes(rules, *ratios) for rules in found) for found in matches)
            answers = (ranked[0][0] if ranked else CONCEPT for ranked in totals)
            return sum(answer in page.types for answer, page in zip(answers, pages, strict=True))

        return max(_RATIOS, key=right)

    @cached_property
    def _by_name(self) -> dict[str, list[Rule]]:
        index = defaultdict(list)
        for rule in self.rules:
            if rule.list in _BY_NAME:
                index[rule.pattern].append(rule)
        return dict(index)

    @cached_property
    def _by_part(self) -> dict[str, dict[str, Rule]]:
        lists = ("bigram", "set", "substring")
        return {name: {r.pattern: r for r in self.rules if r.list == name} for name in lists}

    def _fitting(self, list_: str, patterns: Callable[[str], list[str]], name: str) -> list[Rule]:
        rules = self._by_part[list_]
        return list(filter(None, map(rules.get, patterns(name)))) if rules else []

    def matches(self, category: str) -> list[Rule]:
        """The rules that hold for a category. If its bigrams disagree, none of them does."""
        found = [*self._by_name.get(category, ()), *self._fitting("set", names.sets, category)[:1]]
        bigrams = self._fitting("bigram", names.bigrams, category)
        if bigrams and all(rule.type == bigrams[0].type for rule in bigrams):
            found.append(max(bigrams, key=_precision))
        if keywords := self._fitting("substring", names.keywords, category):
            found.append(max(keywords, key=_precision))
        return found

    def carried(self, links: Iterable[tuple[str, str]]) -> list[Rule]:
        """These rules for another wiki, given (its category, the same category in this one)."""
        rules = {}
        for category, title in links:
            for rule in sorted(self.matches(title), key=_precision):
                rules[category, rule.type] = Rule(
                    "langlinks", category, rule.type, rule.precision, rule.support, title
                )
        return list(rules.values())

    @cached_property
    def _votes_of(self) -> Callable[[str], dict[str, float]]:
        ratios = self.uniqueratio, self.subratio
        return lru_cache(1 << 18)(lambda category: _votes(self.matches(category), *ratios))

    def rank(self, pages: Sequence[Sequence[str]], top: int, explain: bool) -> list[list[Type]]:
        """The `top` types of each page, or with 0 the best one, scored by their share of votes."""
        return [self._rank(categories, top or 1, explain) for categories in pages]

    def _rank(self, categories: Sequence[str], top: int, explain: bool) -> list[Type]:
        votes = list(map(self._votes_of, categories))
        ranked = _add_up(votes)
        total = sum([score for _, score in ranked])
        types = [Type(name, round(score / total, 4)) for name, score in ranked[:top]]
        for type_ in types if explain else ():
            pulls = [(-v[type_.name], at) for at, v in enumerate(votes) if type_.name in v]
            type_.categories = [categories[at] for _, at in sorted(pulls)[:3]]
        return types


def _precision(rule: Rule) -> float:
    return rule.precision


def _votes(rules: list[Rule], uniqueratio: float, subratio: float) -> dict[str, float]:
    """What one category gives to each type."""
    votes: dict[str, float] = {}
    lists = len({rule.list for rule in rules}) if len(rules) > 1 else 1
    for rule in rules:
        if rule.precision > UNIQUE_PRECISION and rule.list not in ("bigram", "substring"):
            weight = uniqueratio
        else:
            weight = (subratio if rule.list == "substring" else 1) / lists
        votes[rule.type] = votes.get(rule.type, 0) + weight * rule.precision
    return votes


def _add_up(votes: Iterable[dict[str, float]]) -> list[tuple[str, float]]:
    """Each type's total, best first. A tie goes to the type of the earlier category."""
    totals: dict[str, float] = {}
    for vote in filter(None, votes):
        for type_, score in vote.items():
            totals[type_] = totals.get(type_, 0) + score
    return sorted(totals.items(), key=lambda item: -item[1])
