"""From a topic's name to the categories and nodes that stand for it."""

import math
import re
from dataclasses import dataclass, field

from topicwalk.pack import Pack
from topicwalk.pack.graph import Graph
from topicwalk.pack.pack import WORD
from topicwalk.strings import Strings
from topicwalk.text.lexicon import find_all, tokenize
from topicwalk.titles import category_title

_LIST_SEPARATOR = re.compile(r"\s*(?:,|/|&|\band\b|\bor\b)\s*", re.IGNORECASE)
_WEAKEST_SEED = 0.2
_MOST_SEEDS = 8
_ARTICLE_SEED = 0.8  # An article's categories are wider than the article.
_SEED_CONTRAST = 1.5  # A seed brings all that is below it, so doubtful ones must fade.
_AGREEMENT = 8.0  # For a category that every word of a name points to.
_BREADTH = 0.2  # A name of several words seldom means a category with many subcategories.
_LONGEST_RUN = 4
_USUAL_WEIGHT = 0.5
# In "Finance news" or "Questions about dogs", these name the kind of text and not its subject.
_KINDS_OF_TEXT = re.compile(
    r"\b(?:news|topics?|questions?|issues?|problems?|stories|articles|posts|discussions?|tips"
    r"|terms|advice|stuff|content|related|general|enquiry|enquiries|inquiry|inquiries)\b",
    re.IGNORECASE,
)
_JOINTS = re.compile(r"_|(?<=[a-z]{2})(?=[A-Z][a-z])")  # As in real_estate and RealEstate.


@dataclass
class Meaning:
    """`seeds` are categories, each with how far it belongs. The nodes count for it outright.

    `steps` tells people how the name was understood.
    """

    seeds: dict[int, float] = field(default_factory=dict)
    steps: list[str] = field(default_factory=list)
    articles: list[int] = field(default_factory=list)
    words: list[int] = field(default_factory=list)
    keywords: list[int] = field(default_factory=list)

    def add(self, other: "Meaning", scale: float = 1.0) -> None:
        for category, weight in other.seeds.items():
            self.seeds[category] = max(self.seeds.get(category, 0), weight * scale)
        self.articles += other.articles
        self.words += other.words
        self.keywords += other.keywords
        self.steps += other.steps


def named_categories(pack: Pack, graph: Graph, name: str) -> list[int]:
    """The pack's own category of this name or alias, and the inherited one."""
    name = name.strip()
    if not (found := graph.find(name)):
        name = category_title(name)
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
            return Meaning(dict.fromkeys(found, 1.0), [f"category {graph.name(found[0])}"])
    return None


def resolve_name(pack: Pack, graph: Graph, name: str) -> Meaning | None:
    """Try a category or alias, then an article or word, then the name's parts."""
    meaning = as_category(pack, graph, name)
    if not meaning:
        return _by_parts(pack, graph, name)
    if len(graph.inherited) and not any(map(graph.is_inherited, meaning.seeds)):
        # Words reach only the inherited graph, so the name must be found there too.
        seeds = (_by_parts(pack, graph, name) or Meaning()).seeds
        meaning.add(Meaning({c: 0.99 * w for c, w in seeds.items() if graph.is_inherited(c)}))
    if not any(map(graph.find, _spellings(name.strip()))) and (word := _word(pack, name)) >= 0:
        meaning.words.append(word)  # It tells two aliases of a category apart.
    return meaning


def _spellings(name: str) -> list[str]:
    plurals = [f"{name}s", f"{name}es", re.sub("y$", "ies", name)]
    singulars = [re.sub("ies$", "y", name), name.removesuffix("s")]
    return list(
        dict.fromkeys([name, *plurals, *singulars, f"The {name}", name.replace("&", "and")])
    )


def _by_parts(pack: Pack, graph: Graph, name: str) -> Meaning | None:
    parts = [part for part in _LIST_SEPARATOR.split(name.replace("_", " ")) if part]
    if len(parts) > 1:
        meanings = [resolve_name(pack, graph, part) for part in parts]
        if all(meanings):
            whole = Meaning()
            for meaning in filter(None, meanings):
                whole.add(meaning)
            return whole
    if found := _as_phrase(pack, name):
        return found
    for plainer in (_JOINTS.sub(" ", name), " ".join(_KINDS_OF_TEXT.sub("", name).split())):
        if plainer and plainer != name and (found := resolve_name(pack, graph, plainer)):
            return found
    return _by_words(pack, graph, name)


def _word(pack: Pack, phrase: str) -> int:
    found = int(
        find_all(pack.lexicon, tokenize(Strings.from_list([phrase]), pack.alphabet).keys)[0]
    )
    return found if found >= 0 and pack.lexicon.flags[found] & WORD else -1


def _as_phrase(pack: Pack, name: str) -> Meaning | None:
    meaning = Meaning()
    article, word = pack.find_article(name.strip()), _word(pack, name)
    if article >= 0 and len(members := pack.memberships.row(article)):
        seeds = dict.fromkeys(members[~pack.maintenance[members]].tolist(), _ARTICLE_SEED)
        meaning.add(Meaning(seeds, [f"article {pack.articles[article]}"], articles=[article]))
    if weights := _word_weights(pack, word):
        meaning.add(Meaning(_strongest(weights), [f"word {name}"], words=[word]))
    return meaning if meaning.steps else None


def _word_weights(pack: Pack, word: int) -> dict[int, float]:
    if word < 0:
        return {}
    categories, weights = pack.words.row(word), pack.words.row_weights(word)
    return dict(zip(categories.tolist(), weights.tolist(), strict=True))


def _by_words(pack: Pack, graph: Graph, name: str) -> Meaning | None:
    """Join what the longest known runs of words mean. One unknown word fails the name."""
    tokenized = tokenize(Strings.from_list([name]), pack.alphabet)
    starts, ends = tokenized.token_starts.tolist(), tokenized.token_ends.tolist()
    parts, first = [], 0
    while first < len(starts):
        for last in range(min(first + _LONGEST_RUN, len(starts)) - 1, first - 1, -1):
            run = name[starts[first] : ends[last]]
            if part := _part(pack, graph, run):
                parts.append(part)
                break
        else:
            if _word(pack, run) < 0:
                return None
        first = last + 1
    seeds = _strongest(_joined(graph, parts))
    steps = [step for meaning, _ in parts for step in meaning.steps]
    return Meaning(seeds, steps) if seeds else None


def _part(pack: Pack, graph: Graph, run: str) -> tuple[Meaning, float] | None:
    """All that a part of a name may mean, however faintly, and how telling the part is."""
    word = _word(pack, run)
    weights = _word_weights(pack, word)
    if word >= 0 and not weights:
        return None  # A silent word, such as "of" or "it".
    meaning = as_category(pack, graph, run) or _as_phrase(pack, run)
    if not meaning and word < 0 and run.endswith("ing"):
        meaning = _as_phrase(pack, run.removesuffix("ing"))
    if not meaning:
        return None
    meaning.add(Meaning(weights), 1 / max(weights.values(), default=1))
    return meaning, sum(weights.values()) or _USUAL_WEIGHT


def _joined(graph: Graph, parts: list[tuple[Meaning, float]]) -> dict[int, float]:
    """In "Bitcoin mining" the rarer word counts more, and what both can mean counts most."""
    loudest = max((say for _, say in parts), default=1)
    scores = {}
    for category in {category for meaning, _ in parts for category in meaning.seeds}:
        weights = [meaning.seeds.get(category, 0) for meaning, _ in parts]
        alone = sum(w * say / loudest for w, (_, say) in zip(weights, parts, strict=True))
        shared = math.prod(weights) ** (1 / len(parts))
        breadth = (1 + len(graph.children.row(category))) ** (_BREADTH * (len(parts) > 1))
        scores[category] = (alone + _AGREEMENT * shared) / breadth
    return scores


def _strongest(seeds: dict[int, float]) -> dict[int, float]:
    best = sorted(seeds, key=lambda category: (-seeds[category], category))[:_MOST_SEEDS]
    scaled = {category: (seeds[category] / seeds[best[0]]) ** _SEED_CONTRAST for category in best}
    return {category: weight for category, weight in scaled.items() if weight >= _WEAKEST_SEED}
