"""Learning HUKB's rule lists (Yoshioka and Koitabashi 2020, section 2.1)."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache

import msgspec

from topicwalk.articles.pages import Page
from topicwalk.articles.types import names
from topicwalk.pack import Pack

MIN_PRECISION = 0.85
MIN_SUPPORT = 5
MIN_SIBLING_SHARE = 0.7
_POOLED_TYPES = 3
_DOTTED = re.compile(r"([^.\s]+)(\.[^.\s]+)+")


class Rule(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    """A category that fits `pattern` speaks for `type`, as `support` training pages bear out.

    `via` tells where an expanded or carried rule comes from.
    """

    list: str
    pattern: str
    type: str
    precision: float
    support: int
    via: str = ""


class Examples:
    """The training pages that have exactly one type, by category."""

    def __init__(self, pages: Sequence[Page], min_precision: float) -> None:
        self._min_precision = min_precision
        single = [page for page in pages if len(page.types) == 1]
        self._types = [page.types[0] for page in single]
        self._sizes = Counter(self._types)
        self.pages: dict[str, list[int]] = defaultdict(list)
        for number, page in enumerate(single):
            for category in page.categories or ():
                self.pages[category].append(number)

    def tally(self, categories: Iterable[str]) -> list[tuple[str, int]]:
        """The types of the pages in any of these categories, commonest first."""
        pages = set().union(*(self.pages.get(category, ()) for category in categories))
        counts = Counter(map(self._types.__getitem__, pages))
        return sorted(counts.items(), key=lambda item: (-item[1], item[0]))

    def admits(self, pool: list[tuple[str, int]], total: int) -> bool:
        """Whether the types in `pool` are precise and frequent enough among `total` pages."""
        support = sum(count for _, count in pool)
        needed = min(MIN_SUPPORT, sum(self._sizes[type_] for type_, _ in pool) / 5)
        return support > 0 and support >= needed and support / total >= self._min_precision

    def rule(self, list_: str, pattern: str, categories: Iterable[str]) -> Rule | None:
        tally = self.tally(categories)
        total = sum(count for _, count in tally)
        if not self.admits(tally[:1], total):
            return None
        type_, support = tally[0]
        return Rule(list_, pattern, type_, support / total, support)


def by_pattern(examples: Examples, list_: str, patterns: Callable[[str], list[str]]) -> list[Rule]:
    """A rule for each pattern whose categories, taken together, agree on a type."""
    groups = defaultdict(list)
    for category in examples.pages:
        for pattern in patterns(category):
            groups[pattern].append(category)
    rules = (examples.rule(list_, pattern, group) for pattern, group in groups.items())
    return [rule for rule in rules if rule]


def _ancestor(type_: str) -> str | None:
    dotted = _DOTTED.fullmatch(type_)
    return dotted[1] if dotted else None


def generalized(examples: Examples) -> Iterator[Rule]:
    """Related types are admitted together, and each is scored by its own precision."""
    for category in examples.pages:
        tally = examples.tally([category])
        total = sum(count for _, count in tally)
        ancestor = _ancestor(tally[0][0])
        pool = [item for item in tally if ancestor and _ancestor(item[0]) == ancestor]
        pool = pool[:_POOLED_TYPES]
        if len(pool) > 1 and examples.admits(pool, total):
            for type_, support in pool:
                yield Rule("generalized", category, type_, support / total, support)


def expanded(examples: Examples, originals: list[Rule], pack: Pack) -> list[Rule]:
    """Spread each original rule to the siblings that are named alike, and then upward.

    Further up, siblings are judged together with the categories that led there: "Cities in Japan"
    and "Cities in Peru" may well hold no pages of their own.
    """

    @lru_cache(maxsize=4096)
    def families(parent: int) -> dict[str, list[str]]:
        children = pack.categories.take(pack.children.row(parent)).to_list()
        groups = defaultdict(list)
        for child in children:
            for affix in names.affixes(child):
                groups[affix].append(child)
        return {a: g for a, g in groups.items() if len(g) / len(children) >= MIN_SIBLING_SHARE}

    settled = {rule.pattern for rule in originals}
    starts = zip(originals, pack.graph.find_all([r.pattern for r in originals]), strict=True)
    queue: list[tuple[int, str, frozenset[str]]] = [
        (int(category), affix, frozenset())
        for rule, category in starts
        if category >= 0
        for affix in names.affixes(rule.pattern)
    ]
    seen, rules = set(), dict[str, Rule]()
    for category, affix, below in queue:
        for parent in pack.parents.row(category).tolist():
            if (parent, affix) in seen or affix not in families(parent):
                continue
            seen.add((parent, affix))
            family = families(parent)[affix]
            pooled = examples.rule("expanded", affix, group := below.union(family))
            if pooled is None:
                continue
            via = f"'{affix}' under {pack.categories[parent]}"
            for sibling in family:
                if sibling not in settled and sibling not in rules:
                    rules[sibling] = msgspec.structs.replace(pooled, pattern=sibling, via=via)
            queue.append((parent, affix, group))
    return list(rules.values())


def learn_rules(
    pages: Sequence[Page], language: str, pack: Pack | None, min_precision: float = MIN_PRECISION
) -> list[Rule]:
    """Every list but the language links. Expansion needs the pack's category graph."""
    examples = Examples(pages, min_precision)
    originals = by_pattern(examples, "original", lambda category: [category])
    english = language in ("en", "simple")
    return [
        *originals,
        *generalized(examples),
        *(expanded(examples, originals, pack) if pack else ()),
        *by_pattern(examples, "bigram", names.bigrams),
        *(by_pattern(examples, "set", names.sets) if english else ()),
        *(() if english else by_pattern(examples, "substring", names.keywords)),
    ]
