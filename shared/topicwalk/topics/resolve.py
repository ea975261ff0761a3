"""From a topic's name to the categories and nodes that stand for it."""

import re
from dataclasses import dataclass, field

from topicwalk.pack import Pack
from topicwalk.pack.graph import Graph
from topicwalk.pack.pack import WORD
from topicwalk.strings import Strings
from topicwalk.text.lexicon import find_all, spell

_LIST_SEPARATOR = re.compile(r"\s*(?:,|/|&|\band\b|\bor\b)\s*", re.IGNORECASE)
_WEAKEST_SEED = 0.15
_MOST_SEEDS = 8
_ARTICLE_SEED = 0.8  # An article's categories are wider than the article.
_MODIFIER = 0.5  # In "World politics", the last word matters most.


@dataclass
class Meaning:
    """`seeds` are categories, each with how far it belongs; `nodes` count for the topic outright.

    `steps` tells people how the name was understood.
    """

    seeds: dict[int, float] = field(default_factory=dict)
    nodes: list[int] = field(default_factory=list)
    steps: list[str] = field(default_factory=list)

    def add(self, other: "Meaning", scale: float = 1.0) -> None:
        for category, weight in other.seeds.items():
            self.seeds[category] = max(self.seeds.get(category, 0), weight * scale)
        self.nodes += other.nodes
        self.steps += other.steps


def named_categories(pack: Pack, graph: Graph, name: str) -> list[int]:
    """The pack's own category of this name or alias, and the inherited one."""
    name = name.strip().removeprefix("Category:")
    found = graph.find(name)
    layers = set(map(graph.is_inherited, found))
    for alias in pack.aliases.alike(name):
        category = int(pack.alias_targets[alias])
        if graph.is_inherited(category) not in layers:
            found.append(category)
    if len(found) == 1:  # An alias in one layer also names the namesake in the other.
        found += [twin for twin in graph.find(graph.name(found[0])) if twin != found[0]]
    return found


def as_category(pack: Pack, graph: Graph, name: str) -> Meaning | None:
    for spelling in _spellings(name.strip()):
        if found := named_categories(pack, graph, spelling):
            return Meaning(dict.fromkeys(found, 1.0), [], [f"category {graph.name(found[0])}"])
    return None


def resolve_name(pack: Pack, graph: Graph, name: str) -> Meaning | None:
    """Try a category or alias, then an article or word, then the name's parts."""
    meaning = as_category(pack, graph, name)
    if meaning and len(graph.inherited) and not any(map(graph.is_inherited, meaning.seeds)):
        # Words reach only the inherited graph, so the name must be found there too.
        seeds = (_by_parts(pack, graph, name) or Meaning()).seeds
        meaning.add(Meaning({c: 0.99 * w for c, w in seeds.items() if graph.is_inherited(c)}))
    return meaning or _by_parts(pack, graph, name)


def _spellings(name: str) -> list[str]:
    plurals = [f"{name}s", f"{name}es", re.sub("y$", "ies", name)]
    singulars = [re.sub("ies$", "y", name), name.removesuffix("s")]
    return list(
        dict.fromkeys([name, *plurals, *singulars, f"The {name}", name.replace("&", "and")])
    )


def _by_parts(pack: Pack, graph: Graph, name: str) -> Meaning | None:
    parts = [part for part in _LIST_SEPARATOR.split(name) if part]
    if len(parts) > 1:
        meanings = [resolve_name(pack, graph, part) for part in parts]
        if all(meanings):
            whole = Meaning()
            for meaning in filter(None, meanings):
                whole.add(meaning)
            return whole
    return _as_phrase(pack, name) or _by_words(pack, graph, name)


def _word(pack: Pack, phrase: str) -> int:
    found = int(find_all(pack.lexicon, spell(Strings.from_list([phrase]), pack.alphabet).keys)[0])
    return found if found >= 0 and pack.lexicon.flags[found] & WORD else -1


def _as_phrase(pack: Pack, name: str) -> Meaning | None:
    meaning = Meaning()
    article, word = pack.find_article(name.strip()), _word(pack, name)
    if article >= 0 and len(members := pack.memberships.row(article)):
        seeds = dict.fromkeys(members[~pack.maintenance[members]].tolist(), _ARTICLE_SEED)
        meaning.add(Meaning(seeds, [article], [f"article {pack.articles[article]}"]))
    if word >= 0 and len(weights := pack.words.row_weights(word)):
        seeds = dict(zip(pack.words.row(word).tolist(), weights.tolist(), strict=True))
        meaning.add(Meaning(_strongest(seeds), [pack.first_word + word], [f"word {name}"]))
    return meaning if meaning.nodes else None


def _by_words(pack: Pack, graph: Graph, name: str) -> Meaning | None:
    """Add up what the longest known runs of words mean. One unknown word fails the name."""
    spelled = spell(Strings.from_list([name]), pack.alphabet)
    starts, ends = spelled.token_starts.tolist(), spelled.token_ends.tolist()
    whole, first = Meaning(), 0
    while first < len(starts):
        for last in range(min(first + 4, len(starts)) - 1, first - 1, -1):
            run = name[starts[first] : ends[last]]
            if part := as_category(pack, graph, run) or _as_phrase(pack, run):
                say = 1 if last == len(starts) - 1 else _MODIFIER
                for category, weight in part.seeds.items():
                    whole.seeds[category] = whole.seeds.get(category, 0) + say * weight
                whole.steps += part.steps
                break
        else:
            if _word(pack, run) < 0:
                return None
        first = last + 1
    whole.seeds = _strongest(whole.seeds)
    return whole if whole.seeds else None


def _strongest(seeds: dict[int, float]) -> dict[int, float]:
    best = sorted(seeds, key=lambda category: (-seeds[category], category))[:_MOST_SEEDS]
    scaled = {category: seeds[category] / seeds[best[0]] for category in best}
    return {category: weight for category, weight in scaled.items() if weight >= _WEAKEST_SEED}
